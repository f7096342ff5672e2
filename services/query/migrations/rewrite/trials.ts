import type { FileRecord } from '../../../../contracts/repository.ts';
import type { FileLinks, ParseCache } from '../../../../contracts/store.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { batchesOf } from '../../../../graph/collections.ts';
import { bytesOf, fileContentOf, hashOf } from '../../../../graph/file-content.ts';
import { relinkOver } from '../../../../graph/overlay/links.ts';
import { ParseResults } from '../../../../graph/parse-results.ts';
import type { Occurrence } from './occurrences.ts';
import { type Use, usesIn } from './target.ts';

const FILES_IN_A_PARSE = 50;

/** An occurrence in one of the files under trial. Its id is unique among them all. */
export interface Spot extends Occurrence {
  id: number;
  path: string;
}

/** What takes the place of each of these spots. */
export type Edits = ReadonlyMap<Spot, string>;

export interface Outcome {
  links: ReadonlyMap<string, FileLinks>;
  uses: Use[];
  /** The files that were read whole before, and are not now. */
  broken: Set<string>;
}

/** Links edited versions of some files, and stores nothing. So the linker decides what a name means, in any language. */
export class Trials {
  private readonly results: ParseResults;
  private readonly versions = new Map<string, FileRecord>();

  constructor(
    private readonly context: Context,
    private readonly texts: ReadonlyMap<string, string>,
    private readonly name: string,
  ) {
    const { call, graph, repository } = context;
    const parseCache = (identity: string): ParseCache => {
      const cache = call.store.parseCache(identity);
      return {
        get: async () => new Map(),
        getFacts: (keys) => cache.getFacts(keys),
        put: async () => {},
        prune: async () => {},
      };
    };
    this.results = new ParseResults(call.bus, { parseCache, read: (_, work) => work(graph) }, repository, true);
  }

  /** No edit adds a line, so lines stay comparable. With `only`, other files are not linked. */
  async run(edits: Edits, only: readonly string[] = [...this.texts.keys()]): Promise<Outcome> {
    const { tree } = this.context;
    const edited = new Map<string, string>();
    for (const [{ path, offset }, text] of [...edits].sort(([a], [b]) => b.offset - a.offset)) {
      const whole = edited.get(path) ?? this.texts.get(path)!;
      edited.set(path, whole.slice(0, offset) + text + whole.slice(offset + this.name.length));
    }
    const records = await this.recordsOf(edited);
    const recordOf = (path: string): FileRecord => records.get(path) ?? tree.file(path)!;
    const { byPath, edges } = await relinkOver(
      { dependents: async () => [] },
      this.results,
      tree.files.map(({ path }) => recordOf(path)),
      only.map((path) => ({ before: recordOf(path), after: recordOf(path) })),
    );
    const isBroken = ({ path, status, reason }: FileRecord): boolean =>
      status !== 'indexed' && reason !== tree.file(path)!.reason;
    const broken = new Set([...records.values()].filter(isBroken).map(({ path }) => path));
    return { links: byPath, uses: usesIn(edges), broken };
  }

  private async recordsOf(edited: ReadonlyMap<string, string>): Promise<Map<string, FileRecord>> {
    const jobs = [...edited].map(([path, text]) => {
      const bytes = bytesOf(text);
      return { path, bytes, hash: hashOf(bytes), stamp: '' };
    });
    const unseen = jobs.filter(({ path, hash }) => !this.versions.has(hash + path));
    for (const batch of batchesOf(unseen, FILES_IN_A_PARSE)) {
      const parsed = await this.results.parse(batch);
      batch.forEach((job, at) =>
        this.versions.set(job.hash + job.path, fileContentOf(job, job.hash, parsed[at]!).record),
      );
    }
    return new Map(jobs.map(({ path, hash }) => [path, this.versions.get(hash + path)!]));
  }
}

export function placeOf({ path, line }: { path: string; line: number }): string {
  return `${path}:${line}`;
}
