import { type EmbeddingHead, fileVectorsId, isEmbeddable } from '../../../contracts/embeddings.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { groupBy } from '../../../graph/collections.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { vectorsOf } from '../../../graph/search/vectors.ts';
import { type Passage, passagesOf } from './passages.ts';

const FILES_IN_A_STEP = 50;

export interface FilePlan {
  path: string;
  hash: string;
  passages: Passage[];
  /** The distinct ones among them that have no vector. */
  missing: Passage[];
}

/** The paths that lack vectors of what they hold now, product code first, in steps of a few. */
export async function stepsOf(context: Context, head: EmbeddingHead | undefined, model: string): Promise<string[][]> {
  const embedded = head?.models[model] && (await vectorsOf(context, head, model));
  const paths = context.tree
    .where(isEmbeddable)
    .map(({ path }) => path)
    .filter((path) => !embedded?.has(path))
    .sort((a, b) => Number(isTestPath(a)) - Number(isTestPath(b)));
  return chunksOf(paths, FILES_IN_A_STEP);
}

/** A file that has gone meanwhile is left out. */
export async function plansOf(
  { graph, tree, call, repository }: Context,
  paths: readonly string[],
  model: string,
  since: string | undefined,
): Promise<FilePlan[]> {
  const idOf = (path: string): string => fileVectorsId(repository, model, path);
  const [sources, nodes, records] = await Promise.all([
    graph.sources(paths),
    graph.nodesInFiles(paths).then((all) => groupBy(all, ({ path }) => path)),
    call.store.records.getMany('file_vectors', paths.map(idOf)),
  ]);
  return paths
    .filter((path) => sources.has(path))
    .map((path) => {
      const passages = passagesOf(nodes.get(path)!, sources.get(path)!);
      const record = records.get(idOf(path));
      const stored = record && record.since === since ? record.vectors : {};
      const missing = new Map(passages.filter(({ hash }) => !stored[hash]).map((passage) => [passage.hash, passage]));
      return { path, hash: tree.file(path)!.hash, passages, missing: [...missing.values()] };
    });
}

export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
