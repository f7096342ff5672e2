import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { startLocalDeployment } from '../../../../cli/local-deployment.ts';
import { operationNamed } from '../../../../contracts/operations/registry.ts';

/** Indexed folders by name, behind the real services, for the tests of one suite. */
export function indexedOrganisation(repositories) {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'codeatlas-organisation-')));
  const rootOf = (repo) => join(scratch, repo);
  let deployment;

  function write(repo, files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(rootOf(repo), path)), { recursive: true });
      writeFileSync(join(rootOf(repo), path), typeof text === 'string' ? text : JSON.stringify(text));
    }
  }

  /** Every answer is checked against its operation's output schema. */
  async function json(name, input = {}, session = {}) {
    const output = await deployment.call(name, input, session);
    expect(operationNamed(name).output.parse(output)).toEqual(output);
    return output;
  }

  async function text(name, input, session) {
    return operationNamed(name).render(await json(name, input, session));
  }

  async function add(repo, files = {}) {
    write(repo, files);
    await json('index_repository', { path: rootOf(repo) });
  }

  /** The uses of a target as `repo path:line kind`, with the heuristic ones marked by `?`. */
  async function consumers(target, input = {}, session = {}) {
    const answer = await json('find_consumers', { target, budget: 100_000, ...input }, session);
    expect(answer.miss).toBeUndefined();
    return [...answer.consumers, ...answer.heuristic]
      .map(
        ({ repository, path, line, kind, evidence }) =>
          `${repository} ${path}:${line} ${kind}${evidence === 'heuristic' ? '?' : ''}`,
      )
      .sort();
  }

  beforeAll(async () => {
    deployment = await startLocalDeployment({ home: join(scratch, '.home'), watch: 'off' });
    for (const [repo, files] of Object.entries(repositories)) await add(repo, files);
  });
  afterAll(async () => {
    await deployment?.close();
    rmSync(scratch, { recursive: true, force: true });
  });
  return { rootOf, write, add, json, text, consumers };
}

/** A session that sees these repositories at these levels, without the files that `denied` matches. */
export function seeing(levels, denied = {}) {
  const grants = [Object.entries(levels).map(([repo, level]) => ({ repo, level }))];
  return { access: { grants, denies: Object.entries(denied).map(([repo, glob]) => ({ repo, glob })) } };
}
