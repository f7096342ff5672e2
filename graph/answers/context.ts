import { posix } from 'node:path';
import type * as z from 'zod';
import type { Answer, Header, MissAnswer } from '../../contracts/operations/answer.ts';
import type { Generation, Repository } from '../../contracts/repository.ts';
import type { GraphReader } from '../../contracts/store.ts';
import type { LookupScope } from '../lookup.ts';
import { fileNameOf, FileTree } from '../tree.ts';
import type { Call, Located } from './call.ts';
import { Pager } from './pager.ts';
import type { Sight } from './sight.ts';

/** One generation of one repository, as a call sees it. */
export interface Context extends LookupScope {
  repository: Repository;
  header: Header;
  pager: Pager;
  sight: Sight;
  call: Call;
  /** Puts the header and the page around a body, with as many items of `window` as fit the budget. */
  answer<Item, Body>(
    total: number,
    window: readonly Item[],
    body: (items: Item[]) => Body,
    pager?: Pager,
  ): Answer & Body;
}

export type Handler = (context: Context, input: never) => Promise<unknown>;
export type InputOf<Definition extends { input: z.ZodType }> = z.output<Definition['input']>;
export type FoundOf<Definition extends { output: z.ZodType }> = Exclude<z.output<Definition['output']>, MissAnswer>;

export interface CommonInput {
  repo?: string;
  budget?: number;
  offset?: number;
}

const MAX_CACHED_FILES = 300_000;

export function createContextFactory(): (call: Call, located: Located, graph: GraphReader) => Promise<Context> {
  // Nearly every answer needs the list of files, and it changes only with the generation and the sight.
  const trees = new Map<string, { generation: Generation; tree: FileTree }>();

  async function treeOf(key: string, graph: GraphReader): Promise<FileTree> {
    const { generation } = graph;
    const { changed } = generation;
    const cached = trees.get(key);
    let tree: FileTree;
    if (cached?.generation.indexedAt === generation.indexedAt && cached.generation.number === generation.number) {
      tree = cached.tree;
    } else if (changed && cached?.generation.indexedAt === changed.since) {
      tree = cached.tree.updated(changed.paths, await graph.files(changed.paths));
    } else {
      tree = FileTree.of(await graph.files());
    }
    trees.delete(key);
    trees.set(key, { generation, tree });
    if (tree !== cached?.tree) forgetOldest();
    return tree;
  }

  function forgetOldest(): void {
    let files = [...trees.values()].reduce((sum, { tree }) => sum + tree.files.length, 0);
    for (const [id, { tree }] of trees) {
      if (files <= MAX_CACHED_FILES || trees.size === 1) return;
      trees.delete(id);
      files -= tree.files.length;
    }
  }

  return async (call, { repository, freshness }, graph) => {
    const { session, operation, input } = call;
    const { revision, branch } = graph.generation;
    const sight = call.sightOf(repository);
    const header: Header = {
      name: repository.name,
      revision,
      branch,
      ...(freshness.fresh ? { fresh: true } : { fresh: false, stale_reason: freshness.reason }),
      ...(sight.level === 'metadata' && { level: sight.level }),
      ...(call.withoutRecords && { without_records: call.withoutRecords }),
    };
    const defaultPager = new Pager(input);
    return {
      graph,
      call,
      sight,
      repository,
      header,
      pager: defaultPager,
      tree: await treeOf(`${repository.id}/${sight.key}`, graph),
      rootName: repository.isRemote
        ? fileNameOf(repository.root).replace(/\.git$/, '')
        : fileNameOf(withSlashes(repository.root)),
      pathsFor: (text) => repositoryPaths(text, repository.root, session.folder),
      answer: (total, window, body, pager = defaultPager) =>
        pager.fit(total, window, (items, page) => ({ repository: header, ...body(items), page }), operation.render),
    };
  };
}

/** A plain path starts at the root first, as paths in answers do. `./` and `../` start at the caller's folder first. */
export function repositoryPaths(text: string, root: string, folder: string | undefined): string[] {
  const typed = withSlashes(text);
  const base = `/${withSlashes(root)}`;
  const here = folder === undefined ? base : `/${withSlashes(folder)}`;
  const starts = /^([A-Z]:)?\//.test(typed) ? ['/'] : /^\.\.?(\/|$)/.test(typed) ? [here, base] : [base, here];
  // Windows finds the root in any letter case.
  const isOnDrive = (path: string): boolean =>
    /^\/[A-Z]:\//.test(base) && `${path}/`.toLowerCase().startsWith(`${base}/`.toLowerCase());
  return starts
    .map((start) => posix.join(start, typed))
    .map((path) => posix.relative(base, isOnDrive(path) ? base + path.slice(base.length) : path) || '.')
    .filter((path) => path !== '..' && !path.startsWith('../'));
}

function withSlashes(path: string): string {
  return path.replaceAll('\\', '/').replace(/^[a-z]:\//, (drive) => drive.toUpperCase());
}
