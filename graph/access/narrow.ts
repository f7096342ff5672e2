import type { Access } from '../../contracts/access.ts';
import type { Bus, Requests } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { needsCode } from '../../contracts/imported.ts';
import { type Repository, unknownRepository, unnamedRepository } from '../../contracts/repository.ts';
import type { Call, Located } from '../answers/call.ts';
import { locateCopy, locateRemote, repositoryAround, requireLevel } from '../answers/locate.ts';
import { type Sight, sightWithin } from '../answers/sight.ts';
import { narrowedDiff } from './diff.ts';
import { WITHHELD_CAUSE } from './records.ts';
import { sightsOf } from './sights.ts';
import { narrowedStore } from './store.ts';

/** The parts of a call that reach repositories, as a caller with this access has them. */
export function narrow(
  { bus, store: whole, session, operation }: Call,
  access: Access,
): Pick<Call, 'bus' | 'store' | 'sightOf' | 'locate'> {
  const sights = sightsOf(access);
  const store = narrowedStore(whole, bus, sights);

  function sightOf(repository: Repository): Sight {
    const sight = sights(repository.name);
    if (!sight) throw new Error('A handler holds a repository that its store did not give.');
    return sightWithin(sight, repository);
  }

  /** Ingest knows every repository and registers folders, so it is asked only once the repository is settled. */
  async function find(repo: string | undefined): Promise<Located> {
    const remote = await locateRemote(store, repo);
    if (remote) return remote;
    const repository = meant(await store.repositories(), repo, session.folder);
    if (repository.isRemote) return locateCopy(store, repository);

    const { patienceMilliseconds } = session;
    const refreshing = bus.request('ingest.refresh', { repo: repository.id, session: { patienceMilliseconds } });
    if (!sightOf(repository).key) return refreshing;
    const { freshness, matchedAt } = await refreshing.catch((error: unknown) => {
      const code = error instanceof CodeatlasError ? error.code : 'unavailable';
      throw new CodeatlasError(code, `${repository.name} has no graph yet: ${WITHHELD_CAUSE}`, { cause: error });
    });
    const reason = `its update is pending or has failed; ${WITHHELD_CAUSE}`;
    return { repository, freshness: freshness.fresh ? freshness : { fresh: false, reason }, matchedAt };
  }

  async function diff(message: Requests['ingest.diff']['message']): Promise<string> {
    const sight = sightOf(message.repository);
    if (sight.level !== 'code') throw needsCode('Comparing revisions', message.repository);
    return narrowedDiff(await bus.request('ingest.diff', message), sight);
  }

  const request: Bus['request'] = (subject, message) =>
    subject === 'ingest.diff' ? (diff(message as never) as never) : bus.request(subject, message);

  return {
    store,
    sightOf,
    bus: Object.create(bus, { request: { value: request } }),
    locate: async (repo) => requireLevel({ operation, sightOf }, await find(repo)),
  };
}

/** By name, or by a folder in it. It never looks at the disk, which would tell what else is there. */
function meant(known: Repository[], repo: string | undefined, folder: string | undefined): Repository {
  if (repo === undefined) {
    const repository = repositoryAround(known, folder) ?? (known.length === 1 && known[0]);
    if (!repository) throw unnamedRepository(known);
    return repository;
  }
  const isAbsolute = /^([a-z]:)?[\\/]/i.test(repo);
  const path = isAbsolute ? repo : folder && /[\\/]|^\.+$/.test(repo) && `${folder}/${repo}`;
  const repository =
    known.find(({ name, id }) => name === repo || id === repo) ?? (path && repositoryAround(known, path));
  if (!repository) throw unknownRepository(known, repo);
  return repository;
}
