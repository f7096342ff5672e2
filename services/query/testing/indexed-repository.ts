import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';

/** A git repository named `shop` with these files, behind the real services, for the tests of one suite. */
export function indexedRepository(files) {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'codeatlas-query-')));
  const root = join(scratch, 'shop');
  let deployment;

  function git(...args) {
    const settings = ['user.name=test', 'user.email=test@example.com', 'core.autocrlf=false', 'commit.gpgsign=false'];
    return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: root,
      encoding: 'utf8',
    });
  }

  /** A null removes the file. */
  function write(changes) {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      if (text === null) rmSync(join(root, path));
      else writeFileSync(join(root, path), text);
    }
  }

  /** Every answer is checked against its operation's output schema. */
  async function json(name, input = {}, folder = root) {
    const output = await deployment.call(name, input, { folder });
    expect(operationNamed(name).output.parse(output)).toEqual(output);
    return output;
  }

  /** The text of an answer without its header, which holds the commit. */
  async function text(name, input, folder) {
    return operationNamed(name)
      .render(await json(name, input, folder))
      .replace(/.*\n+/, '');
  }

  beforeAll(async () => {
    write(files);
    git('init', '-q', '-b', 'main');
    git('add', '-A');
    git('commit', '-qm', 'start');
    deployment = await startLocalDeployment({ home: join(scratch, 'home'), watch: 'off' });
  });
  afterAll(async () => {
    await deployment?.close();
    rmSync(scratch, { recursive: true, force: true });
  });

  function reset() {
    git('reset', '-q', '--hard');
    git('clean', '-qfd');
  }

  const call = (name, input, session) => deployment.call(name, input, { folder: root, ...session });
  return { root, git, write, reset, json, text, call };
}
