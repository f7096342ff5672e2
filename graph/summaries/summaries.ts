import { hash } from 'node:crypto';
import { symbolId } from '../../contracts/graph.ts';
import type { FileRecord, Repository } from '../../contracts/repository.ts';
import type { FileSummaryRecord, Summary } from '../../contracts/summaries.ts';
import type { Context } from '../answers/context.ts';
import type { Sight } from '../answers/sight.ts';
import { type FileTree, hasContent } from '../tree.ts';

/** By the id of a file, symbol, feature, component or system. */
export type Summaries = ReadonlyMap<string, Summary>;

const NONE: Summaries = new Map();
// A context gets the same tree for as long as its generation and its sight are the same.
const known = new WeakMap<FileTree, { revision: number; summaries: Summaries }>();

/**
 * What a model wrote about the files as they are now, as far as the caller may see it. Whoever shows one must mark it as
 * a model's. The same map comes back until something changes, so a `WeakMap` can keep what is made from it.
 */
export async function summariesOf(context: Context): Promise<Summaries> {
  if (!seesSummaries(context.sight)) return NONE;
  const head = await context.call.store.records.get('summary_revision', context.repository.identity);
  if (!head) return NONE;
  const last = known.get(context.tree);
  if (last?.revision === head.revision) return last.summaries;
  const summaries = await load(context);
  known.set(context.tree, { revision: head.revision, summaries });
  return summaries;
}

/** They are what a bundle without source is for. */
export function seesSummaries({ level, isSourceMissing }: Sight): boolean {
  return level === 'code' || isSourceMissing === true;
}

export function fileSummaryId({ identity }: Repository, file: FileRecord): string {
  return `${identity}/${file.hash}/${file.path}`;
}

/** Of the file itself, and of its symbols. */
export function textsIn(path: string, { text, symbols }: FileSummaryRecord): [id: string, text: string][] {
  return [[path, text], ...symbols.map(([name, text]): [string, string] => [symbolId(path, name), text])];
}

/** Changes when one of these files changes or goes. */
export function stampOf(tree: FileTree, paths: readonly string[]): string {
  return hash('sha256', JSON.stringify(paths.map((path) => [path, tree.file(path)?.hash]))).slice(0, 32);
}

async function load({ call, repository, tree, sight }: Context): Promise<Summaries> {
  const { records } = call.store;
  const files = tree.where(hasContent).filter(({ path }) => sight.sees(path));
  const ids = files.map((file) => fileSummaryId(repository, file));
  const [ofFiles, ofGroups] = await Promise.all([
    records.getMany('file_summary', ids),
    records.get('group_summaries', repository.identity),
  ]);

  const summaries = new Map<string, Summary>();
  files.forEach(({ path }, index) => {
    const record = ofFiles.get(ids[index]!);
    if (!record) return;
    const origin = { model: record.model, paths: [path] };
    for (const [id, text] of textsIn(path, record)) summaries.set(id, { text, ...origin });
  });
  for (const { id, stamp, ...summary } of ofGroups?.groups ?? []) {
    if (summaries.has(id) || !summary.paths.every((path) => sight.sees(path))) continue;
    if (stamp === stampOf(tree, summary.paths)) summaries.set(id, summary);
  }
  return summaries;
}
