import { CodeatlasError } from '../../../contracts/errors.ts';
import type { GraphNode } from '../../../contracts/graph.ts';
import {
  type Example,
  type getPatternEvidence,
  type Reach,
  REACHES,
} from '../../../contracts/operations/rules/get-pattern-evidence.ts';
import { familyOf, isSource } from '../../../graph/answers/blind-spots.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { clipped } from '../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { violationsOf } from '../../../graph/rules/violations.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { standingOf } from '../../../graph/search/standing.ts';
import { lineReader } from '../../../graph/sources.ts';
import { fileNameOf, folderOf } from '../../../graph/tree.ts';
import { byPattern, byQuery, type Precedent } from './precedents.ts';
import { blindSpotsFrom, plannedFile } from './places.ts';

const DEFAULT_PER_REACH = 3;
const SHOWN_LINES = 6;
const LONGEST_LINE = 140;

interface Surroundings {
  names: Partial<Record<Reach, string>>;
  reachOf(path: string): Reach;
}

export async function answerPatternEvidence(
  context: Context,
  input: InputOf<typeof getPatternEvidence>,
): Promise<FoundOf<typeof getPatternEvidence>> {
  if (Boolean(input.query) === Boolean(input.pattern)) {
    throw new CodeatlasError('invalid_input', 'Give a query or a pattern, and not both.');
  }
  const planned = await plannedFile(context, input.near);
  const place: GraphNode = planned
    ? { id: planned, type: 'File', name: fileNameOf(planned), path: planned, start: 1, end: 1 }
    : await requireTarget(context, input.near, ['symbol', 'file', 'folder']);
  const [{ names, reachOf }, standing] = await Promise.all([surroundingsOf(context, place), standingOf(context)]);
  // Code in another language is no model to follow.
  const family = place.type === 'Directory' ? undefined : familyOf(place.path);
  const files = context.tree.files.filter(({ path }) => (family ? familyOf(path) === family : isSource(path)));
  const { precedents, doubts, ...source } = input.pattern
    ? await byPattern(context, input.pattern, files)
    : await byQuery(context, input.query!, [...groupBy(files, ({ path }) => reachOf(path)).values()]);

  const isItself = ({ symbol }: Precedent): boolean => symbol?.id === place.id;
  const isTest = ({ path }: Precedent): boolean =>
    isTestPath(path) && !isTestPath(`${place.path}${place.type === 'Directory' ? '/' : ''}`);
  const isRetired = ({ path, symbol }: Precedent): boolean =>
    Boolean(symbol ? standing.whyRetired(symbol) : standing.retired.has(path));
  const others = precedents.filter((each) => !isItself(each));
  const current = others.filter((each) => !isRetired(each));
  const byReach = groupBy(
    current.filter((each) => !isTest(each)),
    ({ path }) => reachOf(path),
  );
  const chosen = REACHES.flatMap((reach) =>
    spread(byReach.get(reach) ?? [], (path) => standing.trusted.has(path))
      .slice(0, input.per_reach ?? DEFAULT_PER_REACH)
      .map((precedent) => ({ ...precedent, reach })),
  );
  const { examples, notes } = await examplesOf(context, context.pager.window(chosen));
  const head = {
    ...source,
    reaches: REACHES.filter((reach) => reach === 'repository' || names[reach]).map((reach) => ({
      reach,
      name: names[reach],
      total: byReach.get(reach)?.length ?? 0,
    })),
    left_out: { deprecated: others.length - current.length, tests: current.filter(isTest).length },
    notes: [...(planned ? [`${planned} is not indexed, so it counts as a new file.`] : []), ...source.notes, ...notes],
    blind_spots: blindSpotsFrom(doubts),
  };
  return context.answer(chosen.length, examples, (page) => ({ ...head, examples: page }));
}

async function surroundingsOf(context: Context, place: GraphNode): Promise<Surroundings> {
  const file = place.type === 'Directory' ? undefined : place.path;
  const folder = file ? folderOf(file) : place.path;
  const grouping = await featuresOf(context);
  const own = grouping.featuresHolding(place.id);
  // A folder, a new file or a test is in no feature, so those of the files beside it stand in.
  const beside = context.tree.under(folder).filter(({ path }) => folderOf(path) === folder);
  const features = own.length > 0 ? own : distinct(beside.flatMap(({ path }) => grouping.featuresHolding(path)));
  const inFeature = new Set(features.flatMap(({ files }) => files));
  return {
    names: { file, module: `${folder}/`, feature: clipped(features.map(({ name }) => name).join(', '), LONGEST_LINE) },
    reachOf: (path) =>
      path === file ? 'file' : folderOf(path) === folder ? 'module' : inFeature.has(path) ? 'feature' : 'repository',
  };
}

/** Sources of truth first, and then each file's first example before any file's second. */
function spread(precedents: readonly Precedent[], isTrusted: (path: string) => boolean): Precedent[] {
  return [...groupBy(precedents, ({ path }) => path).values()]
    .flatMap((inFile) =>
      inFile.map((precedent, turn) => ({ precedent, turn, trust: Number(isTrusted(precedent.path)) })),
    )
    .sort((a, b) => a.turn - b.turn || b.trust - a.trust)
    .map(({ precedent }) => precedent);
}

async function examplesOf(
  context: Context,
  chosen: readonly (Precedent & { reach: Reach })[],
): Promise<{ examples: Example[]; notes: string[] }> {
  const paths = distinct(chosen.map(({ path }) => path));
  const [lineAt, { violations, unchecked }] = await Promise.all([
    lineReader(context.graph, paths),
    violationsOf(context, { paths }),
  ]);
  const examples = chosen.map(({ reach, path, start, end, symbol }) => {
    const count = Math.min(end - start + 1, SHOWN_LINES);
    const lines = Array.from({ length: count }, (_, index) => lineAt(path, start + index) ?? '');
    const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
    const broken = violations.filter((each) => each.path === path && start <= each.line && each.line <= end);
    const code = lines.map((line) => clipped(line.slice(indent).trimEnd(), LONGEST_LINE));
    return { reach, path, start, end, symbol: symbol?.id, code, breaks: distinct(broken.map(({ rule }) => rule)) };
  });
  const isDoubtful = examples.length > 0 && unchecked.length > 0;
  return { examples, notes: isDoubtful ? ['Not every rule could be checked on these; see get_rules.'] : [] };
}
