import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { startLocalDeployment } from '../../../../cli/local-deployment.ts';
import { operationNamed } from '../../../../contracts/operations/registry.ts';
import { folderWith, git, writeFiles } from '../../../../tests/testing/folders.ts';

/** The real services for the tests of one file. Every answer is checked against its schema. */
export function localServices() {
  const home = folderWith({}, 'home');
  let deployment;
  beforeAll(async () => void (deployment = await startLocalDeployment({ home, watch: 'off' })));
  afterAll(() => deployment?.close());

  async function json(name, input, session = {}) {
    const output = await deployment.call(name, input, session);
    expect(operationNamed(name).output.parse(output)).toEqual(output);
    return output;
  }
  const text = async (name, input, session) => operationNamed(name).render(await json(name, input, session));
  return { json, text };
}

/** A checkout whose commits lie a day apart, from 2024-01-01. */
export function checkout(name = 'shop') {
  const root = folderWith({}, name);
  git(root, 'init', '-q', '-b', 'main');
  let day = 0;
  /** A null removes the file. It gives the commit's id. */
  function commit(message, files, author = 'Author A <a@example.com>') {
    for (const [path, text] of Object.entries(files)) {
      if (text === null) rmSync(join(root, path));
      else writeFiles(root, { [path]: text });
    }
    git(root, 'add', '-A');
    git(
      root,
      'commit',
      '-qm',
      message,
      '--author',
      author,
      '--date',
      new Date(Date.UTC(2024, 0, ++day, 12)).toISOString(),
    );
    return git(root, 'rev-parse', 'HEAD').trim();
  }
  return { root, commit, git: (...words) => git(root, ...words), session: { folder: root } };
}

export function accessAt(level, ...globs) {
  return { grants: [[{ repo: '*', level }]], denies: globs.map((glob) => ({ repo: '*', glob })) };
}
