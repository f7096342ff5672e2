import { packageOfExport } from '../../../contracts/exports.ts';
import { type GraphEdge, keyOfId, pathOfId, type UnresolvedSite } from '../../../contracts/graph.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { languageOf } from '../../../languages/registry.ts';
import type { Renamed } from './consumers.ts';
import { type Occurrence, occurrencesIn } from './rewrite/occurrences.ts';
import type { Manual } from './rewrite/plan.ts';

/** Where the old name may mean the symbol although no reference says so: unknown receivers, strings and keys. */
export async function loosePlaces(
  { graph }: Context,
  { oldName, node, isMember }: Renamed,
  packages: readonly string[],
  consumes: readonly GraphEdge[],
  sites: readonly UnresolvedSite[],
): Promise<Manual[]> {
  const users = new Set(
    consumes
      .filter(({ to }) => packages.includes(packageOfExport(keyOfId(to)?.name ?? '')))
      .map(({ from }) => pathOfId(from)),
  );
  const language = languageOf(node.path);
  const paths = (await graph.filesContaining(oldName, { ignoreCase: false })).filter(
    (path) => languageOf(path) === language,
  );
  const starts = packages.map((name) => `${name.slice(name.indexOf(':') + 1)}.`);

  function reasonFor(path: string, { role, quoted, startsMethod }: Occurrence): string | undefined {
    if (quoted !== undefined) {
      const bears = quoted === oldName ? users.has(path) : starts.some((start) => quoted.startsWith(start));
      return bears ? 'a string that may name it' : undefined;
    }
    if (!isMember || !users.has(path)) return undefined;
    // An object literal meets a TypeScript interface without naming it.
    const mayBeKey = node.type === 'Property' || language?.ecosystem === 'npm';
    return mayBeKey && (role === 'key' || role === 'shorthand' || startsMethod) ? 'a key that may mean it' : undefined;
  }

  const occurrences = new Map(
    [...(await graph.sources(paths))].map(([path, text]) => [path, occurrencesIn(text, path, oldName)]),
  );
  const written = [...occurrences].flatMap(([path, all]) =>
    all.flatMap((occurrence) => {
      const reason = reasonFor(path, occurrence);
      return reason ? { path, line: occurrence.line, column: occurrence.column, reason } : [];
    }),
  );
  // With their columns, those that a patch renames after all can be told from the rest of the line.
  const unknown = sites.flatMap(({ from, lines }) =>
    lines.flatMap((line): Manual[] => {
      const place = { path: pathOfId(from), line, reason: 'only the name matches: the type before it is not known' };
      const members = occurrences.get(place.path)?.filter((each) => each.line === line && each.role === 'member');
      return members?.length ? members.map(({ column }) => ({ ...place, column })) : [place];
    }),
  );
  return [...unknown, ...written];
}
