import type { Actor } from './operation.ts';
import type { Repository } from './repository.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By `projectIdOf` its name. */
    project: Project;
  }
}

/** A named group of repositories. */
export interface Project {
  name: string;
  description?: string;
  /** Any checkout with a member's identity stands for it, so a member outlives a move and a removal. */
  members: Pick<Repository, 'id' | 'name' | 'identity'>[];
  /** ISO 8601. */
  savedAt: string;
  savedBy?: Actor;
}

/** Names that differ only in case are the same. */
export function projectIdOf(name: string): string {
  return name.toLowerCase();
}
