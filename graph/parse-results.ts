import { hash as digest } from 'node:crypto';
import { posix } from 'node:path';
import type { Bus } from '../contracts/bus.ts';
import { CodeatlasError } from '../contracts/errors.ts';
import type { ParsedFile, ParseJob, ParseResult } from '../contracts/parsing.ts';
import type { FileRecord, Repository } from '../contracts/repository.ts';
import type { ParseCache, Store } from '../contracts/store.ts';
import { INDEXER_VERSION } from '../contracts/version.ts';
import { languageOf, outlinedLanguageOf } from '../languages/registry.ts';
import { bytesOf } from './file-content.ts';

export type HashedJob = ParseJob & { hash: string };
type Content = Pick<FileRecord, 'path' | 'hash'>;

/** The parse results that one update needs, each from the cheapest place that has it. */
export class ParseResults {
  private readonly cache: ParseCache;
  /** The facts of this update's files. Their source cannot be read back from the store before the commit. */
  private readonly facts = new Map<string, Uint8Array | undefined>();

  constructor(
    private readonly bus: Bus,
    private readonly store: Pick<Store, 'parseCache' | 'read'>,
    private readonly repository: Repository,
    private readonly trustsCache: boolean,
  ) {
    this.cache = store.parseCache(repository.identity);
  }

  async parse(jobs: readonly HashedJob[]): Promise<ParseResult[]> {
    const keys = jobs.map(keyOf);
    const results = new Map<string, ParseResult>(this.trustsCache ? await this.cache.get(keys) : []);
    const missing = jobs.filter((_, index) => !results.has(keys[index]!));
    if (missing.length) {
      const replies = await this.bus.request(
        'parser.parse',
        missing.map(({ path, bytes }) => ({ path, bytes })),
      );
      // During an upgrade. Facts of another version would be misread, and then cached as this one's.
      if (replies.some((reply) => !('skipped' in reply) && reply.version !== INDEXER_VERSION)) {
        throw new CodeatlasError(
          'unavailable',
          'The parser is of another version of Codeatlas; restart whichever is older',
        );
      }
      const parsed = new Map<string, ParsedFile>();
      for (const [index, reply] of replies.entries()) {
        const key = keyOf(missing[index]!);
        results.set(key, reply);
        if (!('skipped' in reply)) parsed.set(key, reply);
      }
      await this.cache.put(parsed);
    }
    for (const [key, result] of results) {
      // A copy, because the original is a view that keeps its whole message in memory.
      this.facts.set(key, 'skipped' in result ? undefined : result.facts && new Uint8Array(result.facts));
    }
    return keys.map((key) => results.get(key)!);
  }

  /** Takes records of this update and of the generation before. */
  async loadFacts(files: readonly FileRecord[]): Promise<(Uint8Array | undefined)[]> {
    const older = files.filter(
      (file) =>
        file.status !== 'skipped' &&
        (languageOf(file.path) ?? outlinedLanguageOf(file)) &&
        !this.facts.has(keyOf(file)),
    );
    const cached = older.length ? await this.cache.getFacts(older.map(keyOf)) : undefined;
    const lost = older.filter((file) => !cached?.has(keyOf(file)));
    if (lost.length) await this.parseStoredSources(lost);
    return files.map((file) => this.facts.get(keyOf(file)) ?? cached?.get(keyOf(file)));
  }

  async extractFacts(path: string, text: string): Promise<Uint8Array> {
    const job = { path, bytes: Buffer.from(text), hash: digest('sha256', text) };
    const key = keyOf(job);
    const cached = this.trustsCache ? (await this.cache.getFacts([key])).get(key) : undefined;
    if (!cached) await this.parse([job]);
    const facts = cached ?? this.facts.get(key);
    if (!facts) throw new CodeatlasError('unavailable', `The parser could not read the built-in declarations ${path}`);
    return facts;
  }

  prune(records: Iterable<FileRecord>): Promise<void> {
    return this.cache.prune(new Set([...this.facts.keys(), ...Array.from(records, keyOf)]));
  }

  private async parseStoredSources(files: readonly FileRecord[]): Promise<void> {
    const sources = await this.store.read(this.repository.id, (graph) => graph.sources(files.map(({ path }) => path)));
    for (const { path, hash } of files) {
      await this.parse([{ path, hash, bytes: bytesOf(sources.get(path)!) }]);
    }
  }
}

/** A result depends on the bytes, on the file's name and on the code that made it. */
function keyOf({ path, hash }: Content): string {
  return `${hash} ${INDEXER_VERSION} ${posix.basename(path)}`;
}
