import { CodeatlasError } from '../../contracts/errors.ts';
import { needsCode } from '../../contracts/imported.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { FileContent, Store } from '../../contracts/store.ts';
import type { Context } from '../answers/context.ts';
import { batchesOf } from '../collections.ts';
import { bytesOf, fileContentOf, hashOf } from '../file-content.ts';
import { isJunkPath, reasonToSkip } from '../file-kinds.ts';
import { type HashedJob, ParseResults } from '../parse-results.ts';
import { linkingOf } from './linking.ts';
import { withDelta } from './reader.ts';

export const MAX_CHANGED_FILES = 2000;
const MAX_MEGABYTES = 32;
const BATCH_FILES = 50;

export interface ChangedFile {
  path: string;
  /** Without it, the file is gone. */
  text?: string;
}

/**
 * The context that an index of the repository would give if these files were as stated. Nothing is written to the
 * graph, and it lasts as long as the read beneath it. Files that the caller may not see stay out. Whatever is read
 * through `call.read` or `call.store.read` is still the stored graph.
 */
export async function overlayOf(context: Context, changedFiles: readonly ChangedFile[]): Promise<Context> {
  const { call, graph, repository, sight } = context;
  const changed = [...new Map(changedFiles.map((file) => [file.path, file])).values()].filter(
    ({ path, text }) => sight.sees(path) && (context.tree.file(path) || (text !== undefined && !isJunkPath(path))),
  );
  if (changed.length === 0) return context;
  requireCode(context);
  refuseUnfit(changed);

  const thisGeneration: Pick<Store, 'parseCache' | 'read'> = {
    parseCache: (identity) => call.store.parseCache(identity),
    read: (_, work) => work(graph),
  };
  const results = new ParseResults(call.bus, thisGeneration, repository, true);
  const files = await contentsOf(results, changed);
  const paths = changed.map(({ path }) => path);
  const tree = context.tree.updated(
    paths,
    files.map(({ record }) => record),
  );
  const changes = paths.map((path) => ({ before: context.tree.file(path), after: tree.file(path) }));
  return {
    ...context,
    tree,
    graph: withDelta(graph, {
      outdated: changes.flatMap(({ before }): FileRecord[] => (before ? [before] : [])),
      files,
      ...linkingOf(graph, results, tree, changes),
    }),
    call: { ...call, store: withoutDerivedWrites(call.store) },
  };
}

export function requireCode({ sight, repository }: Pick<Context, 'sight' | 'repository'>): void {
  if (sight.level !== 'code') throw needsCode('Reading a change', repository);
}

function refuseUnfit(changed: readonly ChangedFile[]): void {
  const outside = changed.find(({ path }) => /(?:^|\/)\.{0,2}(?:\/|$)/.test(path));
  if (outside) throw new CodeatlasError('invalid_input', `${JSON.stringify(outside.path)} is no path in a repository.`);
  refuseTooMany(changed.length);
  if (changed.reduce((sum, { text = '' }) => sum + text.length, 0) > MAX_MEGABYTES * 2 ** 20)
    throw new CodeatlasError('limit_exceeded', `The changed files hold more than ${MAX_MEGABYTES} MB of text.`);
}

export function refuseTooMany(files: number): void {
  if (files > MAX_CHANGED_FILES)
    throw new CodeatlasError(
      'limit_exceeded',
      `${files} files changed, and at most ${MAX_CHANGED_FILES} can be compared.`,
    );
}

async function contentsOf(results: ParseResults, changed: readonly ChangedFile[]): Promise<FileContent[]> {
  const unread: FileContent[] = [];
  const jobs: HashedJob[] = [];
  for (const { path, text } of changed) {
    if (text === undefined) continue;
    const bytes = bytesOf(text);
    const skipped = reasonToSkip(path, bytes.length);
    if (skipped) unread.push(fileContentOf({ path, stamp: skipped }, '', { skipped }));
    // It is the hash that indexing gives, so that a version which was indexed once is not parsed again.
    else jobs.push({ path, bytes, hash: hashOf(bytes) });
  }
  const parsed = await Promise.all(batchesOf(jobs, BATCH_FILES).map((batch) => results.parse(batch)));
  const contentOf = (job: HashedJob, at: number): FileContent =>
    fileContentOf(
      { path: job.path, stamp: job.hash },
      job.hash,
      parsed[Math.floor(at / BATCH_FILES)]![at % BATCH_FILES]!,
    );
  return [...unread, ...jobs.map(contentOf)];
}

/** What is worked out from an overlay must not push out what was worked out from the graph beneath it. */
function withoutDerivedWrites(store: Store): Store {
  const derived: Store['derived'] = (id) => ({ get: (name) => store.derived(id).get(name), put: async () => {} });
  return new Proxy(store, {
    get(target, name: keyof Store) {
      const member = target[name];
      return name === 'derived' ? derived : typeof member === 'function' ? member.bind(target) : member;
    },
  });
}
