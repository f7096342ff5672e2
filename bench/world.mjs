// A repository made ready for every operation, so that none of them has nothing to say.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { subjectsOf } from './product.mjs';
import { addFunction, checkoutOf, scratch, sourceFiles, spread } from './repositories.mjs';
import { commitAll, folderWith, git, onTerminal, repositoryWith, writeFiles } from './test-helpers.mjs';

const MADE_UP_COMMITS = 12;
const MOST_TRIES = 50;

const PLANTED = {
  'till/package.json': '{ "name": "bench-till", "main": "index.ts" }\n',
  'till/index.ts': `/** @deprecated Use addLevy. */
export function addDuty(net: number): number {
  return addLevy(net);
}

export function addLevy(net: number): number {
  return net * 1.2;
}
`,
  'till/server.ts': `import express from 'express';
import { addDuty } from './index.ts';

const app = express();
app.get('/till/levy', (request, response) => response.json(addDuty(10)));
app.post('/till/refund', () => {
  throw new Error('Not implemented');
});
`,
  'codeatlas.yaml': `rules:
  - id: nothing-uses-the-till
    paths: '**'
    except: till
    forbid: till
`,
  '.github/CODEOWNERS': '* @bench/everyone\n',
};

const NEIGHBOUR = {
  'package.json': '{ "name": "bench-kiosk", "dependencies": { "bench-till": "*" } }\n',
  'kiosk.ts': `import { addDuty, addLevy } from 'bench-till';

export async function sell(): Promise<number> {
  await fetch('/till/levy');
  return addLevy(addDuty(1));
}
`,
};

/** A disposable copy of the folder. A git repository is cloned, so that its history counts. */
export function plantedCopyOf(folder) {
  const root = existsSync(join(folder, '.git')) ? folderWith({}, basename(folder)) : checkoutOf(folder);
  if (!existsSync(join(root, '.git'))) git(root, 'clone', '-q', '--shared', folder, '.');
  writeFiles(root, PLANTED);
  commitAll(root);
  const files = sourceFiles(root).filter((path) => !(path in PLANTED));
  for (let commit = 0; commit < MADE_UP_COMMITS && files.length > 0; commit++) {
    for (const place of [commit % 3, commit + 3]) addFunction(root, spread(files, place));
    commitAll(root);
  }
  return root;
}

/** What the cases in inputs/ draw on. `api` reaches a server of its own, so that it fills no timed server's memory. */
export async function worldOf(product) {
  const { root } = product;
  const { functions, files, phrases, pairs } = await subjectsOf(product);
  const neighbour = repositoryWith(NEIGHBOUR, 'kiosk');
  const origin = scratch();
  git(origin, 'clone', '-q', '--bare', neighbour, '.');
  git(neighbour, 'remote', 'add', 'origin', pathToFileURL(origin).href);
  await product.add(neighbour);
  const server = await product.with({ CODEATLAS_WATCH: 'off' }).overHttp();
  // So that the log of tool calls is not empty.
  const agent = await product.overMcp();
  await agent.call({ name: 'list_repos' }, {}).finally(agent.close);
  let made = 0;
  let isEdited = false;
  const editing =
    (edit) =>
    (...given) => ((isEdited = true), edit(root, ...given));
  /** A platform sees an edit only when it is pushed and indexed, which is not timed. */
  async function settle() {
    if (isEdited) await product.publish?.();
    isEdited = false;
  }
  const api = async (name, input = {}, token) => (await settle(), server.call({ name }, input, token));
  /** A function of a script or a test belongs to no feature. */
  async function featureAt(n) {
    for (let step = 0; ; step++) {
      const feature = spread(functions, n + step * 1000).id;
      if (step === MOST_TRIES || !(await api('get_feature_trace', { feature })).miss) return feature;
    }
  }
  return {
    root,
    settle,
    base: git(root, 'rev-parse', 'HEAD').trim(),
    name: basename(root),
    neighbour: basename(neighbour),
    functionAt: (n) => spread(functions, n),
    fileAt: (n) => spread(files, n),
    phraseAt: (n) => spread(phrases, n),
    /** Two files, of which `from` calls `to`. */
    pairAt: (n) => spread(pairs, n),
    unique: (word) => `${word}${++made}`,
    api,
    featureAt,
    cli: product.cli,
    onTerminal: product.with(onTerminal()).cli,
    cliWith:
      (variables) =>
      async (...words) => (await settle(), product.with(variables).cli(...words, '--repo', basename(root))),
    newRemote: () => pathToFileURL(repositoryWith({ 'main.py': `made = ${++made}\n` }, `remote${made}`)).href,
    write: editing(writeFiles),
    /** A case in which each call follows an edit, and so finds all that was worked out before outdated. */
    afterAnEdit: (input) => ({
      input: (n) => (editing(addFunction)(spread(files, n)), input),
      isOnce: true,
      after: () => editing(git)('checkout', '-q', '.'),
    }),
    git: editing(git),
    close: server.close,
  };
}
