import { existsSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { hasCommit } from '../../adapters/git/checkout.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Session } from '../../contracts/operation.ts';
import { choicesOf, type Repository, unknownRepository, unnamedRepository } from '../../contracts/repository.ts';
import type { Store } from '../../contracts/store.ts';
import { hashOf } from '../../graph/file-content.ts';
import { awaitedNames, carryAccess } from './former-names.ts';
import { claimIdentity } from './lineage.ts';
import { absolutePath, isFolder, isTooWide, realFolder, rootOf } from './roots.ts';
import { reachesFolder } from './working-tree/listing.ts';

/** The repository that a call means. Only the session's own folder is registered on the way. */
export async function findRepository(store: Store, repo: string | undefined, session: Session): Promise<Repository> {
  const known = await store.repositories();
  const named = repo === undefined ? undefined : knownRepository(known, repo, session);
  if (named) return named;
  const ownRoot = session.folder === undefined ? undefined : rootOf(realFolder(session.folder, {}), known);
  if (repo !== undefined) {
    // The session's own repository can be named before its first use.
    const isOwn = ownRoot && (repo === basename(ownRoot) || rootOfNamedFolder(known, repo, session) === ownRoot);
    if (!isOwn) throw unknownRepository(known, repo);
    return ownRepository(store, known, ownRoot);
  }
  const own = known.find(({ root }) => root === ownRoot);
  if (own) return own;
  // Some clients start their servers in `/`, which says nothing about the project.
  if (known.length === 1 && (!ownRoot || isTooWide(ownRoot))) return known[0]!;
  if (ownRoot) return ownRepository(store, known, ownRoot);
  throw unnamedRepository(known);
}

/** The repository that the session's folder lies in, and never another in its place. */
export async function sessionRepository(store: Store, folder: string): Promise<Repository> {
  const known = await store.repositories();
  return ownRepository(store, known, rootOf(realFolder(folder, {}), known));
}

/** The repository that holds a folder which somebody asked to index, and where in it that folder lies. */
export async function repositoryOfFolder(
  store: Store,
  path: string,
  session: Session,
): Promise<{ repository: Repository; subfolder: string }> {
  const known = await store.repositories();
  const folder = realFolder(path, session);
  const enclosing = rootOf(folder, known);
  const subfolder = relative(enclosing, folder).replaceAll(sep, '/');
  // A folder that the enclosing repository leaves out, such as a dependency, can only be meant by itself.
  const isPart = subfolder !== '' && (await reachesFolder(enclosing, subfolder));
  const root = isPart ? enclosing : folder;
  const repository = known.find((other) => other.root === root) ?? (await register(store, root));
  return { repository, subfolder: isPart ? subfolder : '' };
}

/** By name, by id, or by a folder in it. */
export function knownRepository(known: Repository[], repo: string, session: Session): Repository | undefined {
  const named = known.find(({ name, id }) => name === repo || id === repo);
  if (named) return named;
  // The folder of a known repository may be gone.
  const root = rootOfNamedFolder(known, repo, session) ?? absolutePath(repo, session);
  return known.find((repository) => repository.root === root);
}

/**
 * Saves and gives the repository with a new identity, when its folder now holds another one. Finding a first commit is
 * slow, so that is done only when the commit that was indexed is gone.
 */
export async function reidentified(
  store: Store,
  repository: Repository,
  indexed: string | undefined,
  current: string | undefined,
): Promise<Repository | undefined> {
  const { root } = repository;
  if (!current || current === indexed || (indexed && (await hasCommit(root, indexed)))) return undefined;
  const other = { ...repository, identity: await claimIdentity(store, root) };
  if (other.identity === repository.identity) return undefined;
  await carryAccess(store.records, awaitedNames(await store.records.list('lineage'), other), other.name);
  await store.saveRepository(other);
  return other;
}

/** Whether its id still stands for its folder. Under the writer's lock that cannot change. */
export async function isRegistered(store: Store, { id, root }: Repository): Promise<boolean> {
  return (await store.repositories()).some((known) => known.id === id && known.root === root);
}

export function foldersRefused(): CodeatlasError {
  return new CodeatlasError(
    'invalid_input',
    'This server indexes only git remotes, not folders. Use add_repo and reindex_repo',
  );
}

async function ownRepository(store: Store, known: Repository[], root: string): Promise<Repository> {
  if (!isTooWide(root) || known.some((other) => other.root === root)) return register(store, root);
  throw new CodeatlasError(
    'invalid_input',
    `${root} is not indexed unless you ask for it by its path. ${choicesOf(known)}`,
  );
}

function rootOfNamedFolder(known: Repository[], repo: string, session: Session): string | undefined {
  // A bare word is a name: a mistyped one that matches a subfolder must not pick the enclosing repository.
  const isPath = /[\\/]|^[.~]+$/.test(repo);
  if (!isFolder(repo, session)) return undefined;
  const folder = realFolder(repo, session);
  return isPath ? rootOf(folder, known) : folder;
}

async function register(store: Store, root: string): Promise<Repository> {
  let identity: string | undefined;
  for (let attempt = 1; ; attempt++) {
    const known = await store.repositories();
    const registered = known.find((other) => other.root === root);
    if (registered) return registered;
    identity ??= await claimIdentity(store, root);
    const moved = known.find((other) => other.identity === identity && !existsSync(other.root));
    const others = known.filter((other) => other !== moved);
    // The id follows from the folder, so processes that register it at the same moment agree.
    const id =
      moved?.id ??
      firstFree(
        [hashOf(root).slice(0, 16)],
        others.map((other) => other.id),
      );
    const name = basename(root) || 'root';
    const names = [name, `${basename(dirname(root))}-${name}`];
    const repository = {
      id,
      name: firstFree(
        names,
        others.map((other) => other.name),
      ),
      root,
      identity,
    };
    const formerNames = moved ? [moved.name] : awaitedNames(await store.records.list('lineage'), repository);
    await carryAccess(store.records, formerNames, repository.name);
    try {
      if (!moved) await store.saveRepository(repository);
      else if (!(await takeOver(store, moved, repository))) continue;
      return repository;
    } catch (error) {
      // Another process took the name first.
      if (!(error instanceof CodeatlasError && error.code === 'invalid_input') || attempt >= 10) throw error;
    }
  }
}

/** Several new clones may find the same folder gone. Were both to get its id, each would answer with the other's files. */
function takeOver(store: Store, moved: Repository, repository: Repository): Promise<boolean> {
  return store.write(moved.id, async () => {
    const isFree = await isRegistered(store, moved);
    if (isFree) await store.saveRepository(repository);
    return isFree;
  });
}

function firstFree(wishes: string[], taken: string[]): string {
  let choice = wishes.find((wish) => !taken.includes(wish));
  for (let number = 2; !choice || taken.includes(choice); number++) choice = `${wishes[0]}-${number}`;
  return choice;
}
