import { exportPathOf, packageOfExport } from '../../../contracts/exports.ts';
import { type GraphEdge, type GraphNode, keyOfId, pathOfId } from '../../../contracts/graph.ts';
import type { GraphReader } from '../../../contracts/store.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { nodeMap } from '../../../graph/nodes.ts';
import { codeTextOf } from '../../../languages/code-text.ts';
import { languageOf } from '../../../languages/registry.ts';
import { unresolvedUses } from '../uses.ts';
import type { Renamed } from './consumers.ts';
import { type Occurrence, occurrencesIn } from './rewrite/occurrences.ts';
import type { Manual } from './rewrite/plan.ts';
import { usesIn } from './rewrite/target.ts';
import { placeOf } from './rewrite/trials.ts';

const UNKNOWN_RECEIVER = 'only the name matches: the type before it is not known';
/** What stands in for a module or adds to it, without importing it. */
const STAND_IN = /(?:\b\w*mock\w*\s*\((?:import\()?|\bdeclare\s+module)\s*["'`]([^"'`]+)/gi;
const WHOLE_IMPORT = /(?:\b(?:as|import)\s+[\w$]+\s+from|\b(?:require|import)\s*\()\s*["'`]([^"'`]+)/g;

/** Where the old name may mean the symbol although no reference says so. */
export async function loosePlaces(
  context: Context,
  renamed: Renamed,
  packages: readonly string[],
  consumes: readonly GraphEdge[],
): Promise<Manual[]> {
  const { graph } = context;
  const { oldName, node, isMember } = renamed;
  const language = languageOf(node.path);
  const isOfLanguage = (path: string): boolean => languageOf(path) === language;
  const isProvided = (name: string): boolean => packages.includes(packageOfExport(name));
  const leadsToProvider = ({ to }: GraphEdge): boolean => isProvided(keyOfId(to)?.name ?? '');
  const users = new Set(consumes.filter(leadsToProvider).map(({ from }) => pathOfId(from)));
  const paths = (await graph.filesContaining(oldName, { ignoreCase: false })).filter(isOfLanguage);
  const [texts, sites, importing, named] = await Promise.all([
    graph.sources(paths),
    isMember ? unresolvedUses(context, [oldName], [node.path]) : [],
    graph.edgesTo([...users], ['IMPORTS']),
    graph.nodesByName([oldName]),
  ]);
  // A file can meet the package's types through one that imports it.
  const near = new Set([...users, ...importing.map(({ from }) => pathOfId(from))]);
  const namesakes = named.filter(({ name, path }) => name === oldName && isOfLanguage(path));
  const settled = await settledLines(graph, oldName, namesakes, consumes);
  const starts = packages.map((name) => `${name.slice(name.indexOf(':') + 1)}.`);
  // In Java and C#, the consumer may have files in the provider's package, and then its names are not resolved.
  const needsNoImport = !isMember && namesakes.length === 0 && /\.(?:java|cs)$/.test(node.path);
  const ofOthers = consumes.filter((edge) => !leadsToProvider(edge));
  const foreign = await settledLines(graph, oldName, [], needsNoImport ? ofOthers : []);
  // An object literal meets a TypeScript interface without naming it.
  const mayBeKey = isMember && (node.type === 'Property' || language?.ecosystem === 'npm');

  function placesIn(path: string, text: string, all: readonly Occurrence[]): Manual[] {
    const macros = language?.ecosystem === 'rust' ? macroBodiesIn(codeTextOf(text, path).bare) : [];
    const has = (form: RegExp): boolean => [...text.matchAll(form)].some(([, module]) => isProvided(`npm:${module}`));
    const standsIn = has(STAND_IN);
    const holdsModule = language?.ecosystem === 'npm' ? has(WHOLE_IMPORT) : near.has(path);

    function reasonFor({ role, place, quoted, startsMethod, offset, line }: Occurrence): string | undefined {
      if (quoted !== undefined) {
        const bears = quoted === oldName ? near.has(path) : starts.some((start) => quoted.startsWith(start));
        return bears ? 'a string that may name it' : undefined;
      }
      if (place !== 'code') return undefined;
      const isKey = role === 'key' || role === 'shorthand' || startsMethod;
      const isSettled = settled.has(placeOf({ path, line }));
      if (isKey && mayBeKey && near.has(path)) return 'a key that may mean it';
      if (standsIn && (isKey || (role === 'bare' && !isSettled))) return 'a mock or a declaration that may mean it';
      if (role === 'bare' && needsNoImport && !foreign.has(placeOf({ path, line })))
        return 'only the name matches: it was not resolved';
      if (isSettled) return undefined;
      if (macros.some(([start, end]) => start < offset && offset < end)) return 'the body of a macro is not resolved';
      // A module can be passed around as a value, which leaves no trace of what is taken from it.
      return !isMember && role === 'member' && holdsModule ? UNKNOWN_RECEIVER : undefined;
    }

    return all.flatMap((occurrence) => {
      const reason = reasonFor(occurrence);
      return reason ? { path, line: occurrence.line, column: occurrence.column, reason } : [];
    });
  }

  const occurrences = new Map([...texts].map(([path, text]) => [path, occurrencesIn(text, path, oldName)]));
  const written = [...occurrences].flatMap(([path, all]) => placesIn(path, texts.get(path)!, all));
  // With their columns, those that a patch renames after all can be told from the rest of the line.
  const unknown = sites.flatMap(({ from, lines }) =>
    lines.flatMap((line): Manual[] => {
      const place = { path: pathOfId(from), line, reason: UNKNOWN_RECEIVER };
      const members = occurrences.get(place.path)?.filter((each) => each.line === line && each.role === 'member');
      return members?.length ? members.map(({ column }) => ({ ...place, column })) : [place];
    }),
  );
  return [...(await counterparts(graph, renamed, namesakes, near)), ...unknown, ...written];
}

/** The lines on which the name is known to lead somewhere: to an export, or to a namesake of the consumer's own. */
async function settledLines(
  graph: GraphReader,
  name: string,
  namesakes: readonly GraphNode[],
  consumes: readonly GraphEdge[],
): Promise<Set<string>> {
  const own = await graph.edgesTo(
    namesakes.map(({ id }) => id),
    ['CALLS', 'REFERENCES', 'EXTENDS', 'IMPLEMENTS'],
  );
  const outside = usesIn(consumes.filter(({ to }) => to.includes(name)));
  return new Set([
    ...own.flatMap(({ from, lines }) => lines.map((line) => placeOf({ path: pathOfId(from), line }))),
    ...outside.filter((use) => exportPathOf(use.name).steps.includes(name)).map(placeOf),
  ]);
}

/** In Go and TypeScript a type meets an interface by its members' names alone, and either may be the consumer's. */
async function counterparts(
  graph: GraphReader,
  { node, isMember, isOfInterface }: Renamed,
  namesakes: readonly GraphNode[],
  near: ReadonlySet<string>,
): Promise<Manual[]> {
  const ecosystem = languageOf(node.path)?.ecosystem;
  if (!isMember || (ecosystem !== 'go' && ecosystem !== 'npm')) return [];
  const members = namesakes.filter(({ type, path }) =>
    ecosystem === 'go'
      ? type === 'Method' && node.type === type
      : ['Method', 'Property'].includes(type) && near.has(path),
  );
  const owners = await nodeMap(
    graph,
    members.map(({ parent }) => parent!),
  );
  return members
    .filter(({ parent }) => isOfInterface || owners.get(parent!)?.type === 'Interface')
    .map(({ path, start }) => ({ path, line: start, reason: 'it may have to match it, to satisfy an interface' }));
}

/** Where each `macro_rules!` starts and ends. */
function macroBodiesIn(bare: string): [start: number, end: number][] {
  return Array.from(bare.matchAll(/\bmacro_rules!\s*\w+\s*[{([]/g), ({ index, 0: head }) => {
    let end = index + head.length;
    for (let depth = 1; depth > 0 && end < bare.length; end++)
      depth += Number('{(['.includes(bare[end]!)) - Number('})]'.includes(bare[end]!));
    return [index, end];
  });
}
