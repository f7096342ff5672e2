import { availableParallelism } from 'node:os';
import { configDefaults, defineConfig } from 'vitest/config';
import { buildConstants } from './scripts/constants.mjs';
import { canRunPlatformTests } from './scripts/stack/test-servers.mjs';

// Node takes longer to read these than to start. Only the test that installs the package reaches beyond this machine.
process.env.TEST_CA_CERTS ??= process.env.NODE_EXTRA_CA_CERTS ?? '';
delete process.env.NODE_EXTRA_CA_CERTS;

const PLATFORM_TESTS = '**/*.platform.test.ts';
const NO_LOCAL_TESTS = [...configDefaults.exclude, PLATFORM_TESTS, 'examples/**', '.demo/**'];
/** A process for each file costs more than many of these take. They mock no module, so they share processes. */
const SHARING = ['languages', 'graph', 'services', 'contracts', 'web'].map((folder) => `${folder}/**/*.test.ts`);
const MOCKING = ['languages/linker/scopes.test.ts', 'languages/contacts/link-contacts.test.ts'];

const shared = {
  name: 'shared',
  include: SHARING,
  exclude: [...NO_LOCAL_TESTS, ...MOCKING],
  isolate: false,
  setupFiles: 'tests/testing/fresh-start.ts',
};
const mocking = { name: 'mocking', include: MOCKING };
const local = { name: 'local', exclude: [...NO_LOCAL_TESTS, ...SHARING] };
const platform = { name: 'platform', include: [PLATFORM_TESTS], globalSetup: 'scripts/stack/test-servers.mjs' };

const projects = [shared, mocking, local, ...(canRunPlatformTests() ? [platform] : [])].map((test) => ({
  define: buildConstants(),
  test: { testTimeout: 60_000, hookTimeout: 60_000, ...test },
}));

// Many suites mostly wait for a server or a timer, so even a small machine runs several at once.
const maxWorkers = Math.max(3, availableParallelism() - 1);

export default defineConfig({ test: { projects, maxWorkers } });
