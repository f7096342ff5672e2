import { batchesOf } from '../../contracts/batches.ts';
import type { FileRecord, Generation } from '../../contracts/repository.ts';
import type { FileContent, FileLinks, GraphWriter } from '../../contracts/store.ts';
import { addTally, type Tally } from '../storage/head.ts';
import { pack, unpack } from '../storage/packing.ts';
import { copyBuild } from './builds.ts';
import {
  type Change,
  edgeRemoval,
  fileCreation,
  fileRemoval,
  linkCreation,
  restamping,
  TIDY,
  topKey,
} from './changes.ts';
import type { Run } from './connection.ts';
import { digest, randomId } from './keys.ts';
import type { Lease } from './lease.ts';
import { matchKey } from './schema.ts';
import type { Neo4jHead } from './snapshots.ts';
import { extended, type Trail } from './trail.ts';

/** A larger update would not fit a modest server's memory as one transaction. It goes into a hidden copy instead. */
const LARGEST_UPDATE = 64 << 20;
const BATCH_SIZE = 2 << 20;
const FILES_PER_CHANGE = 200;

const TALLIES = `
  UNWIND $files AS file
  OPTIONAL ${matchKey('data', 'FileData', '$build + file')} OPTIONAL ${matchKey('links', 'Links', '$build + file')}
  UNWIND [data.tally, links.tally] AS tally WITH tally WHERE tally IS NOT NULL RETURN tally`;

const ATTACH = `
  MERGE (repo:Repo {key: $repo}) SET repo += $properties, repo.build = $build
  WITH repo
  CALL (repo) { MATCH (repo)-[edge:CONTAINS]->(top) WHERE top.build <> $build DELETE edge }
  UNWIND $tops AS key
  ${matchKey('top', 'Code', '$build + key')} WHERE NOT top:Missing AND NOT (top)<-[:CONTAINS]-()
  CREATE (repo)-[:CONTAINS]->(top)`;

const TOPS = 'MATCH (:Repo {key: $repo})-[:CONTAINS]->(top) RETURN substring(top.key, size(top.build))';

const TRAIL = 'MATCH (head:Head {key: $repo}) RETURN head.trail';

const PUBLISH = `
  MATCH (head:Head {key: $repo})
  SET head.state = $state, head.trail = $trail, head.build = $build, head.commit = $commit, head.quietAt = $commit`;

/**
 * Holds an update back and applies it in one transaction, so no transaction is open while ingest parses or links. A
 * first or oversized one is written in batches into a build that nobody reads until the commit names it.
 */
export class Neo4jWriter implements GraphWriter {
  private base: Neo4jHead | undefined;
  private hiddenBuild?: string;
  private pending: Change[] = [];
  private pendingSize = 0;
  private writing: Promise<void> = Promise.resolve();
  private readonly touched = new Set<string>();
  private readonly linked = new Set<string>();
  private readonly restamped = new Set<string>();
  private ended?: { reason: unknown };

  constructor(private readonly lease: Lease) {
    this.base = lease.state === undefined ? undefined : unpack<Neo4jHead>(lease.state);
  }

  async startAfresh(): Promise<void> {
    if (this.pending.length > 0 || this.hiddenBuild) throw new Error('startAfresh must come before any other change.');
    this.base = undefined;
  }

  removeFiles(paths: readonly string[]): Promise<void> {
    return this.add(paths, (part) => this.clearing(part, this.touched, fileRemoval));
  }

  putFiles(files: readonly FileContent[]): Promise<void> {
    return this.add(files, (part) => {
      const paths = part.map(({ record }) => record.path);
      return [...this.clearing(paths, this.touched, fileRemoval), ...fileCreation(part)];
    });
  }

  restamp(files: readonly Pick<FileRecord, 'path' | 'stamp'>[]): Promise<void> {
    for (const { path } of files) this.restamped.add(path);
    return this.add(files, restamping);
  }

  putLinks(links: readonly FileLinks[]): Promise<void> {
    return this.add(links, (part) => {
      const paths = part.map(({ path }) => path);
      return [...this.clearing(paths, this.linked, edgeRemoval), ...linkCreation(part)];
    });
  }

  async commit(generation: Generation): Promise<void> {
    await this.step(async () => {
      const { base, lease } = this;
      if (!base || this.hiddenBuild) await this.flush();
      await this.writing;
      const build = this.hiddenBuild ?? base!.build;
      // See `Snapshots`: readers must know of a commit before any of it can show.
      await lease.fenced((run) => run("MATCH (head:Head {key: $repo}) SET head.quietAt = ''"));
      await lease.fenced((run) => this.publish(run, build, generation));
    });
    await this.end();
  }

  /** Drops whatever is not committed. */
  async end(): Promise<void> {
    this.ended ??= { reason: new Error('This write has ended.') };
    await this.writing.catch(() => {});
  }

  private async publish(run: Run, build: string, generation: Generation): Promise<void> {
    const { base } = this;
    const files = Array.from(new Set([...this.touched, ...this.linked]), digest);
    const [[oldTrail], before, oldTops, , after] = await Promise.all([
      base ? run<string | null>(TRAIL) : [],
      base ? run<string>(TALLIES, { files, build: base.build }) : [],
      base && base.build !== build ? run<string>(TOPS) : [],
      apply(run, this.pending, build),
      run<string>(TALLIES, { files, build }),
    ]);
    const totals = { ...base?.totals };
    for (const tally of before) addTally(totals, unpack<Tally>(tally), -1);
    for (const tally of after) addTally(totals, unpack<Tally>(tally), 1);
    const head: Neo4jHead = { generation, totals, build, commit: randomId() };
    const written = [...new Set([...this.touched, ...this.linked, ...this.restamped])];
    const trail = base ? extended(unpack<Trail>(oldTrail ?? '[]'), base.commit, written) : [];
    const { revision = null, branch = null, indexedAt } = generation;
    const tops = [...new Set([...oldTops, ...Array.from(this.touched, topKey)])];
    await Promise.all([
      run(ATTACH, { build, tops, properties: { revision, branch, indexedAt } }),
      // Nothing may seek after this: Neo4j 2026.10 still finds a deleted node whose key the transaction had set anew.
      files.length > 0 && run(TIDY, { build }),
      run(PUBLISH, { build, commit: head.commit, state: pack(head), trail: pack(trail) }),
    ]);
  }

  /** In a build from nothing, only what this write has put there needs to be cleared. */
  private clearing(
    paths: readonly string[],
    seen: Set<string>,
    clear: (paths: readonly string[]) => Change[],
  ): Change[] {
    const present = this.base ? paths : paths.filter((path) => seen.has(path));
    for (const path of paths) seen.add(path);
    return present.length > 0 ? clear(present) : [];
  }

  private add<Item>(items: readonly Item[], changesOf: (part: readonly Item[]) => Change[]): Promise<void> {
    return this.step(async () => {
      for (const part of batchesOf(items, FILES_PER_CHANGE)) {
        for (const change of changesOf(part)) {
          this.pending.push(change);
          this.pendingSize += change.size;
        }
        if (this.pendingSize > (this.base && !this.hiddenBuild ? LARGEST_UPDATE : BATCH_SIZE)) await this.flush();
      }
    });
  }

  /** Returns once the last batch is under way, so that the server writes while the caller makes the next. */
  private async flush(): Promise<void> {
    const build = (this.hiddenBuild ??= await this.beginHiddenBuild());
    while (this.pending.length > 0) {
      let size = 0;
      const last = this.pending.findIndex((change) => (size += change.size) > 2 * BATCH_SIZE);
      const batch = this.pending.splice(0, last < 0 ? Infinity : last + 1);
      await this.writing;
      await new Promise<void>((sent) => {
        this.writing = this.lease.fenced((run) => {
          sent();
          return apply(run, batch, build);
        });
        // Its failure is met by the next step that waits for it.
        this.writing.catch(() => sent());
      });
    }
    this.pendingSize = 0;
  }

  private async beginHiddenBuild(): Promise<string> {
    const build = randomId();
    await this.lease.fenced((run) => run('CREATE (:Build {key: $build, repo: $repo})', { build }));
    if (this.base) await copyBuild(this.lease, this.base.build, build);
    return build;
  }

  /** After a failure nothing more is taken, so that half a delta is never committed. */
  private async step(work: () => Promise<void>): Promise<void> {
    if (this.ended) throw this.ended.reason;
    try {
      await work();
    } catch (reason) {
      this.ended = { reason };
      throw reason;
    }
  }
}

async function apply(run: Run, changes: readonly Change[], build: string): Promise<void> {
  await Promise.all(changes.map(({ cypher, parameters }) => run(cypher, { ...parameters, build })));
}
