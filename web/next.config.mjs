import { join } from 'node:path';

export default {
  output: 'export',
  agentRules: false,
  turbopack: { root: join(import.meta.dirname, '..') },
  // `npm run typecheck` does this.
  typescript: { ignoreBuildErrors: true },
  // The build reads from them which packages it bundled, and does not ship them.
  productionBrowserSourceMaps: true,
};
