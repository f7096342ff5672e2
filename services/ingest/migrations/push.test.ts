import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkoutWith, commit, folderWith, git, write } from '../../../adapters/git/testing/folders.ts';
import { startGitServer } from '../../../adapters/git/testing/server.ts';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';

const USE = "import { Old } from 'kit';\r\nOld();\r\n";
const BRANCH = 'codeatlas/rename-Old-to-New';

test('a push makes one new branch with the credentials of ingest, and touches nothing else', async () => {
  const host = await startGitServer({ user: 'bot', token: 'push-token' });
  const home = folderWith({ 'config.yaml': '' });
  vi.stubEnv('CODEATLAS_CONFIG', join(home, 'config.yaml'));
  vi.stubEnv('CODEATLAS_GIT_CREDENTIALS', `${host.url} bot push-token`);
  const { call, close } = await startLocalDeployment({ home, watch: 'off' });
  onTestFinished(async () => {
    await Promise.all([close(), host.close()]);
    vi.unstubAllEnvs();
  });
  const ask = (name, input) => call(name, input, { actor: { kind: 'person', name: 'owner' } });
  const push = async (consumer, branch) =>
    (await ask('push_migration', { target: 'Old', new_name: 'New', consumers: [consumer], branch })).migrations[0];
  const onHost = (name, ...words) => git(host.folderOf(name), ...words);

  const kit = folderWith(
    { 'package.json': '{"name":"kit","main":"a.ts"}', 'a.ts': 'export function Old() {}\n' },
    'kit',
  );
  const local = checkoutWith({ 'a b.ts': USE }, 'local');
  git(local, 'remote', 'add', 'origin', host.push(local, 'local'));
  await ask('add_repo', { url: host.push(local, 'remote') });
  for (const path of [kit, local]) await ask('index_repository', { path });

  const { migrations } = await ask('migrate_consumers', { target: 'Old', new_name: 'New' });
  expect(migrations[1].patch).toBe(migrations[0].patch);
  expect(host.requests.join()).not.toContain('receive-pack');
  expect((await push('remote')).not_pushed).toContain('refused the token');

  for (const name of ['local', 'remote']) onHost(name, 'config', 'http.receivepack', 'true');
  const { pushed } = await push('remote');
  expect(onHost('remote', 'rev-parse', BRANCH, `${BRANCH}^`)).toBe(
    `${pushed.commit}\n${git(local, 'rev-parse', 'HEAD')}`,
  );
  expect(onHost('remote', 'show', `${BRANCH}:a b.ts`)).toBe("import { New } from 'kit';\r\nNew();");
  expect((await push('remote', 'main')).not_pushed).toContain('has a branch main already');
  await expect(push('remote', 'refs/heads/main')).rejects.toThrow('without refs/');

  // Somebody makes the branch between the look and the push, where a plain push would advance it.
  host.intercept = ({ url }) =>
    url.includes('service=git-receive-pack') && onHost('remote', 'branch', '-f', 'raced', 'main');
  expect((await push('remote', 'raced')).not_pushed).toContain('has a branch raced already');
  expect(onHost('remote', 'rev-parse', 'raced')).toBe(onHost('remote', 'rev-parse', 'main'));
  host.intercept = undefined;

  const state = () => [
    git(local, 'for-each-ref'),
    ...['a b.ts', '.git/index'].map((path) => readFileSync(join(local, path))),
  ];
  const before = state();
  expect((await push('local')).pushed.branch).toBe(BRANCH);
  expect(state()).toEqual(before);
  write(local, { 'a b.ts': `${USE}Old();\r\n` });
  expect((await push('local', 'edited')).not_pushed).toContain('not committed');
  commit(local);
  expect((await push('local', 'ahead')).not_pushed).toContain('lacks the indexed commit');
});
