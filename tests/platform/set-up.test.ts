import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, PROJECT } from '../testing/folders.ts';

function askWithoutJava(env) {
  const script = `import { canRunPlatformTests } from './scripts/stack/test-servers.mjs';
    process.stdout.write(String(canRunPlatformTests()));`;
  const options = { cwd: PROJECT, encoding: 'utf8', env: { PATH: folderWith(), ...env } };
  return spawnSync(process.execPath, ['--input-type=module', '-e', script], options);
}

test.each([
  [{}, 0],
  [{ CI: 'true' }, 1],
])('without Java and with %j, the suites left out are named, and the status is %i', (env, expected) => {
  const { status, stdout, stderr } = askWithoutJava(env);
  expect({ status, stdout }).toEqual({ status: expected, stdout: 'false' });
  expect(stderr).toMatch(/^These suites did NOT run[^]*Neo4j needs Java 17/);
  expect(stderr).toContain(join('tests', 'platform', 'faults.platform.test.ts'));
  expect(stderr).not.toContain('set-up.test.ts');
});

test('servers that the environment names need no Java', () => {
  const env = { CI: 'true', CODEATLAS_NATS_URL: 'named', CODEATLAS_NEO4J_URL: 'named' };
  expect(askWithoutJava(env)).toMatchObject({ status: 0, stdout: 'true', stderr: '' });
});
