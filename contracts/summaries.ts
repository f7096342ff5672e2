declare module './records.ts' {
  interface RecordKinds {
    /** By the repository's identity. Without it, nothing was ever summarized. Readers watch it for change. */
    summary_revision: { revision: number };
    /** By the identity, the file's hash and its path, which are all that the prompt is made from. */
    file_summary: FileSummaryRecord;
    /** By the identity. Newest first, with a few earlier versions of each, which a revert makes current again. */
    group_summaries: { groups: GroupSummaryRecord[] };
  }
}

export const SUMMARIES_TASK = 'summaries';

/** What a model wrote about a file, a symbol, a feature, a component or a system. */
export interface Summary extends Partial<Explanation> {
  /** One line of one to three sentences. */
  text: string;
  model: string;
  /** The files that it came from. */
  paths: readonly string[];
  /** A model's name for a group whose own name is derived. */
  name?: string;
  /** Features that a model saw among a group's files, and that nobody declared. */
  discovered?: DiscoveredFeature[];
}

/** Only features have one. */
export interface Explanation {
  inputs: string[];
  outputs: string[];
  /** What somebody could try, to confirm that the feature works. */
  checks: string[];
}

export interface DiscoveredFeature {
  name: string;
  text: string;
  paths: string[];
}

export interface FileSummaryRecord {
  text: string;
  /** By qualified name. A list, because a symbol may be called `__proto__`. */
  symbols: [name: string, text: string][];
  model: string;
  /** ISO 8601. */
  at: string;
}

export interface GroupSummaryRecord extends Summary {
  id: string;
  /** Of the files in `paths`, as they were. */
  stamp: string;
}
