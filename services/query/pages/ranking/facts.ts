import { pathOfId } from '../../../../contracts/graph.ts';
import { type Centrality, centralityOf } from '../../../../graph/analysis/centrality.ts';
import { entryPointsOf } from '../../../../graph/analysis/entry-points.ts';
import type { Entry } from '../../../../languages/conventions.ts';
import { type FileGraph, fileGraphOf, usersIn } from '../../../../graph/analysis/file-graph.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { groupBy } from '../../../../graph/collections.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import type { Grouping } from '../../../../graph/features/model.ts';
import { historyOf } from '../../../../graph/history/history.ts';
import type { History } from '../../../../graph/history/model.ts';
import { type Summaries, summariesOf } from '../../../../graph/summaries/summaries.ts';
import { type Routine, routinesOf } from './routines.ts';
import { type Steering, steeringOf, type Wishes } from './steering.ts';

/** All that the rankings rest on, as one caller sees it. */
export interface Facts {
  graph: FileGraph;
  grouping: Grouping;
  centrality: Centrality;
  history: History;
  summaries: Summaries;
  entries: readonly Entry[];
  /** By path. */
  routines: ReadonlyMap<string, readonly Routine[]>;
  users: ReadonlyMap<string, number>;
  steering: Steering;
}

const YEAR_SECONDS = 365 * 86_400;

export async function factsOf(context: Context, wishes: Wishes): Promise<Facts> {
  const [history, graph, grouping, centrality, summaries, entries, routines] = await Promise.all([
    historyOf(context),
    fileGraphOf(context),
    featuresOf(context),
    centralityOf(context),
    summariesOf(context),
    entryPointsOf(context),
    routinesOf(context),
  ]);
  return {
    graph,
    grouping,
    centrality,
    history,
    summaries,
    entries,
    routines: groupBy(routines, ({ id }) => pathOfId(id)),
    users: usersIn(graph),
    steering: await steeringOf(context, wishes, routines),
  };
}

export function branchesOf({ routines }: Facts, path: string): number {
  return (routines.get(path) ?? []).reduce((sum, { branches }) => sum + branches, 0);
}

/** In the year up to the repository's last commit, so that today's date changes nothing. */
export function recentChangesOf({ history }: Facts, path: string): number {
  const [latest] = history.commits.values();
  return history.files.get(path)?.changes.filter(({ time }) => time > latest!.time - YEAR_SECONDS).length ?? 0;
}
