import { posix } from 'node:path';
import { ENTRY_KINDS, type EntryKind } from '../../contracts/features.ts';
import { pathOfId, symbolId } from '../../contracts/graph.ts';
import type { Context } from '../answers/context.ts';
import { batchesOf, compareText, groupBy } from '../collections.ts';
import { contactsOf } from '../contacts/contacts.ts';
import { nodeMap } from '../nodes.ts';
import { fileNameOf, folderOf, isWithin } from '../tree.ts';
import { fileGraphOf } from './file-graph.ts';
import { kept } from './kept.ts';
import { type PackageFacts, packagesOf } from './packages.ts';

/** A place where the outside starts the product's code. */
export interface Entry {
  /** Of a file or symbol. */
  id: string;
  kind: EntryKind;
  /** The command, the route, or whatever else makes it one. */
  label: string;
  line: number;
}

const RUNS_AS_MAIN = /^if (?:__name__ == ["']__main__["']|\((?:require\.main === module|import\.meta\.main)\b)/m;
const BUILT = /^(?:dist|lib|build|out|esm|cjs)\/(?:(?:esm?|cjs|mjs|types|dts|src)\/)?/;
const SOURCE_ENDINGS = ['.ts', '.tsx', '.mts', '.js', '.jsx', '.mjs', '.cjs', '/index.ts', '/index.tsx', '/index.js'];
/** Names by which servers and bundlers find an application. They count when nothing imports the file. */
const CONVENTIONAL = /(?:^|\/)(?:main|server|app)\.(?:py|[cm]?[jt]sx?)$/;
const SERVED = /^app(?:lication)?(?:: \w+)? = /m;
const FILES_READ_AT_ONCE = 500;

/** By kind, then by place. */
export const entryPointsOf = kept('entry-points', async (context: Context): Promise<Entry[]> => {
  const [{ paths, links }, packages, contacts] = await Promise.all([
    fileGraphOf(context),
    packagesOf(context),
    contactsOf(context),
  ]);
  const product = new Set(paths);
  const imported = new Set(links.map(({ to }) => to));
  const served = contacts.all.flatMap(({ type, role, name, handler, symbol, lines }): Entry[] => {
    const kind =
      type === 'Endpoint' && role === 'provides' ? 'route' : type === 'Topic' && role === 'consumes' && 'handler';
    return kind ? [{ id: handler ?? symbol, kind, label: name, line: lines[0]! }] : [];
  });
  const found = [
    ...packages.flatMap((each) => declaredBy(each, product)),
    ...packageFronts(paths, packages),
    ...paths.flatMap(djangoCommand),
    ...served.filter(({ id }) => product.has(pathOfId(id))),
    ...(await programs(context, paths, imported)),
  ];
  const nodes = await nodeMap(
    context.graph,
    found.map(({ id }) => id),
  );
  const seen = new Set<string>();
  return found
    .map((entry) => {
      // A command may name a function that its module only passes on.
      const node = nodes.get(entry.id);
      return node
        ? { ...entry, line: node.type === 'File' ? entry.line : node.start }
        : { ...entry, id: pathOfId(entry.id) };
    })
    .sort((a, b) => ENTRY_KINDS.indexOf(a.kind) - ENTRY_KINDS.indexOf(b.kind) || inPlaceOrder(a, b))
    .filter(({ id, kind, label }) => {
      const key = kind === 'route' || kind === 'handler' ? `${id} ${label}` : kind === 'export' ? `${id} export` : id;
      return !seen.has(key) && seen.add(key);
    });
});

/** One of each kind and label before a second of any, so that a hundred routes hide no command. */
export function variedFirst(entries: readonly Entry[]): Entry[] {
  return [...groupBy(entries, ({ kind }) => kind).values()]
    .flatMap((ofKind) =>
      [...groupBy(ofKind, ({ label }) => label).values()].flatMap((alike, place) =>
        alike.map((entry, again) => ({ entry, place: place + again * entries.length })),
      ),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ entry }) => entry);
}

function inPlaceOrder(a: Entry, b: Entry): number {
  const shorter = a.kind === 'export' ? a.label.split('/').length - b.label.split('/').length : 0;
  return shorter || compareText(pathOfId(a.id), pathOfId(b.id)) || a.line - b.line || compareText(a.label, b.label);
}

function declaredBy(facts: PackageFacts, product: ReadonlySet<string>): Entry[] {
  const { folder, name = fileNameOf(folder), commands, scripts, plugins } = facts;
  const entries = (kind: EntryKind, label: string, ids: readonly string[]): Entry[] =>
    ids.map((id) => ({ id, kind, label, line: 1 }));
  const find = (target: string): string[] =>
    facts.manifest.endsWith('.json') ? sourcesOf(folder, target, product) : pythonTarget(folder, target, product);
  // A bundle's name need not be that of any source file.
  const index = (subpath: string, targets: readonly string[]): string[] =>
    subpath === '.' && (targets.length > 0 || !facts.isPrivate) ? ['index'] : [];
  return [
    ...commands.flatMap(([command, target]) => entries('command', command, find(target))),
    ...plugins.flatMap(([plugin, target]) => entries('handler', `plugin ${plugin}`, find(target))),
    ...scripts.flatMap(([script, command]) => {
      const run = [...command.matchAll(/\b(?:node|nodemon|tsx|ts-node|bun|deno)\b[^&|;]*?([\w./-]+\.[cm]?[jt]s)\b/g)];
      return run.flatMap(([, target]) => entries('script', `npm run ${script}`, find(target!)));
    }),
    ...facts.exports.flatMap(([subpath, targets]) => {
      const files = [...targets, ...index(subpath, targets)].map(find).find(({ length }) => length > 0);
      return entries('export', name + subpath.slice(1), files ?? []);
    }),
  ];
}

/** A manifest names what is built, and the repository holds what it is built from. */
function sourcesOf(folder: string, target: string, product: ReadonlySet<string>): string[] {
  const written = posix.normalize(target);
  // `dist/*` opens a folder of bundles, and says nothing of the sources.
  if (/\.(?:json|css|map)$/.test(written) || (BUILT.test(written) && written.endsWith('*'))) return [];
  const bare = written.replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '');
  const inner = bare.replace(BUILT, '');
  const stems = [bare, `src/${inner}`, inner].map((stem) => posix.join(folder, stem));
  for (const candidate of [
    posix.join(folder, written),
    ...stems.flatMap((stem) => SOURCE_ENDINGS.map((end) => stem + end)),
  ]) {
    const [start, end] = candidate.split('*') as [string, string?];
    if (end === undefined && product.has(candidate)) return [candidate];
    const matches =
      end === undefined ? [] : [...product].filter((path) => path.startsWith(start) && path.endsWith(end));
    if (matches.length > 0) return matches;
  }
  return [];
}

/** `shop.cli:main`. */
function pythonTarget(folder: string, target: string, product: ReadonlySet<string>): string[] {
  const [module = '', name] = target.replace(/\s*\[.*/, '').split(':');
  const stem = module.trim().replaceAll('.', '/');
  const path = ['', 'src', 'lib']
    .flatMap((root) => [`${stem}.py`, `${stem}/__init__.py`].map((file) => posix.join(folder, root, file)))
    .find((candidate) => product.has(candidate));
  return path ? [name ? symbolId(path, name.trim()) : path] : [];
}

/** The top packages of a Python distribution are what its users import. */
function packageFronts(paths: readonly string[], packages: readonly PackageFacts[]): Entry[] {
  const folders = packages.filter(({ manifest }) => !manifest.endsWith('.json')).map(({ folder }) => folder);
  const fronts = paths.filter((path) => path.endsWith('/__init__.py')).map(folderOf);
  return fronts
    .filter((front) => folders.some((folder) => isWithin(front, folder)))
    .filter((front) => !fronts.some((outer) => outer !== front && isWithin(front, outer)))
    .map((front) => ({ id: `${front}/__init__.py`, kind: 'export', label: fileNameOf(front), line: 1 }));
}

function djangoCommand(path: string): Entry[] {
  const name = /\/management\/commands\/([^_/][^/]*)\.py$/.exec(path)?.[1];
  return name ? [{ id: symbolId(path, 'Command.handle'), kind: 'script', label: `manage.py ${name}`, line: 1 }] : [];
}

/** A module that others import may have a block to try it out with, which makes it no way in. */
async function programs({ graph }: Context, paths: readonly string[], imported: ReadonlySet<string>): Promise<Entry[]> {
  const entries: Entry[] = [];
  const candidates = paths.filter((path) => !imported.has(path) || fileNameOf(path) === '__main__.py');
  for (const batch of batchesOf(candidates, FILES_READ_AT_ONCE)) {
    const sources = await graph.sources(batch);
    for (const id of batch) {
      const source = sources.get(id) ?? '';
      const at = source.search(RUNS_AS_MAIN);
      const label =
        fileNameOf(id) === '__main__.py'
          ? `python -m ${fileNameOf(folderOf(id))}`
          : at >= 0 || source.startsWith('#!')
            ? 'run as a program'
            : (/[aw]sgi\.py$/.test(id) ? SERVED.test(source) : CONVENTIONAL.test(id)) && 'by its name';
      if (label) entries.push({ id, kind: 'main', label, line: source.slice(0, Math.max(at, 0)).split('\n').length });
    }
  }
  return entries;
}
