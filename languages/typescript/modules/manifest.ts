import type { PathConditionsMap } from 'resolve-pkg-maps';

export type Manifest = PackageManifest | ProjectManifest | WorkspaceManifest;

/** A package.json. */
export interface PackageManifest {
  kind: 'package';
  name?: string;
  isPrivate?: true;
  /** `source`, `main` and their like, best first. */
  entries: string[];
  exports?: PathConditionsMap;
  imports?: PathConditionsMap;
  /** Globs of its workspace's packages. */
  members?: string[];
  /** Dependencies that name a folder or another package instead of a version. */
  redirects: [name: string, target: string][];
}

/** A workspace that pnpm, Lerna or Rush declares. */
export interface WorkspaceManifest {
  kind: 'workspace';
  members: string[];
}

/** A tsconfig or jsconfig, as written. */
export interface ProjectManifest {
  kind: 'project';
  extends: string[];
  references: string[];
  files?: string[];
  include?: string[];
  exclude?: string[];
  baseUrl?: string;
  paths?: [pattern: string, targets: string[]][];
  rootDir?: string;
  rootDirs?: string[];
  outDir?: string;
}
