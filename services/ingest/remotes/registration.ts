import { join } from 'node:path';
import { type Address, isBranchName, parseAddress, placeOf } from '../../../contracts/address.ts';
import { removeMirror } from '../../../adapters/git/mirror.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Lineage } from '../../../contracts/lineage.ts';
import { type Remote, remoteIdOf } from '../../../contracts/remotes.ts';
import type { Repository } from '../../../contracts/repository.ts';
import { awaitedNames, carryAccess } from '../former-names.ts';
import { identityOfRemote, keepLineage, lineageOfRemote } from '../lineage.ts';
import type { RemoteContext } from './context.ts';
import { archive, withRequest } from './jobs.ts';

const LONGEST_NAME = 150;
const NAME = /^(?!.*(?:\/\/|\.\.))\w(?:[\w.@/-]*[\w-])?$/;
export const NAME_RULE = `A name has up to ${LONGEST_NAME} letters, digits and . _ - @ /, and starts and ends with a letter or digit`;

export interface Wish {
  url: string;
  branch?: string;
  name?: string;
}

/** Registers remotes. It reads the catalogue once, however many there are. */
export class Registrar {
  static async open(context: RemoteContext): Promise<Registrar> {
    const [remotes, repositories, lineages] = await Promise.all([
      context.store.records.list('remote'),
      context.store.repositories(),
      context.store.records.list('lineage'),
    ]);
    const folderNames = repositories
      .filter(({ isRemote, imported }) => !isRemote || imported)
      .map(({ name }) => remoteIdOf(name));
    const known = new Map(remotes.map((remote) => [sourceOf(remote), remote]));
    return new Registrar(context, known, new Set(folderNames), lineages);
  }

  private constructor(
    private readonly context: RemoteContext,
    private readonly known: Map<string, Remote>,
    /** The ids that the names of local folders and imported graphs stand in the way of. */
    private readonly reserved: Set<string>,
    private readonly lineages: readonly Lineage[],
  ) {}

  /** A new remote has its first job. */
  async register({ url, branch, name }: Wish): Promise<{ remote: Remote; isNew: boolean }> {
    const { store, access } = this.context;
    const { address } = access.endpointOf(url);
    if (!address.parts.length) throw new CodeatlasError('invalid_input', `${address.url} names no repository`);
    if (branch !== undefined && !isBranchName(branch))
      throw new CodeatlasError('invalid_input', 'The branch is not a name that git allows');
    if (name !== undefined && !isName(name)) throw new CodeatlasError('invalid_input', NAME_RULE);
    const identity = identityOfRemote(address);
    const remoteNamed = (name: string): Remote => ({
      repository: { id: remoteIdOf(name), name, root: address.url, identity, isRemote: true },
      branch,
      jobs: [],
    });
    const source = sourceOf(remoteNamed(''));
    const twin = this.known.get(source);
    if (twin && name !== undefined && remoteIdOf(name) !== twin.repository.id) {
      throw new CodeatlasError('invalid_input', `${address.url} is already registered as ${twin.repository.name}`);
    }
    if (twin) return { remote: twin, isNew: false };

    for (const candidate of name === undefined ? namesFor(address, branch) : [name]) {
      const wanted = withRequest(remoteNamed(candidate), { reason: 'add', queue: 'index.backfill' });
      const { id } = wanted.repository;
      if (this.reserved.has(id)) continue;
      const formerNames = awaitedNames(this.lineages, wanted.repository);
      // The holder of a name that is taken must not get another's rules.
      if (formerNames.length > 0 && !(await store.records.get('remote', id)))
        await carryAccess(store.records, formerNames, candidate);
      const remote = await store.records.update('remote', id, (current) => current ?? wanted);
      if (sourceOf(remote) !== source) continue;
      this.known.set(source, remote);
      await store.saveRepository(remote.repository);
      return { remote, isNew: remote.jobs[0]?.id === wanted.jobs[0]!.id };
    }
    throw new CodeatlasError(
      'invalid_input',
      name === undefined ? `${address.url} needs a name of its own` : `Another repository is already named ${name}`,
    );
  }
}

/** The record goes first, which stops a running job. Removing the graph then waits for that job's lease. */
export async function unregister({ store, options }: RemoteContext, { id }: Repository): Promise<void> {
  const remote = await store.records.get('remote', id);
  if (remote) await keepLineage(store, lineageOfRemote(remote.repository));
  for (const job of remote?.jobs ?? [])
    await archive(store, job, { state: 'cancelled', error: 'its repository was removed' });
  await store.records.update('remote', id, () => undefined);
  await store.removeRepository(id);
  await removeMirror(join(options.mirrors, id));
}

/** Equal for the same branch at the same address. */
export function sourceOf({ repository, branch = '' }: Remote): string {
  const address = parseAddress(repository.root);
  // Two servers on one host differ only by port. An ssh port says nothing about the web server beside it.
  return `${placeOf(address)} ${address.scheme === 'ssh' ? '' : address.port} ${branch}`;
}

/** From the shortest to the most particular. */
function namesFor({ hostname, parts }: Address, branch: string | undefined): string[] {
  const paths = [parts.slice(-1), parts, [hostname, ...parts]].map((path) => path.join('/'));
  const names = branch === undefined ? paths : [paths[0]!, ...paths.map((path) => `${path}@${branch}`)];
  return names.map((name) => name.replace(/%20|[^\w.@/-]/g, '-')).filter(isName);
}

export function isName(name: string): boolean {
  return name.length <= LONGEST_NAME && NAME.test(name);
}
