declare module './records.ts' {
  interface RecordKinds {
    /** By its identity. It outlives the repository's removal, so that its records are found again. */
    lineage: Lineage;
  }
}

/** All that one repository has been recognised by. Each is a list of hashes. */
export interface Lineage {
  identity: string;
  /** The first name that it had. */
  name: string;
  /** First commits. A shallow clone, an orphan branch and a rewritten history each have another. */
  commits: string[];
  /** What a rename keeps of its `.git`. */
  clones: string[];
  /** Its URL, or that of its `origin`, as the identity that a remote with that URL has. */
  origins: string[];
  /** What a rename keeps of its folder. */
  folders: string[];
  /** A backup's grants and deny globs were restored while it was not here: its names and `origins` in that backup. */
  awaited?: { names: string[]; origins: string[] };
}

export function joinedLineage(held: Lineage, other: Lineage): Lineage {
  const both = (field: 'commits' | 'clones' | 'origins' | 'folders'): string[] => united(held[field], other[field]);
  const [own, others] = [held.awaited, other.awaited];
  return {
    ...held,
    commits: both('commits'),
    clones: both('clones'),
    origins: both('origins'),
    folders: both('folders'),
    ...(others && {
      awaited: { names: united(own?.names, others.names), origins: united(own?.origins, others.origins) },
    }),
  };
}

function united(first: readonly string[] = [], second: readonly string[]): string[] {
  return [...new Set([...first, ...second])];
}
