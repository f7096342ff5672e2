import type { FileRecord, Generation } from '../../contracts/repository.ts';
import { ifIndexed, type Store } from '../../contracts/store.ts';
import { INDEXER_VERSION } from '../../contracts/version.ts';
import { hashOf } from '../../graph/file-content.ts';
import { type FileSource, type Snapshot, type SourceFile, UNSETTLED } from './source.ts';

// Hashing this many files again on each look is cheaper than a write to note their new stamps.
const FILES_WORTH_RESTAMPING = 32;

/** A generation with the records of its files: what a snapshot is compared with. */
export interface Baseline {
  generation: Generation;
  records: ReadonlyMap<string, FileRecord>;
}

/** Gives `known` back while the store still holds that generation, and nothing when it holds none. */
export function loadBaseline(store: Store, repositoryId: string, known?: Baseline): Promise<Baseline | undefined> {
  return ifIndexed(
    store.read(repositoryId, async (graph) => {
      const { generation } = graph;
      if (known?.generation.number === generation.number && known.generation.indexedAt === generation.indexedAt) {
        return known;
      }
      return { generation, records: new Map((await graph.files()).map((record) => [record.path, record])) };
    }),
  );
}

/** Whether nothing needs to be written. Files that were only touched are read to find out. */
export async function isUpToDate(baseline: Baseline, snapshot: Snapshot, source: FileSource): Promise<boolean> {
  const { generation, records } = baseline;
  if (!isCurrent(generation) || !hasSameHead(generation, snapshot) || records.size !== snapshot.files.size)
    return false;
  const suspects = suspectFiles(records, snapshot);
  if (suspects.length > FILES_WORTH_RESTAMPING) return false;
  for (const { path, skipped } of suspects) {
    const record = records.get(path);
    const bytes = record && !skipped && (await source.read(path));
    if (!(bytes instanceof Uint8Array) || hashOf(bytes) !== record?.hash) return false;
  }
  return true;
}

/** The files that are new, or whose stamps do not vouch for them. */
export function suspectFiles(records: Baseline['records'], snapshot: Snapshot): SourceFile[] {
  const suspects: SourceFile[] = [];
  for (const file of snapshot.files.values()) {
    if (file.stamp === UNSETTLED || file.stamp !== records.get(file.path)?.stamp) suspects.push(file);
  }
  return suspects;
}

export function isCurrent(generation: Generation): boolean {
  return generation.indexerVersion === INDEXER_VERSION;
}

export function hasSameHead(generation: Generation, snapshot: Pick<Snapshot, 'revision' | 'branch'>): boolean {
  return generation.revision === snapshot.revision && generation.branch === snapshot.branch;
}
