import { CodeatlasError } from './errors.ts';
import { freshnessOf, type Remote } from './remotes.ts';
import type { Freshness, Repository } from './repository.ts';

const MARK = ' (imported)';

/** What is known of a graph that came from a bundle. Nothing ever updates it, except another bundle. */
export interface Imported {
  /** When its exporter indexed it, in ISO 8601. */
  indexedAt: string;
  hasSource: boolean;
  /** `originOf` the repository that it claims to be a copy of. */
  origin: string;
}

/** Equal for a repository, its other checkouts, and the graphs that were imported from their bundles. */
export function originOf({ identity, imported }: Repository): string {
  return imported?.origin ?? identity.slice(0, 12);
}

export function lacksSource({ imported }: Repository): boolean {
  return imported?.hasSource === false;
}

export function freshnessOfImport({ imported }: Repository): Extract<Freshness, { fresh: false }> | undefined {
  if (!imported) return undefined;
  const { hasSource, indexedAt } = imported;
  const bundle = hasSource ? 'a bundle' : 'a bundle without source';
  return { fresh: false, reason: `imported from ${bundle}, as indexed on ${indexedAt.slice(0, 10)}` };
}

/** Of a repository that is no working tree. An imported one has no remote. */
export function freshnessOfCopy(repository: Repository, remote: Remote | undefined): Freshness {
  return freshnessOfImport(repository) ?? freshnessOf(remote);
}

/** The refusal of what needs a repository's text, where the caller has names and places alone. */
export function needsCode(what: string, repository: Repository): CodeatlasError {
  const { name } = repository;
  return lacksSource(repository)
    ? new CodeatlasError('invalid_input', `Could not tell: ${what} needs source, and ${name} was imported without it.`)
    : new CodeatlasError('forbidden', `${what} needs the level code, and this token sees ${name} as metadata.`);
}

export function notUpdatable(name: string): CodeatlasError {
  return new CodeatlasError(
    'invalid_input',
    `${name} was imported; only \`codeatlas bundle import --replace\` renews it`,
  );
}

/** The name of a model or an author whose work came in a bundle. Nothing vouches for it, so it says so. */
export function asImportedName(name: string): string {
  return isImportedName(name) ? name : name + MARK;
}

export function isImportedName(name: string): boolean {
  return name.endsWith(MARK);
}
