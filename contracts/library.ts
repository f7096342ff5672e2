import type { Provenance } from './pins.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By `shelf/id`. A shelf is `shared`, or the identity of a repository. */
    asset: Asset;
    /** By `shelf/id/hash` for a version, which is never changed or deleted, and by `shelf/id/hash/draft` for a draft. */
    asset_content: AssetContent;
    /** By shelf. */
    asset_switches: { switches: AssetSwitch[] };
  }
}

declare module './bus.ts' {
  interface Requests {
    /** The files in the user's own library folder. Only a deployment on the user's machine serves it. */
    'library.folder': { message: object; reply: LibraryFile[] };
  }
}

/** In the order in which they are composed. A profile only names others. */
export const ASSET_KINDS = ['constraint', 'preference', 'strategy', 'skill', 'profile'] as const;
export type AssetKind = (typeof ASSET_KINDS)[number];

/** Each shadows those before it. `shared` is the user's on their machine, and the organisation's on a platform. */
export const ASSET_SCOPES = ['built-in', 'shared', 'project'] as const;
export type AssetScope = (typeof ASSET_SCOPES)[number];

/** `enabled` joins every brief and intent, `on_request` those that name it, and `disabled` only those that pin its hash. */
export const ASSET_USES = ['enabled', 'on_request', 'disabled'] as const;
export type AssetUse = (typeof ASSET_USES)[number];

export const DRAFT_ORIGINS = ['written', 'proposed', 'imported', 'registered', 'file'] as const;
type DraftOrigin = (typeof DRAFT_ORIGINS)[number];

export const COMPOSE_PROBLEMS = [
  'unknown',
  'unpublished',
  'ambiguous',
  'disabled',
  'damaged',
  'missing_dependency',
  'conflict',
] as const;

export const PROJECT_FOLDER = 'skills';
/** Under `CODEATLAS_HOME`. */
export const USER_FOLDER = 'library';
export const MAX_ASSET_BYTES = 200_000;
export const MAX_COMPANION_BYTES = 600_000;
export const MAX_COMPANIONS = 200;
export const MAX_DESCRIPTION = 4000;
export const MAX_REFERENCES = 50;
/** Relative, and never out of its folder. */
export const COMPANION_PATH = /^(?!\/|(?:.*\/)?\.\.(?:\/|$))[^\p{C}\\]{1,200}$/u;

const PINNED_DIGITS = 12;
const ID = String.raw`[a-z0-9][a-z0-9._-]{0,63}`;
export const ASSET_ID = new RegExp(`^${ID}$`);
/** `id`, `id@version`, or a pin: `id@version:hash`. */
export const ASSET_REFERENCE = new RegExp(
  String.raw`^(${ID})(?:@([1-9]\d{0,8})(?::([0-9a-f]{${PINNED_DIGITS},64}))?)?$`,
);

export interface Asset {
  id: string;
  /** Oldest first. It only grows. */
  versions: AssetVersion[];
  drafts: AssetDraft[];
}

/** What its front matter says. */
export interface AssetSummary {
  kind: AssetKind;
  description: string;
  requires: string[];
  conflicts: string[];
  members: string[];
}

export interface AssetDraft extends AssetSummary {
  /** Of its content. */
  hash: string;
  /** Of its own text, without companions. */
  bytes: number;
  origin: DraftOrigin;
  author?: Provenance;
  /** The file that it was made from, with the hash that this had. */
  file?: { path: string; hash: string };
  /** A project's asset shows only to a caller who sees all of these. */
  paths: string[];
}

/** Its `members` are pins, as they were resolved when it was published. */
export interface AssetVersion extends AssetDraft {
  version: number;
  /** A built-in has none. */
  publisher?: Provenance;
}

export interface AssetContent {
  /** The whole file, front matter included, with `\n` for line ends. */
  text: string;
  /** The text files beside a `SKILL.md`, in path order. */
  companions: { path: string; text: string }[];
}

export interface AssetSwitch {
  id: string;
  use: AssetUse;
  by: Provenance;
}

/** A file of a library folder, with its text, or with why that cannot be had. */
export interface LibraryFile {
  /** Within the folder. */
  path: string;
  text?: string;
  error?: string;
}

export interface AssetReference {
  id: string;
  version?: number;
  /** The whole hash, or its start. */
  hash?: string;
}

export function referenceOf(text: string): AssetReference | undefined {
  const [, id, version, hash] = ASSET_REFERENCE.exec(text) ?? [];
  return id === undefined ? undefined : { id, version: version === undefined ? undefined : Number(version), hash };
}

/** It names the same bytes for ever. */
export function pinOf({ id, version, hash }: Required<AssetReference>): string {
  return `${id}@${version}:${shortHash(hash)}`;
}

export function shortHash(hash: string): string {
  return hash.slice(0, PINNED_DIGITS);
}
