/** A repository as a record remembers it. A working tree is known by its identity, and a remote by its id. */
export interface RepositoryMark {
  id: string;
  identity: string;
  /** As it was then. */
  name: string;
}

/** All that a model was shown. It may repeat any of it, so its text shows only to a caller who sees it all. */
export interface Origin {
  repositories: (RepositoryMark & {
    paths: string[];
    /** Some of it was put together from files that are not listed, by callers whose sights have these hashes. */
    sights?: string[];
  })[];
  /** Some of it was sent from this caller's own disk. It is empty for the installation's owner. */
  sender?: string;
  /** The `place` of each plan that was sent. */
  sentPlans?: string[];
}

/** A node that a model's text rests on. */
export interface StoredCitation {
  repository: RepositoryMark;
  id: string;
  /** The line that was shown, when it is not the node's first. */
  line?: number;
}
