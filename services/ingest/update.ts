import { setImmediate } from 'node:timers/promises';
import type { Bus, Events } from '../../contracts/bus.ts';
import type { FileRecord, Repository } from '../../contracts/repository.ts';
import type { FileContent, GraphWriter, Store } from '../../contracts/store.ts';
import { INDEXER_VERSION } from '../../contracts/version.ts';
import type { FileChange } from '../../languages/linker/relink.ts';
import { type Baseline, hasSameHead, isCurrent, suspectFiles } from './baseline.ts';
import { fileContentOf, hashOf } from '../../graph/file-content.ts';
import { type HashedJob, ParseResults } from '../../graph/parse-results.ts';
import { sizeGuard } from '../../graph/repository-size.ts';
import type { FileSource, Snapshot, SourceFile } from './source.ts';

const BATCH_BYTES = 256 * 1024;
const BATCH_FILES = 200;
/** Enough to keep every parser busy, and the bound on how much source is in memory. */
const BATCHES_IN_FLIGHT = 48;
const GENERATIONS_BETWEEN_PRUNES = 50;
const MOST_LISTED_CHANGES = 20;

export interface UpdateInput {
  bus: Bus;
  store: Store;
  repository: Repository;
  source: FileSource;
  snapshot: Snapshot;
  previous: Baseline | undefined;
  /** Trusts neither the last generation nor the parse cache. */
  force: boolean;
  signal: AbortSignal;
  report(phase: Events['progress']['phase'], done: number, total: number): void;
}

export interface Outcome {
  baseline: Baseline;
  changes: FileChange[];
}

/** Writes and commits the generation that matches a snapshot. */
export async function applyUpdate(writer: GraphWriter, input: UpdateInput): Promise<Outcome> {
  const { bus, store, repository, snapshot, previous, force } = input;
  sizeGuard('Indexing')(snapshot.files.size);
  const kept = previous && !force && isCurrent(previous.generation) ? previous : undefined;
  if (!kept) await writer.startAfresh();
  const update = new Update(
    writer,
    input,
    new ParseResults(bus, store, repository, !force),
    kept?.records ?? new Map(),
  );
  await update.writeFiles();
  const { records, changes, results } = update;
  if (changes.length) await update.writeLinks();

  input.report('write', 0, 1);
  const paths = changes.map(({ before, after }) => (after ?? before)!.path);
  const isSame = kept && !changes.length && hasSameHead(kept.generation, snapshot);
  const generation = isSame
    ? kept.generation
    : {
        number: (previous?.generation.number ?? 0) + (kept && !changes.length ? 0 : 1),
        revision: snapshot.revision,
        branch: snapshot.branch,
        indexedAt: new Date().toISOString(),
        indexerVersion: INDEXER_VERSION,
        ...(kept && paths.length <= MOST_LISTED_CHANGES && { changed: { since: kept.generation.indexedAt, paths } }),
      };
  await writer.commit(generation);
  input.report('write', 1, 1);
  if (previous && changes.length && (!kept || generation.number % GENERATIONS_BETWEEN_PRUNES === 0)) {
    await results.prune(records.values());
  }
  return { baseline: { generation, records }, changes };
}

export function announce(bus: Bus, repository: Repository, { baseline, changes }: Outcome): Promise<void> {
  const changedPaths = changes.map(({ before, after }) => (after ?? before)!.path);
  return bus.publish('indexed', { repository, generation: baseline.generation, changedPaths });
}

class Update {
  readonly records: Map<string, FileRecord>;
  readonly changes: FileChange[] = [];

  constructor(
    private readonly writer: GraphWriter,
    private readonly input: UpdateInput,
    readonly results: ParseResults,
    private readonly before: Baseline['records'],
  ) {
    this.records = new Map(before);
  }

  /** Reads ahead while the parsers work, and writes their results in order. */
  async writeFiles(): Promise<void> {
    const { snapshot, source, report } = this.input;
    const suspects = suspectFiles(this.before, snapshot);
    const gone = [...this.before.keys()].filter((path) => !snapshot.files.has(path));
    const touched: FileRecord[] = [];
    const unread: FileContent[] = [];
    const inFlight: Promise<FileContent[]>[] = [];
    let batch: (SourceFile & HashedJob)[] = [];
    let batchBytes = 0;
    let written = 0;

    const send = (): void => {
      const jobs = batch;
      const contents = this.results
        .parse(jobs)
        .then((results) => jobs.map((job, index) => fileContentOf(job, job.hash, results[index]!)));
      // Its failure is met when its turn comes.
      contents.catch(() => {});
      inFlight.push(contents);
      batch = [];
      batchBytes = 0;
    };
    const writeOldest = async (): Promise<void> => {
      const contents = await inFlight.shift()!;
      await this.put(contents);
      report('parse', (written += contents.length) + touched.length + unread.length, suspects.length);
    };

    for (const file of suspects) {
      const before = this.before.get(file.path);
      const bytes = file.skipped ? { skipped: file.skipped } : await source.read(file.path);
      if (!bytes) {
        if (before) gone.push(file.path);
      } else if ('skipped' in bytes) {
        unread.push(fileContentOf(file, '', bytes));
      } else {
        const hash = hashOf(bytes);
        if (hash === before?.hash) touched.push({ ...before, stamp: file.stamp });
        else {
          batch.push({ ...file, hash, bytes });
          batchBytes += bytes.length;
        }
      }
      if (batchBytes < BATCH_BYTES && batch.length < BATCH_FILES) continue;
      send();
      await this.pause();
      if (inFlight.length >= BATCHES_IN_FLIGHT) await writeOldest();
    }
    if (batch.length) send();
    while (inFlight.length) await writeOldest();
    await this.put(unread);

    await this.writer.restamp(touched);
    for (const record of touched) this.records.set(record.path, record);
    await this.writer.removeFiles(gone);
    for (const path of gone) {
      this.changes.push({ before: this.before.get(path) });
      this.records.delete(path);
    }
  }

  async writeLinks(): Promise<void> {
    const { store, repository, report } = this.input;
    const { relink } = await import('../../languages/linker/relink.ts');
    const batches = relink({
      files: this.records,
      changes: this.changes,
      loadFacts: (files) => this.results.loadFacts(files),
      extractFacts: (fileName, text) => this.results.extractFacts(fileName, text),
      dependents: async (keys) =>
        this.before.size ? store.read(repository.id, (graph) => graph.dependents(keys)) : [],
    });
    let linked = 0;
    report('link', 0, this.changes.length);
    for await (const links of batches) {
      await this.writer.putLinks(links);
      linked += links.length;
      report('link', linked, Math.max(linked, this.changes.length));
      await this.pause();
    }
  }

  private async put(contents: FileContent[]): Promise<void> {
    await this.writer.putFiles(contents);
    for (const { record } of contents) {
      this.changes.push({ before: this.before.get(record.path), after: record });
      this.records.set(record.path, record);
    }
    await this.pause();
  }

  /** Lets messages to the parsers, timers and other requests through. */
  private async pause(): Promise<void> {
    await setImmediate();
    this.input.signal.throwIfAborted();
  }
}
