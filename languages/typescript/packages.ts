import { posix } from 'node:path';
import type { EntryKind } from '../../contracts/features.ts';
import type { Entry, PackageFacts, PackageSaid } from '../conventions.ts';
import { pairsOf, tableOf, textOf } from '../manifest-values.ts';

const BUILT = /^(?:dist|lib|build|out|esm|cjs)\/(?:(?:esm?|cjs|mjs|types|dts|src)\/)?/;
const SOURCE_ENDINGS = ['.ts', '.tsx', '.mts', '.js', '.jsx', '.mjs', '.cjs', '/index.ts', '/index.tsx', '/index.js'];

export function describePackage(source: string): PackageSaid {
  const json = tableOf(JSON.parse(source));
  const name = textOf(json.name);
  const subpaths = Object.entries(tableOf(json.exports)).filter(([key]) => key.startsWith('.'));
  const main = [json.source, subpaths.length > 0 ? tableOf(json.exports)['.'] : json.exports, json.module, json.main];
  return {
    name,
    description: textOf(json.description),
    isPrivate: json.private === true,
    commands: pairsOf(typeof json.bin === 'string' ? { [posix.basename(name ?? 'bin')]: json.bin } : json.bin),
    scripts: pairsOf(json.scripts),
    exports: [['.', main] as const, ...subpaths.filter(([key]) => key !== '.')].map(([key, to]) => [key, textsIn(to)]),
  };
}

export function declaredBy(facts: PackageFacts, product: ReadonlySet<string>): Entry[] {
  const { folder, name = posix.basename(folder), commands, scripts = [], exports = [] } = facts;
  const entries = (kind: EntryKind, label: string, ids: readonly string[]): Entry[] =>
    ids.map((id) => ({ id, kind, label, line: 1 }));
  const find = (target: string): string[] => sourcesOf(folder, target, product);
  // A bundle's name need not be that of any source file.
  const index = (subpath: string, targets: readonly string[]): string[] =>
    subpath === '.' && (targets.length > 0 || !facts.isPrivate) ? ['index'] : [];
  return [
    ...commands.flatMap(([command, target]) => entries('command', command, find(target))),
    ...scripts.flatMap(([script, command]) => {
      const run = [...command.matchAll(/\b(?:node|nodemon|tsx|ts-node|bun|deno)\b[^&|;]*?([\w./-]+\.[cm]?[jt]s)\b/g)];
      return run.flatMap(([, target]) => entries('script', `npm run ${script}`, find(target!)));
    }),
    ...exports.flatMap(([subpath, targets]) => {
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

function textsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(tableOf(value)).flatMap(textsIn);
}
