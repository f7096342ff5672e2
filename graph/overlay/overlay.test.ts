import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith, write } from '../../adapters/git/testing/folders.ts';
import { EDGE_TYPES } from '../../contracts/graph.ts';
import { getSource } from '../../contracts/operations/get-source.ts';
import { programOf, pythonStatement, typescriptStatement } from '../../languages/testing/programs.ts';
import { deploy } from '../../services/ingest/testing/deployment.ts';
import { createAnswering } from '../answers/call.ts';
import { kept } from '../analysis/kept.ts';
import { search } from '../search/search.ts';
import { overlayOf } from './overlay.ts';

const pick = fc.constantFrom;
const orGone = (text) => fc.option(text, { freq: 4, nil: undefined });
const file = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.tuple(pick('x.ts', 'y.ts', 'z.ts', 'z/index.ts'), orGone(programOf(typescriptStatement))),
  },
  {
    weight: 4,
    arbitrary: fc.tuple(pick('x.py', 'y.py', 'p/__init__.py', 'p/z.py'), orGone(programOf(pythonStatement))),
  },
  fc.tuple(
    pick('notes.md', '.env', 'node_modules/a.js', 'y.ts'),
    orGone(pick('// Run Go\n', '\0\0\0', 'function (', '')),
  ),
  fc.tuple(pick('package.json'), orGone(pick('{"name":"a"}', '{"name":"a","main":"x.ts"}'))),
);
const change = fc.array(file, { minLength: 1, maxLength: 4 }).map((all) => all.map(([path, text]) => ({ path, text })));

/** Gives a way to work in the context of a folder. */
async function reading() {
  const { bus, store } = await deploy();
  const inContext = async (call, { work }) => call.read(await call.locate(undefined), work);
  const answer = createAnswering({ bus, store }, { get_source: async () => inContext });
  return (folder, work, access?) => answer(getSource, { work }, { folder, access });
}

/** All that a reader can say, in a fixed order. */
async function pictureOf({ graph, tree }) {
  const sorted = (items) => [...items].map((item) => JSON.stringify(item, sortedKeys)).sort();
  const unstamped = (files) => sorted(files.map((record) => ({ ...record, stamp: undefined })));
  const paths = tree.files.map(({ path }) => path);
  const nodes = await graph.nodesInFiles(paths);
  const [ids, names] = [nodes.map(({ id }) => id), await graph.names()];
  const sites = await graph.unresolvedInFiles(paths);
  // Asked first, these link single files.
  const single = [await graph.edgesFrom(ids, EDGE_TYPES), sites].map(sorted);
  const postings = await graph.searchPostings(['t', 's', 'f', 'd', 'tr']);
  return {
    single,
    counts: await graph.counts(),
    files: [tree.files, await graph.files(), await graph.files(['x.ts']), await graph.incompleteFiles()].map(unstamped),
    sources: sorted(await graph.sources(paths)),
    containing: sorted(await graph.filesContaining('run', { ignoreCase: true })),
    nodes: [nodes, await graph.nodesById(ids), await graph.nodesByName(names), await graph.markedNodes()].map(sorted),
    names: sorted(names),
    edges: [await graph.edgesFrom(ids, EDGE_TYPES), await graph.edgesTo(ids, EDGE_TYPES)].map(sorted),
    calls: sorted(await graph.edgesOfType('CALLS')),
    sites: [sites, await graph.unresolvedByName(sites.map(({ name }) => name)), await graph.unresolvedImports()].map(
      sorted,
    ),
    totals: await graph.searchTotals(),
    postings: sorted(postings.map(({ token, files }) => [token, files.map(({ path }) => path).sort()])),
    hits: (await search(graph, 'run go return', { limit: 30 })).hits.map(({ node, score }) => [node.id, score]),
  };
}

function sortedKeys(_, value) {
  return value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
}

test('an overlay, and one on top of it, answer as a fresh index of those files does', async () => {
  const read = await reading();
  const files = { 'README.md': '# Steps' };
  const root = folderWith(files);
  const apply = (changed) => {
    for (const { path, text } of changed) {
      if (text === undefined) delete files[path];
      else files[path] = text;
    }
  };
  let mostCalls = 0;
  for (const [first, second] of fc.sample(fc.tuple(change, change), { seed: 7, numRuns: 15 })) {
    const overlaid = await read(root, async (context) =>
      pictureOf(await overlayOf(await overlayOf(context, first), second)),
    );
    apply([...first, ...second]);
    expect(overlaid).toEqual(await read(folderWith(files), pictureOf));
    for (const { path } of [...first, ...second]) rmSync(join(root, path), { force: true });
    write(root, files);
    mostCalls = Math.max(mostCalls, overlaid.calls.length);
  }
  expect(mostCalls).toBeGreaterThan(3);
}, 60_000);

test('hidden files stay out, whether they are stored or changed', async () => {
  const read = await reading();
  const root = folderWith({ 'vault/key.ts': 'export function open() {}', 'main.ts': '' });
  await read(root, async () => {});
  const main = "import { open } from './vault/key.ts';\nimport { shut } from './vault/lock.ts';\nopen(); shut();";
  const changed = [
    { path: 'main.ts', text: main },
    { path: 'vault/lock.ts', text: 'export function shut() {}' },
  ];
  const overlaid = async (context) => pictureOf(await overlayOf(context, changed));
  const access = (level) => ({ grants: [[{ repo: '*', level }]], denies: [{ repo: '*', glob: 'vault/' }] });
  expect((await read(root, overlaid)).calls).toHaveLength(2);
  expect(await read(root, overlaid, access('code'))).toEqual(await read(folderWith({ 'main.ts': main }), pictureOf));
  await expect(read(root, overlaid, access('metadata'))).rejects.toThrow('needs the level code');
});

test('it stores nothing, and refuses what is too large or outside', async () => {
  const read = await reading();
  const count = kept('count', async ({ tree }) => tree.files.length);
  await read(folderWith({ 'a.ts': '' }), async (context) => {
    expect(await count(await overlayOf(context, [{ path: 'b.ts', text: '' }]))).toBe(2);
    expect(await context.call.store.derived(context.repository.id).get('count')).toBeUndefined();

    const many = Array.from({ length: 2001 }, (_, index) => ({ path: `${index}.ts`, text: '' }));
    await expect(overlayOf(context, many)).rejects.toThrow('2001 files changed, and at most 2000');
    await expect(overlayOf(context, [{ path: 'b.ts', text: ' '.repeat(2 ** 25 + 1) }])).rejects.toThrow('32 MB');
    await expect(overlayOf(context, [{ path: '../b.ts', text: '' }])).rejects.toThrow('no path in a repository');
  });
});
