import type { Repository } from './repository.ts';

declare module './bus.ts' {
  interface Requests {
    /**
     * Lockfiles and manifests, which the graph leaves out or masks: of the working tree, or of a remote's commit. They
     * are not narrowed to any caller. `files` is left out when `known` is still their digest.
     */
    'ingest.dependency_files': {
      message: { repository: Repository; revision?: string; known?: string };
      reply: { digest: string; files?: DependencyFile[] };
    };
  }
}

export type DependencyFile = { path: string; text: string } | { path: string; skipped: string };

export const AUDIT_TASK = 'dependencies';

/** As OSV names them. */
export const ECOSYSTEMS = ['npm', 'PyPI', 'Go', 'crates.io'] as const;
export type Ecosystem = (typeof ECOSYSTEMS)[number];

/** Worst first. An advisory without a rating could have any, and `info` is a notice such as "unmaintained". */
export const ADVISORY_SEVERITIES = ['critical', 'high', 'unrated', 'medium', 'low', 'info'] as const;
export type AdvisorySeverity = (typeof ADVISORY_SEVERITIES)[number];

/** These mean that the audit went wrong or is behind, so no flag lets them pass. */
export const FAULTY_GAPS = ['unreadable', 'failed_query', 'not_in_dump', 'not_audited'] as const;
/** Why something was not scanned. */
export const GAP_KINDS = [
  ...FAULTY_GAPS,
  'no_lockfile',
  'not_locked',
  'unpinned',
  'unsupported',
  'private',
  'not_from_registry',
  'unknown_version',
] as const;
export type GapKind = (typeof GAP_KINDS)[number];

/** The operator's. Neither a repository nor a caller can change them. */
export interface AuditSettings {
  /** Without it, the API is never asked. */
  url?: string;
  dump?: string;
  /** URL prefixes of registries that only mirror a public one. */
  mirrors: string[];
  /** Patterns of package names. */
  privatePackages: string[];
}
