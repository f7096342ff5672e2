import { availableParallelism } from 'node:os';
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

// Many suites mostly wait for a server or a timer, so even a small machine runs several at once.
const maxWorkers = Math.max(3, availableParallelism() - 1);

export default defineConfig({ test: { projects, maxWorkers } });
