import { isImportedName } from '../../../contracts/imported.ts';
import type { ModelJobOptions } from '../../../contracts/model-jobs.ts';
import type { GroupSummaryRecord } from '../../../contracts/summaries.ts';
import { centralityOf } from '../../../graph/analysis/centrality.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import type { Group, Grouping } from '../../../graph/features/model.ts';
import { fileSummaryId, stampOf, textsIn } from '../../../graph/summaries/summaries.ts';
import type { Profile } from '../models/profile.ts';
import { type FileMaterial, fileMaterial } from './file-prompt.ts';

/** What a repository has to summarize. Each list has the most central first. */
export interface Plan {
  grouping: Grouping;
  /** Features, then components, then systems. */
  levels: Group[][];
  files: string[];
  /** The files without a summary that will do. */
  pending: string[];
  /** The summaries that will do, by the id of a file or symbol. */
  texts: Map<string, string>;
  /** The summaries of groups that came in a bundle and will do, by id. No stored reply stands behind them. */
  imported: Map<string, GroupSummaryRecord>;
}

export interface FileWork extends FileMaterial {
  path: string;
  /** Of its record. */
  id: string;
}

export async function planOf(context: Context, isKept: (record: { model: string }) => boolean): Promise<Plan> {
  const { tree, repository, call } = context;
  const [grouping, centrality] = [await featuresOf(context), await centralityOf(context)];
  const rankOf = (paths: string[]): number => paths.reduce((sum, path) => sum + (centrality.files.get(path) ?? 0), 0);
  const files = distinct(grouping.features.flatMap((feature) => feature.files))
    .filter((path) => tree.file(path)?.lineCount)
    .sort((a, b) => rankOf([b]) - rankOf([a]) || compareText(a, b));
  const levels = [grouping.features, grouping.components, grouping.systems].map((groups) =>
    groups.toSorted((a, b) => rankOf(b.files) - rankOf(a.files)),
  );

  const ids = files.map((path) => fileSummaryId(repository, tree.file(path)!));
  const records = await call.store.records.getMany('file_summary', ids);
  const texts = new Map<string, string>();
  files.forEach((path, index) => {
    const record = records.get(ids[index]!);
    if (record && isKept(record)) for (const [id, text] of textsIn(path, record)) texts.set(id, text);
  });
  const stamps = new Map(levels.flat().map((group) => [group.id, stampOf(tree, group.files)]));
  const { groups = [] } = (await call.store.records.get('group_summaries', repository.identity)) ?? {};
  const imported = new Map(
    groups
      .filter((each) => isImportedName(each.model) && isKept(each) && each.stamp === stamps.get(each.id))
      .map((each) => [each.id, each]),
  );
  return { grouping, levels, files, pending: files.filter((path) => !texts.has(path)), texts, imported };
}

/** A change of model alone costs nothing, unless `redo` asks for it. */
export function keeps({ name }: Profile, { redo }: ModelJobOptions): (record: { model: string }) => boolean {
  return ({ model }) => !redo || model === name;
}

/** Files that are blank, or gone by now, are left out. */
export async function fileWorkOf(context: Context, profile: Profile, paths: readonly string[]): Promise<FileWork[]> {
  const { graph, tree, repository } = context;
  const [sources, nodes] = await Promise.all([graph.sources(paths), graph.nodesInFiles(paths)]);
  const nodesByPath = groupBy(nodes, (node) => node.path);
  return paths
    .filter((path) => sources.get(path)?.trim())
    .map((path) => ({
      path,
      id: fileSummaryId(repository, tree.file(path)!),
      ...fileMaterial(profile, path, sources.get(path)!, nodesByPath.get(path) ?? []),
    }));
}
