import type { Ecosystem, GapKind } from '../../../../contracts/dependencies.ts';
import { folderOf } from '../../../../graph/tree.ts';
import type { Manifests } from './manifests.ts';

/** Throws when the file is not of its format. */
export type LockParser = (path: string, text: string, manifests: Manifests) => Lock;

/** What one lockfile says, in the terms that all formats share. */
export interface Lock {
  format: string;
  ecosystem: Ecosystem;
  /** The repository's own packages. */
  projects: Project[];
  /** By an id that means something in this file alone. Several may be the same version of one package. */
  entries: Map<string, Entry>;
  gaps?: Gap[];
  /** What its entries need and it lacks, as after a bad merge. */
  missing?: Set<string>;
  /** What the file cannot tell: which packages a project asks for itself, or which are for development. */
  isSilentOn?: 'relation' | 'development';
}

export interface Project {
  name?: string;
  /** The path of its manifest, if that was found. */
  manifest?: string;
  needs: Need[];
}

export interface Need {
  /** What the project calls it, which an alias makes differ from the package's name. */
  as: string;
  /** None for another project. */
  ids: string[];
  isDevelopment: boolean;
}

export interface Entry {
  name: string;
  /** None when it is not pinned. */
  version?: string;
  origin: Origin;
  needs: string[];
  /** Where the file says so itself. Otherwise it follows from who needs it. */
  isDevelopment?: boolean;
  line?: number;
  /** The module path that Go code imports, which a replacement makes differ from its name. */
  importedAs?: string;
  /** In the form of Subresource Integrity. */
  integrity?: string;
}

/** A registry without a URL is the ecosystem's public one. */
export interface Origin {
  kind: 'registry' | 'git' | 'url' | 'path';
  url?: string;
  /** More registries that are not public, and that it may also come from. */
  alternatives?: string[];
  /** The files name the public registry, rather than leave it to the settings of each machine. */
  isNamed?: true;
}

export interface Gap {
  kind: GapKind;
  path: string;
  line?: number;
  /** `name@version`, or the name alone. */
  package?: string;
  reason: string;
}

/** What OSV calls Go's standard library. */
export const STANDARD_LIBRARY = 'stdlib';

/** What the graph puts before the name of a package. */
export const PACKAGE_PREFIXES: Record<Ecosystem, string> = {
  npm: 'npm',
  PyPI: 'python',
  Go: 'go',
  'crates.io': 'rust',
};

const PUBLIC_REGISTRY =
  /^(?:https?:\/\/(?:registry\.(?:npmjs\.(?:org|com)|yarnpkg\.com)|pypi\.(?:python\.)?org|files\.pythonhosted\.org|index\.crates\.io)(?::443)?|https:\/\/github\.com\/rust-lang\/crates\.io-index)(?:\/|$)/i;

/** For a package that may come from any of these. */
export function registryAt(...urls: (string | undefined)[]): Origin {
  const [url, ...others] = urls.flatMap((each) => (each === undefined || PUBLIC_REGISTRY.test(each) ? [] : each));
  if (url === undefined && urls.some(Boolean)) return { kind: 'registry', isNamed: true };
  return { kind: 'registry', url, ...(others.length > 0 && { alternatives: others }) };
}

/** The folder whose code a lockfile serves. */
export function homeOf(path: string): string {
  const isRequirements = /\.(?:txt|in)$/.test(path);
  return folderOf(isRequirements ? path.replace(/(^|\/)requirements\/.*/, '$1x') : path);
}

/** The first line on which each text is captured. Libraries that parse quickly keep no positions. */
export function linesOf(text: string, pattern: RegExp): Map<string, number> {
  const lines = new Map<string, number>();
  for (const [match, line] of numbered(text, pattern)) {
    const key = match.slice(1).join(' ');
    if (!lines.has(key)) lines.set(key, line);
  }
  return lines;
}

/** The line of each table in a TOML array of this name. */
export function tableLines(text: string, name: string): number[] {
  return [...numbered(text, new RegExp(String.raw`^\[\[${name}\]\]`, 'gm'))].map(([, line]) => line);
}

function* numbered(text: string, pattern: RegExp): Generator<[RegExpExecArray, number]> {
  let [line, next] = [1, text.indexOf('\n')];
  for (const match of text.matchAll(pattern)) {
    for (; next >= 0 && next < match.index; next = text.indexOf('\n', next + 1)) line++;
    yield [match, line];
  }
}
