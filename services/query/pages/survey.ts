import { type GraphEdge, type GraphNode, pathOfId } from '../../../contracts/graph.ts';
import type { generateDocs } from '../../../contracts/operations/pages/generate-docs.ts';
import type { ContextResult, Logic, RankedFile, Risk } from '../../../contracts/operations/pages/result.ts';
import type { Part } from '../../../contracts/operations/structure/shapes.ts';
import { variedFirst } from '../../../graph/analysis/entry-points.ts';
import type { Entry } from '../../../languages/conventions.ts';
import { purposesOf } from '../../../graph/analysis/purposes.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { groupBy } from '../../../graph/collections.ts';
import type { Group } from '../../../graph/features/model.ts';
import { type Relation, relationsAt } from '../../../graph/features/relations.ts';
import { entryViews, groupPart, nodePart, relationView } from '../../../graph/features/views.ts';
import { inSourceOrder, nodeMap } from '../../../graph/nodes.ts';
import { gapNotes } from '../structure/gaps.ts';
import { repositoryPart } from '../structure/outline.ts';
import { pagePaths } from './page-names.ts';
import { type Facts, factsOf } from './ranking/facts.ts';
import { rankFiles } from './ranking/files.ts';
import { rankLogic } from './ranking/logic.ts';
import { FILES_CHECKED_FOR_TESTS, hasEnoughTests, rankRisks } from './ranking/risks.ts';
import { ranked, rounded } from './ranking/scores.ts';
import { titleOf } from './ranking/steering.ts';

/** All that the pages are made from. It holds no reader, so it outlives the read. */
export interface Survey {
  result: ContextResult;
  facts: Facts;
  /** The whole rankings, of which the result has the start. */
  files: readonly RankedFile[];
  logic: readonly Logic[];
  risks: readonly Risk[];
  /** Of the files in the result, in source order. */
  nodes: ReadonlyMap<string, readonly GraphNode[]>;
  /** Among all parts, and among all features. */
  relations: readonly Relation[];
  featureRelations: readonly Relation[];
  /** The calls to and from the first function of the business logic. */
  calls: readonly GraphEdge[];
  /** By the id of a part or file. */
  pages: ReadonlyMap<string, string>;
}

const USUAL = { parts: 30, files: 100, modules: 20, logic: 25, risks: 25, entries: 20, relations: 40 };
const FULL = { parts: 500, files: 5000, modules: 5000, logic: 200, risks: 200, entries: 500, relations: 1000 };
/** A part counts for its first files, so that many small ones do not outweigh a few that matter. */
const FILES_THAT_RANK_A_PART = 20;

export async function surveyOf(context: Context, input: InputOf<typeof generateDocs>): Promise<Survey> {
  const { focus, issue } = input;
  const most = input.full ? FULL : USUAL;
  const facts = await factsOf(context, input);
  const { grouping, summaries, steering } = facts;
  const weighed = rankFiles(context, facts);
  const [logic, risks] = [rankLogic(facts, weighed), await rankRisks(context, facts, weighed)];
  const level = grouping.components.length > 1 ? 'component' : 'feature';
  const groups = rankGroups(grouping.at(level), weighed);
  const shownGroups = groups.slice(0, most.parts);
  const shownIds = shownGroups.map(({ group }) => group.id);
  const paths = weighed.slice(0, most.files).map(({ path }) => path);
  const pages = new Map([...pagePaths('parts', shownIds), ...pagePaths('modules', paths.slice(0, most.modules))]);

  const [nodes, logicNodes, purposes, relations, featureRelations] = await Promise.all([
    context.graph.nodesInFiles(paths),
    nodeMap(
      context.graph,
      logic.slice(0, most.logic).map(({ id }) => id),
    ),
    purposesOf(context, paths),
    relationsAt(context, grouping, level),
    relationsAt(context, grouping, 'feature'),
  ]);
  const descriptionOf = (path: string): Part['description'] => {
    const [summary, purpose] = [summaries.get(path), purposes.get(path)];
    if (summary) return { text: oneLine(summary.text, 400), source: 'model' };
    return purpose ? { text: purpose, source: 'derived' } : undefined;
  };
  const files = weighed.map(({ path, score, lines, feature, reasons }) => ({
    path,
    score,
    lines,
    feature,
    reasons,
    description: descriptionOf(path),
    page: pages.get(path),
  }));
  const matches = files.filter(({ path }) => steering.has(path)).length;
  const result: ContextResult = {
    format: 1,
    revision: context.header.revision,
    subject: await repositoryPart(context),
    steering: focus || issue ? { focus, issue: issue && titleOf(issue), matches } : undefined,
    parts: shownGroups.map(({ group, score }) =>
      rounded({ ...groupPart(group, summaries), score, page: pages.get(group.id) }),
    ),
    relations: relations
      .filter(({ from, to }) => pages.has(from) && pages.has(to))
      .slice(0, most.relations)
      .map(relationView),
    entry_points: await entryViews(context, waysIn(facts, files).slice(0, most.entries)),
    files: files.slice(0, most.files).map(rounded),
    business_logic: logic
      .slice(0, most.logic)
      .map((each) => rounded({ ...each, description: nodePart(logicNodes.get(each.id)!, summaries).description })),
    risks: risks.slice(0, most.risks).map(rounded),
    totals: {
      parts: groups.length,
      entry_points: facts.entries.length,
      files: files.length,
      business_logic: logic.length,
      risks: risks.length,
    },
    gaps: await gapsOf(context, facts, files.length),
    narration: [],
  };
  return {
    // What is absent must be so on both deployments alike, and in the file.
    result: JSON.parse(JSON.stringify(result)) as ContextResult,
    facts,
    files,
    logic,
    risks,
    nodes: groupBy(nodes.toSorted(inSourceOrder), ({ path }) => path),
    relations,
    featureRelations,
    calls: logic[0] ? await callsAround(context, logic[0].id, facts) : [],
    pages,
  };
}

export function rankGroups(groups: readonly Group[], files: readonly RankedFile[]): { group: Group; score: number }[] {
  const scores = new Map(files.map(({ path, score }) => [path, score]));
  const scoreOf = (group: Group): number =>
    group.files
      .map((path) => scores.get(path) ?? 0)
      .sort((a, b) => b - a)
      .slice(0, FILES_THAT_RANK_A_PART)
      .reduce((sum, score, place) => sum + score / Math.sqrt(place + 1), 0);
  return ranked(
    groups.map((group) => ({ group, score: scoreOf(group) })),
    ({ group }) => group.id,
  );
}

/** Of each kind, those in the files that matter most. */
function waysIn({ entries }: Facts, files: readonly RankedFile[]): Entry[] {
  const scores = new Map(files.map(({ path, score }) => [path, score]));
  const scoreOf = ({ id }: Entry): number => scores.get(pathOfId(id)) ?? 0;
  const kinds = [...groupBy(entries, ({ kind }) => kind).values()];
  return variedFirst(kinds.flatMap((ofKind) => ofKind.sort((a, b) => scoreOf(b) - scoreOf(a))));
}

async function callsAround({ graph }: Context, id: string, facts: Facts): Promise<GraphEdge[]> {
  const product = new Set(facts.graph.paths);
  const edges = await Promise.all([graph.edgesTo([id], ['CALLS']), graph.edgesFrom([id], ['CALLS'])]);
  return edges.flat().filter(({ from, to }) => from !== to && product.has(pathOfId(from)) && product.has(pathOfId(to)));
}

async function gapsOf(context: Context, { history }: Facts, files: number): Promise<string[]> {
  const { header, sight } = context;
  const hasTests = await hasEnoughTests(context);
  return [
    ...(await gapNotes(context)),
    // A cause may name a folder of this machine, and the pages may be published.
    ...history.gaps.map(({ kind, text }) =>
      kind === 'unavailable' ? 'The history could not be read. `codeatlas history` says why.' : text,
    ),
    !header.fresh && 'The index is not fresh. `codeatlas status` says why.',
    sight.level !== 'code' && 'Without access to code, branches are not counted and there are no signatures.',
    !hasTests && 'Few or no tests were found, so no file is listed for lacking one.',
    hasTests &&
      files > FILES_CHECKED_FOR_TESTS &&
      `Only the first ${FILES_CHECKED_FOR_TESTS} files were checked for tests.`,
    'Risks come from structure and history. Security, defects and test results are not checked here.',
    'Counts of users and callers are of the product alone, and leave out calls that could not be resolved.',
  ].filter((gap) => gap !== false);
}
