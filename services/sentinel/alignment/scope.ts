import {
  CODE_EDGE_TYPES,
  type GraphNode,
  packageNameOfId,
  pathOfId,
  qualifiedNameOfId,
} from '../../../contracts/graph.ts';
import { shortName } from '../../../contracts/operations/answer.ts';
import { wordsOf } from '../../../contracts/search-terms.ts';
import type { Comparison } from '../../../graph/change/comparison.ts';
import { codeOf, type Edit } from '../../../graph/change/edits.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { spreadOf } from '../../../graph/impact.ts';
import { folderOf, isWithin } from '../../../graph/tree.ts';
import { covers, type Goal } from '../../../graph/intent/goal.ts';
import { type Bond, bondsAmong, idsOf, newWordsOf } from './kinship.ts';
import { clarityOf, hitsFor, type Rarity, rarityOf, type Relevance, relevanceOf } from './relevance.ts';
import { isChangelog, isLockfile, roleOf } from './roles.ts';

/** An edit's words tie it to the goal from this score up, if they also reach this share of the best edit's. */
const LEAST_SCORE = 0.25;
const LEAST_SHARE = 0.45;
/** Beside an edit that is tied, in the same file, this much is enough. */
const LEAST_SCORE_NEARBY = 0.12;
/** So much of the goal must be in the name and path of some code to say that it lies there. */
const LEAST_CLARITY = 0.8;
/** Of a name from the goal, for a line that holds it to be tied whatever other edits score. */
const LEAST_RARITY = 0.5;
/** A name that more symbols have says nothing of any one. */
const MOST_NAMESAKES = 6;
const TEST_DEPTH = 2;

const STYLE_SETTINGS =
  /(?:^|\/)\.?(?:prettier|eslint|oxlint|stylelint|biome|ruff|flake8|pylint|mypy|editorconfig)[^/]*$/;
const IMPORT_LINE =
  /^\s*(?:import\b|from\s.*\simport\b|export\s+(?:type\s+)?[{*]|\}\s*from\b|(?:const|let|var)\b.*\brequire\(|(?:type\s+)?["']?[\w$]+["']?(?:\s+as\s+\w+)?,?\s*$|[)}\]];?\s*$|if TYPE_CHECKING:|#|\/\/|\/?\*)/;

export interface Scope {
  /** For each edit that is tied to the goal, why. */
  ties: Map<Edit, string>;
  /** The goal clearly points at some code, so a change that nothing ties to it went elsewhere. */
  isClear: boolean;
  /** Some edit is tied by what the goal is about, and not just by the kind of work that it asks for. */
  isLocated: boolean;
  relevance: ReadonlyMap<Edit, Relevance>;
}

export async function scopeOf(comparison: Comparison, goal: Goal, all: readonly Edit[]): Promise<Scope> {
  const edits = all.filter(({ path }) => roleOf(path) !== 'generated');
  const { before, after } = comparison;
  const [rarity, oldHits, newHits, named, bonds] = await Promise.all([
    rarityOf(
      before,
      goal.concepts.map(({ term }) => term),
    ),
    hitsFor(before, goal),
    hitsFor(after, goal),
    namedSymbols(comparison, goal),
    bondsAmong(comparison, edits),
  ]);
  const relevance = new Map(edits.map((edit) => [edit, relevanceOf(edit, goal, rarity)]));
  const ties = new Map<Edit, string>();
  const tie = (reasonOf: (edit: Edit) => string | false | undefined): void => {
    const found = edits.flatMap((edit) => {
      const reason = !ties.has(edit) && reasonOf(edit);
      return reason ? [[edit, reason] as const] : [];
    });
    for (const [edit, reason] of found) ties.set(edit, reason);
  };

  tie((edit) => byName(edit, goal, edits));
  tie((edit) => byMention(edit, goal, rarity));
  tie(byWords(relevance));
  tie((edit) => bySearch(edit, [...oldHits, ...newHits]));
  tie(await byImpact(comparison, edits, named));
  const isLocated = ties.size > 0 || edits.some((edit) => byTopic(edit, goal, [], relevance.get(edit)!));
  tie((edit) => byWording(edit, goal));
  for (let count = -1; count < ties.size;) {
    count = ties.size;
    spread(
      ties,
      bonds.filter(({ isLastResort }) => !isLastResort),
    );
    spread(ties, bonds);
    tie(byNeighbours(ties, relevance));
  }
  const sure = [...ties.keys()];
  tie((edit) => byTopic(edit, goal, sure, relevance.get(edit)!));
  spread(
    ties,
    bonds.map((bond) => ({ ...bond, to: bond.to.filter(({ path }) => roleOf(path) !== 'code') })),
  );
  tie(await bySupport(comparison, ties));
  tie(byCompany(ties));
  for (const edit of ties.size > 0 ? all : [])
    if (roleOf(edit.path) === 'generated') ties.set(edit, 'it is built from other files');
  const isMeant = ({ id, path }: GraphNode): boolean =>
    roleOf(path) === 'code' && clarityOf(id, goal, rarity) >= LEAST_CLARITY;
  return {
    ties,
    relevance,
    isLocated,
    isClear: named.length > 0 || goal.paths.some(({ role }) => role === 'required') || oldHits.some(isMeant),
  };
}

export function isNamedBy({ names }: Pick<Goal, 'names'>, id: string): boolean {
  const qualified = qualifiedNameOfId(id);
  return (
    !!qualified && [...names].some((name) => `.${qualified}`.endsWith(`.${name}`) || name.endsWith(`.${qualified}`))
  );
}

/** Lines outside all symbols that only import or export. They follow the rest of their file. */
export function isWiring({ id, path, added, removed, before, after }: Edit): boolean {
  return (
    id === path &&
    !!(before ?? after) &&
    roleOf(path) !== 'docs' &&
    /\.(?:[cm]?[jt]sx?|pyi?)$/.test(path) &&
    [...added, ...removed].every((line) => IMPORT_LINE.test(line))
  );
}

async function namedSymbols({ before, after }: Comparison, goal: Goal): Promise<GraphNode[]> {
  const names = [...goal.names].map((name) => name.split('.').at(-1)!);
  const nodes = (await Promise.all([before, after].map(({ graph }) => graph.nodesByName(names)))).flat();
  const meant = [...new Map(nodes.map((node) => [node.id, node])).values()].filter(
    ({ id, path }) => isNamedBy(goal, id) && roleOf(path) === 'code',
  );
  return [...groupBy(meant, ({ name }) => name).values()].flatMap((group) =>
    group.length > MOST_NAMESAKES ? [] : group,
  );
}

function byName(edit: Edit, goal: Goal, edits: readonly Edit[]): string | undefined {
  if (idsOf(edit).some((id) => isNamedBy(goal, id))) return 'the goal names it';
  const { from, to } = edit.file.patch;
  const path = goal.paths.find((each) => each.role !== 'forbidden' && (covers(each, from) || covers(each, to)));
  // A goal that names a file and a symbol in it is about that symbol.
  const isNarrowed =
    path && edits.some((other) => other.path === edit.path && other.kind === 'changed' && isNamedBy(goal, other.id));
  return path && !isNarrowed ? `the goal names ${path.label}` : undefined;
}

/** Also inside a longer name, as `RetryDelay` is in `maxRetryDelay`. */
function byMention({ added, removed }: Edit, { names }: Goal, rarity: Rarity): string | undefined {
  const lines = [...added, ...removed].join('\n').toLowerCase();
  const name = [...names].find((each) => {
    const whole = lines.includes(each.toLowerCase()) && wordsOf(each).at(-1)?.whole;
    return whole && rarity(whole) >= LEAST_RARITY;
  });
  return name && `its changed lines have ${name}`;
}

/** A formatter also moves quotes, commas and brackets, and sorts imports. */
function byWording(edit: Edit, { callsFor }: Goal): string | false {
  if (edit.kind === 'cosmetic') return 'the goal calls for changes to comments or layout';
  if (callsFor.has('style') && STYLE_SETTINGS.test(edit.path)) return 'the goal calls for changes to layout';
  return (
    callsFor.has('style') && edit.kind === 'changed' && isLaidOutAnew(edit) && 'the goal calls for changes to layout'
  );
}

function isLaidOutAnew(edit: Edit): boolean {
  const [olds, news] = (['before', 'after'] as const).map((side) => {
    const code = edit[side] ? codeOf(edit[side]) : edit[side === 'before' ? 'removed' : 'added'].join('');
    return code.replace(/[\s'"`,;(){}\\]/g, '');
  });
  return olds === news || (isWiring(edit) && newWordsOf(edit).length === 0);
}

function byWords(relevance: Map<Edit, Relevance>): (edit: Edit) => string | false {
  const bestOf = (edits: Edit[], field: 'score' | 'ownScore'): number =>
    Math.max(0, ...edits.map((edit) => relevance.get(edit)![field]));
  // A changelog repeats the goal word for word, which no code can match.
  const rivals = [...relevance.keys()].filter(({ path }) => !isChangelog(path));
  const byRole = new Map(
    [...groupBy(rivals, ({ path }) => roleOf(path))].map(([role, group]) => [role, bestOf(group, 'score')]),
  );
  const byFile = new Map(
    [...groupBy(rivals, ({ path }) => path)].map(([path, group]) => [path, bestOf(group, 'ownScore')]),
  );
  const best = bestOf(rivals, 'score');
  const hasOwnMatch = rivals.some(
    (edit) =>
      roleOf(edit.path) === 'code' && !relevance.get(edit)!.isByFolder && relevance.get(edit)!.score >= LEAST_SCORE,
  );
  return (edit) => {
    const { score, ownScore, isByFolder, reason } = relevance.get(edit)!;
    const role = roleOf(edit.path);
    const bar = Math.max(role === 'code' ? byRole.get(role)! : 0, best * 0.5);
    // A path speaks for all that is in it only while nothing there speaks for itself.
    const isOutshone =
      (ownScore < LEAST_SCORE_NEARBY && byFile.get(edit.path)! >= LEAST_SCORE) || (isByFolder && hasOwnMatch);
    return score >= Math.max(LEAST_SCORE, LEAST_SHARE * bar) && !isOutshone && reason;
  };
}

function bySearch(edit: Edit, hits: GraphNode[]): string | false {
  const isHit = ({ id, type }: GraphNode): boolean =>
    idsOf(edit).includes(id) || (type === 'Class' && edit.id.startsWith(`${id}.`));
  return hits.some(isHit) && 'search for the goal finds it';
}

async function byImpact(
  { before, after }: Comparison,
  edits: readonly Edit[],
  named: GraphNode[],
): Promise<(edit: Edit) => string | undefined> {
  const ids = new Set(named.map(({ id }) => id));
  const own = edits.flatMap(idsOf);
  const sides = ids.size === 0 ? [] : edits.some(({ kind }) => kind === 'removed') ? [before, after] : [after];
  const edges = (
    await Promise.all(sides.map(({ graph }) => graph.edgesFrom([...ids, ...own], CODE_EDGE_TYPES)))
  ).flat();
  const calls = edges.filter(({ type }) => type === 'CALLS' || type === 'OVERRIDES');
  const callers = new Map(
    calls.filter(({ to }) => ids.has(to)).map(({ from, to }) => [from, `it uses ${shortName(to)}`]),
  );
  const callees = new Map(
    calls.filter(({ from }) => ids.has(from)).map(({ from, to }) => [to, `it is used by ${shortName(from)}`]),
  );
  return (edit) => {
    const owner = named.find(({ id, type }) => type !== 'File' && edit.id.startsWith(`${id}.`));
    const reason = owner ? `it is part of ${shortName(owner.id)}` : (callees.get(edit.id) ?? callers.get(edit.id));
    return reason && `${reason}, which the goal names`;
  };
}

function spread(ties: Map<Edit, string>, bonds: readonly Bond[]): void {
  for (let open = bonds, count = -1; count < ties.size;) {
    count = ties.size;
    open = open.filter(({ from, to, reason, isLastResort }) => {
      if (isLastResort && to.some((edit) => ties.has(edit))) return false;
      const source = from.find((edit) => ties.has(edit) && !isChangelog(edit.path) && edit.kind !== 'cosmetic');
      if (source) for (const edit of to) if (!ties.has(edit)) ties.set(edit, reason(source, edit));
      return !source;
    });
  }
}

function byNeighbours(
  ties: Map<Edit, string>,
  relevance: Map<Edit, Relevance>,
): (edit: Edit) => string | false | undefined {
  const byFile = groupBy(
    [...ties.keys()].filter((edit) => !isWiring(edit) && edit.kind !== 'cosmetic'),
    ({ path }) => path,
  );
  return (edit) => {
    const neighbours = byFile.get(edit.path);
    if (!neighbours || isWiring(edit)) return undefined;
    const { ownScore, reason } = relevance.get(edit)!;
    if (ownScore >= LEAST_SCORE_NEARBY) return reason;
    const words = new Set(newWordsOf(edit).filter((word) => !KEYWORDS.has(word)));
    const kin = neighbours.find((other) => newWordsOf(other).some((word) => words.has(word)));
    return kin && `it changes along with ${shortName(kin.id)}`;
  };
}

const KEYWORDS = new Set(
  `and any async await bool boolean class const def else export false False for from function import int let new None not
  null number return self str string the this true True type undefined var void with`.split(/\s+/),
);

/** A goal that speaks of docs, CI, dependencies or tests allows them, unless it is clear which of them it means. */
function byTopic({ path }: Edit, { callsFor }: Goal, tied: Edit[], { score }: Relevance): string | false {
  const role = roleOf(path);
  if (role === 'code' || role === 'generated' || !callsFor.has(role)) return false;
  const isElsewhere =
    score < LEAST_SCORE_NEARBY && tied.some((other) => roleOf(other.path) === role && !isChangelog(other.path));
  return !isElsewhere && `the goal calls for ${role === 'ci' ? 'CI' : role}`;
}

/** Tests of what is tied, and the packages that it imports. */
async function bySupport(
  { after }: Comparison,
  ties: Map<Edit, string>,
): Promise<(edit: Edit) => string | false | undefined> {
  const tiedPaths = distinct([...ties.keys()].map(({ path }) => path));
  const code = tiedPaths.filter((path) => roleOf(path) === 'code');
  const [imports, importers, { reached }] = await Promise.all([
    after.graph.edgesFrom(tiedPaths, ['IMPORTS']),
    after.graph.edgesTo(code, ['IMPORTS']),
    spreadOf(
      after.graph,
      [...ties.keys()].flatMap(({ path, after: part }) => (part && code.includes(path) ? part.node : [])),
      [],
      TEST_DEPTH,
    ),
  ]);
  const packages = distinct(imports.flatMap(({ to }) => packageNameOfId(to)?.replace(/^\w+:/, '') ?? []));
  const tested = new Map([
    ...reached.map(({ id }) => [pathOfId(id), "the goal's code"] as const),
    ...importers.map(({ from, to }) => [pathOfId(from), to] as const),
  ]);
  return (edit) => {
    const role = roleOf(edit.path);
    if (role === 'tests') return tested.has(edit.path) && `it tests ${tested.get(edit.path)}`;
    if (role !== 'dependencies' || isLockfile(edit.path)) return undefined;
    const lines = [...edit.added, ...edit.removed].map((line) =>
      line
        .toLowerCase()
        .replaceAll('_', '-')
        .split(/[^\w@/.-]+/),
    );
    const used = packages.find((name) =>
      lines.some((words) => words.includes(name.toLowerCase().replaceAll('_', '-'))),
    );
    return used && `the goal's code imports ${used}`;
  };
}

/** What has no purpose of its own. */
function byCompany(ties: Map<Edit, string>): (edit: Edit) => string | false {
  const tied = [...ties.keys()];
  const paths = new Set(tied.map(({ path }) => path));
  const manifests = [...paths].filter((path) => roleOf(path) === 'dependencies');
  const tests = [...paths].filter((path) => roleOf(path) === 'tests');
  // A small project that its own tests run, such as `playground/worker` around `playground/worker/__tests__`.
  const suites = tests
    .flatMap((path) => /^(.+)\/(?:__tests__|tests?)\//.exec(path)?.[1] ?? [])
    .filter((folder) => folder.includes('/') && roleOf(`${folder}/`) === 'tests');
  return (edit) => {
    const { path, removed } = edit;
    if (isChangelog(path)) return tied.length > 0 && 'it records the change';
    if (isLockfile(path)) return manifests.some((each) => isWithin(each, folderOf(path))) && 'it follows its manifest';
    if (isWiring(edit)) return paths.has(path) && "its imports follow the file's other changes";
    if (roleOf(path) !== 'tests') return false;
    if (paths.has(path)) return 'it lies among tests of the goal';
    if (suites.some((suite) => isWithin(path, suite))) return 'it serves tests of the goal';
    return (
      removed.length === 0 &&
      !edit.before &&
      tests.some((each) => isWithin(path, folderOf(each))) &&
      'it lies beside tests of the goal'
    );
  };
}
