import { configDefaults, defineConfig } from 'vitest/config';
import { buildConstants } from './scripts/constants.mjs';
import { canRunPlatformTests } from './scripts/stack/test-servers.mjs';

const PLATFORM_TESTS = '**/*.platform.test.ts';
const local = { name: 'local', exclude: [...configDefaults.exclude, PLATFORM_TESTS, 'examples/**', '.demo/**'] };
const platform = { name: 'platform', include: [PLATFORM_TESTS], globalSetup: 'scripts/stack/test-servers.mjs' };

const projects = (canRunPlatformTests() ? [local, platform] : [local]).map((test) => ({
  define: buildConstants(),
  test: { testTimeout: 60_000, hookTimeout: 60_000, ...test },
}));

export default defineConfig({ test: { projects } });
