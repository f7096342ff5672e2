import type { GraphNode } from '../../../contracts/graph.ts';
import { termsOf } from '../../../contracts/search-terms.ts';
import { filesByRole } from '../../../graph/analysis/file-roles.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { compareText, groupBy } from '../../../graph/collections.ts';
import { covers } from '../../../graph/intent/goal.ts';
import { isInside } from '../../../graph/intent/pins.ts';
import { libraryFilesIn } from '../../../graph/library/unpublished.ts';
import { isRunnableTest } from '../../../graph/search/path-roles.ts';
import { isFunction } from '../../../graph/nodes.ts';
import type { SearchHit } from '../../../graph/search/search.ts';
import { isInlineTest } from '../../../graph/test-code.ts';
import { type Lead, NAMED, namedLeads } from './leads.ts';
import { hitsFor, plainWordsOf, type Reading, SOURCES } from './reading.ts';

/** Code that the work is likely about. */
export interface Place extends GraphNode, Pick<Lead, 'reason' | 'line'> {
  /** As a share of the best place's. */
  score: number;
}

export interface Places {
  /** The likeliest first. */
  places: Place[];
  /** The next best files. */
  runnersUp: string[];
  /** Only words speak for any of them. */
  isByWords: boolean;
}

/** The most places in each of the best files. */
const PLACES_IN_FILES = [6, 3, 2, 1, 1];
const RUNNERS_UP = 3;
/** A file or a place needs this share of the best one's score. */
const LEAST_SHARE = 0.35;
const SEARCH_WEIGHTS = { title: 1, prose: 0.6, code: 0.2 };
/** For what is not the product, and what the title does not speak of. */
const ASIDE = 0.5;
const IN_SCOPE = 1.6;
/** `fix(router): …`, `router: …` or `[router] …`. */
const SCOPE = /^(?:\w+\(([\w./-]+)\)!?:|([\w./-]+):\s|\[([\w./-]+)\])/m;

/** Files are ranked by all that speaks for them, and then the symbols within each. */
export async function placesFor(context: Context, reading: Reading, given: readonly Lead[]): Promise<Places> {
  const weightOf = await fileWeights(context, reading);
  const isDraft = libraryFilesIn(context.tree);
  const isWanted = (path: string): boolean => weightOf(path) > 0 && !isDraft(path);
  const { forbidden, paths } = reading.task;
  const isAllowed = ({ node }: Lead): boolean =>
    !isDraft(node.path) &&
    !forbidden.names.has(node.name) &&
    !paths.some(
      (path) => path.role === 'forbidden' && covers(path, node.path) && (!path.symbol || node.id.endsWith(path.symbol)),
    );
  const isAboutTypes = /\btyp(?:es?|ings?)\b/i.test(reading.title.text);
  const weighed = (kinds: readonly (readonly Lead[])[]): Lead[][] =>
    kinds.map((leads) =>
      leads
        .filter(isAllowed)
        .map((lead) => ({ ...lead, weight: lead.weight * (isAboutTypes ? 1 : substanceOf(lead)) })),
    );

  const named = weighed([given, ...(await namedLeads(context, reading, isWanted))]);
  const files = totals([...named, ...weighed(await searchLeads(context, reading, isWanted))], ({ path }) => path)
    .map(({ node: { path }, weight }) => ({ path, weight: weight * (weightOf(path) || 1) }))
    .sort((a, b) => b.weight - a.weight || compareText(a.path, b.path));
  const places: Place[] = [];
  for (const [rank, { path, weight }] of files.slice(0, PLACES_IN_FILES.length).entries()) {
    // A clear favourite leaves the others further behind than their sums say.
    const share = (weight / files[0]!.weight) ** 1.5;
    if (share < LEAST_SHARE) break;
    const own = named.map((leads) => leads.filter(({ node }) => node.path === path));
    const found = weighed(await searchLeads(context, reading, (each) => each === path, path));
    const inside = narrowest(totals([...own, ...found], ({ id }) => id));
    for (const [turn, { node, reason, line, ...lead }] of inside.slice(0, PLACES_IN_FILES[rank]).entries()) {
      const score = share * Math.sqrt(lead.weight / inside[0]!.weight) * 0.9 ** turn;
      if (score >= LEAST_SHARE) places.push({ ...node, reason, line, score });
    }
  }
  for (const { node, reason, line, least } of named.flat()) {
    if (least === undefined || node.type === 'File') continue;
    const place = places.find(({ id }) => isInside(node.id, id) || isInside(id, node.id));
    if (place) place.score = Math.max(place.score, least);
    else places.push({ ...node, reason, line, score: least });
  }
  const others = files.filter(
    ({ path, weight }) => weight >= LEAST_SHARE * files[0]!.weight && !places.some((place) => place.path === path),
  );
  return {
    places: places.sort((a, b) => b.score - a.score),
    runnersUp: others.slice(0, RUNNERS_UP).map(({ path }) => path),
    isByWords: named.flat().length === 0,
  };
}

/** Within one file, the words of its own path tell no symbol from another. */
async function searchLeads(
  context: Context,
  reading: Reading,
  includes: (path: string) => boolean,
  file?: string,
): Promise<Lead[][]> {
  const known = new Set(termsOf(file ?? ''));
  const all: Lead[][] = [];
  for (const source of SOURCES) {
    const telling = reading[source].concepts.filter(({ label }) => !termsOf(label).every((term) => known.has(term)));
    const some = await hitsFor(context, { concepts: telling }, includes);
    const hits =
      file && source === 'title' && some.length === 0 ? await hitsFor(context, reading.title, includes) : some;
    // Search keeps half of the score of a file's second hit, a quarter of its third's, and so on. Here each counts whole.
    const scoreOf = ({ score }: SearchHit, turn: number): number =>
      file && turn > 0 ? Math.min(score * 2 * turn, hits[0]!.score) : score;
    all.push(
      hits.map((hit, turn) => ({
        node: hit.node,
        weight: (SEARCH_WEIGHTS[source] * scoreOf(hit, turn)) / hits[0]!.score,
        reason: reasonOf(hit),
      })),
    );
  }
  return all;
}

function reasonOf(hit: SearchHit): string {
  const words = plainWordsOf(hit).slice(0, 4);
  if (hit.isModelOnly) return "a model's summary or vector suggests it";
  return words.length > 0 ? `has ${words.join(', ')}` : 'its file matches';
}

/** Work is mostly done in a body. A short declaration matches easily, since it is little but its name. */
function substanceOf({ node, line, reason }: Lead): number {
  const lines = node.end - node.start + 1;
  if (line !== undefined || node.type === 'File' || (reason === NAMED && node.type !== 'Property' && lines > 1))
    return 1;
  if (lines < 3 && !isFunction(node)) return reason === NAMED ? 0.5 : 0.3;
  if (node.type === 'Type' || node.type === 'Interface') return 0.5;
  return lines < 5 ? 0.7 : 1;
}

async function fileWeights(context: Context, { title, task }: Reading): Promise<(path: string) => number> {
  const { callsFor } = title;
  const isAboutSetUp = callsFor.has('ci') || callsFor.has('dependencies');
  const byRole: Record<string, number> = {
    product: 1,
    test: callsFor.has('tests') && !task.forbidden.roles.has('tests') ? 0.7 : 0,
    docs: callsFor.has('docs') && !task.forbidden.roles.has('docs') ? 1 : 0,
    tooling: isAboutSetUp ? 1 : ASIDE,
    other: isAboutSetUp ? 1 : ASIDE,
  };
  const scope = SCOPE.exec(title.text)?.slice(1).find(Boolean);
  const folders = task.paths.filter(({ role }) => role === 'required');
  const isInScope = (path: string): boolean =>
    folders.some((folder) => covers(folder, path)) ||
    (scope !== undefined && `/${path.replace(/\.\w+$/, '')}/`.includes(`/${scope}/`));
  const weights = new Map(
    [...(await filesByRole(context))].flatMap(([role, files]) =>
      files
        .filter(({ path }) => role !== 'test' || isRunnableTest(path))
        .map(({ path }) => [path, (byRole[role] ?? 0) * (isInScope(path) ? IN_SCOPE : 1)] as const),
    ),
  );
  return (path) => weights.get(path) ?? 0;
}

/** The best lead of each kind counts. The heaviest come first, with the reason of their first kind. */
function totals(kinds: readonly (readonly Lead[])[], keyOf: (node: GraphNode) => string): Lead[] {
  const best = kinds.flatMap((leads) =>
    [...groupBy(leads, ({ node }) => keyOf(node)).values()].map((same) =>
      same.reduce((a, b) => (b.weight > a.weight ? b : a)),
    ),
  );
  return [...groupBy(best, ({ node }) => keyOf(node)).values()]
    .map((leads) => ({ ...leads[0]!, weight: leads.reduce((sum, { weight }) => sum + weight, 0) }))
    .sort((a, b) => b.weight - a.weight || compareText(a.node.id, b.node.id));
}

/** A file or a class gives way to what matches inside it, and what lies in a function gives way to that. */
function narrowest(leads: readonly Lead[]): Lead[] {
  const holds = (outer: GraphNode, inner: GraphNode): boolean => outer.id !== inner.id && isInside(inner.id, outer.id);
  const isContainer = ({ type }: GraphNode): boolean => type === 'File' || type === 'Class';
  const open = leads.filter(({ node }) => !isInlineTest(node));
  const kept = open.filter(({ node, line }) =>
    isContainer(node)
      ? line !== undefined || !open.some((other) => holds(node, other.node) && other.node.type !== 'Property')
      : true,
  );
  return kept
    .map((lead) => {
      const around = open.filter((other) => !kept.includes(other) && holds(other.node, lead.node));
      const { weight = 0, reason = '' } = around.find(({ node }) => node.type === 'Class') ?? {};
      const isNamed = reason.startsWith(NAMED) && !lead.reason.startsWith(NAMED) && lead.line === undefined;
      return {
        ...lead,
        weight: lead.weight + weight / 3,
        reason: isNamed ? `its class is named; ${lead.reason}` : lead.reason,
      };
    })
    .sort((a, b) => b.weight - a.weight)
    .filter(
      ({ node }, place, all) =>
        !all.slice(0, place).some((other) => holds(other.node, node) || holds(node, other.node)),
    );
}
