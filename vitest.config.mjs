import { availableParallelism } from 'node:os';
import { configDefaults, defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { buildConstants } from './scripts/constants.mjs';
import { canRunPlatformTests } from './scripts/stack/test-servers.mjs';
import { THRIFTY_FLAGS } from './scripts/thrifty-flags.mjs';

// Node takes longer to read these than to start. Only the test that installs the package reaches beyond this machine.
process.env.TEST_CA_CERTS ??= process.env.NODE_EXTRA_CA_CERTS ?? '';
delete process.env.NODE_EXTRA_CA_CERTS;
// Tests that try every input of every operation must not reach OSV.
process.env.CODEATLAS_OSV_URL = 'off';

const PLATFORM_TESTS = '**/*.platform.test.ts';
/** These replace a module, count their process's timers, register its telemetry, or watch parser processes. */
const ISOLATED_TESTS = [
  'adapters/neo4j/look-ups.test.ts',
  'adapters/telemetry/telemetry.test.ts',
  'languages/linker/scopes.test.ts',
  'languages/contacts/link-contacts.test.ts',
  'services/ingest/repository-size.test.ts',
  'services/parser/service.test.ts',
];
const SHARING = { isolate: false, runner: 'tests/testing/sharing-runner.ts' };

const local = {
  name: 'local',
  exclude: [...configDefaults.exclude, PLATFORM_TESTS, ...ISOLATED_TESTS, 'examples/**', '.demo/**'],
  ...SHARING,
};
const isolated = { name: 'isolated', include: ISOLATED_TESTS };
const platform = {
  name: 'platform',
  include: [PLATFORM_TESTS],
  globalSetup: 'scripts/stack/test-servers.mjs',
  ...SHARING,
};

const projects = [local, isolated, ...(canRunPlatformTests() ? [platform] : [])].map((test) => ({
  define: buildConstants(),
  test: {
    execArgv: THRIFTY_FLAGS,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 90_000 } },
    ...test,
  },
}));

// Many suites mostly wait for a server or a timer, so even a small machine runs several at once.
const maxWorkers = Math.max(3, availableParallelism() - 1);

/** The platform's suites are the longest, so they start first, and the short ones fill the time beside them. */
class PlatformFirst extends BaseSequencer {
  async sort(files) {
    const isPlatform = ({ project }) => Number(project.name === platform.name);
    return (await super.sort(files)).toSorted((one, other) => isPlatform(other) - isPlatform(one));
  }
}

export default defineConfig({ test: { projects, maxWorkers, sequence: { sequencer: PlatformFirst } } });
