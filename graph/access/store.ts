import type { Bus } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Remote } from '../../contracts/remotes.ts';
import type { Generation, Repository } from '../../contracts/repository.ts';
import { holdsAny, ifIndexed, type Store } from '../../contracts/store.ts';
import { concealmentOf } from './concealment.ts';
import { withoutHiddenFiles } from './hiding-reader.ts';
import { withoutText } from './metadata-reader.ts';
import { narrowedRecords } from './records.ts';
import type { NarrowSight, Sights } from './sights.ts';

/** The store of one call. It lists every method by name, so that a new one cannot pass unjudged. */
export function narrowedStore(store: Store, bus: Bus, sights: Sights): Store {
  const records = narrowedRecords(store.records, sights);
  const met = new Map<string, Repository>();
  let listing: Promise<Repository[]> | undefined;

  const visible = (): Promise<Repository[]> =>
    (listing ??= store.repositories().then((all) => {
      const seen = all.filter(({ name }) => sights(name));
      for (const repository of seen) met.set(repository.id, repository);
      return seen;
    }));

  async function find(id: string): Promise<{ repository: Repository; sight: NarrowSight } | undefined> {
    if (!met.has(id)) await visible();
    const repository = met.get(id);
    return repository && { repository, sight: sights(repository.name)! };
  }

  const read: Store['read'] = async (id, work) => {
    const found = await find(id);
    if (!found) throw new CodeatlasError('not_indexed', 'This repository is not indexed yet.');
    const { repository, sight } = found;
    return store.read(id, async (whole) => {
      let graph = whole;
      if (sight.globs.length > 0) {
        const concealment = await concealmentOf({ store, bus, repository, graph }, sight);
        graph = withoutHiddenFiles(graph, concealment, generationAsSeen(graph.generation, sight));
      }
      return work(sight.level === 'metadata' ? withoutText(graph) : graph);
    });
  };

  const refuse = (): never => {
    throw new CodeatlasError('forbidden', 'This needs a token that sees all code.');
  };

  return {
    repositories: async () => [...(await visible())],
    async generations() {
      const [all, seen] = await Promise.all([store.generations(), visible()]);
      return new Map(
        seen.flatMap(({ id, name }) => (all.has(id) ? [[id, generationAsSeen(all.get(id)!, sights(name)!)]] : [])),
      );
    },
    async repositoriesWith(wanted) {
      const [ids] = await Promise.all([store.repositoriesWith(wanted), visible()]);
      const holding = await Promise.all(
        ids.map(async (id) => {
          const sight = (await find(id))?.sight;
          // Naming one for its hidden files alone would show in a count of repositories.
          return sight && (sight.globs.length === 0 || ifIndexed(read(id, (graph) => holdsAny(graph, wanted))));
        }),
      );
      return ids.filter((_, index) => holding[index]);
    },
    read,
    derived: (id) => ({
      get: async (name) => ((await find(id)) ? store.derived(id).get(name) : undefined),
      put: async (name, text) => ((await find(id)) ? store.derived(id).put(name, text) : undefined),
    }),
    parseCache(identity) {
      // Its keys are hashes of content, which the records of visible files alone give.
      const isOpen = async (): Promise<boolean> =>
        (await visible()).some((each) => each.identity === identity && sights(each.name)!.level === 'code');
      return {
        get: async (keys) => ((await isOpen()) ? store.parseCache(identity).get(keys) : new Map()),
        getFacts: async (keys) => ((await isOpen()) ? store.parseCache(identity).getFacts(keys) : new Map()),
        put: async () => {},
        prune: refuse,
      };
    },
    records: {
      ...records,
      async get(kind, id) {
        const value = await records.get(kind, id);
        // This spares a question about one remote the list of them all.
        if (value && kind === 'remote') met.set(id, (value as Remote).repository);
        return value;
      },
    },
    saveRepository: refuse,
    removeRepository: refuse,
    write: refuse,
    cypher: refuse,
    ping: () => store.ping(),
    close: refuse,
  };
}

function generationAsSeen(generation: Generation, sight: NarrowSight): Generation {
  const { changed } = generation;
  if (!changed || sight.globs.length === 0) return generation;
  return { ...generation, changed: { since: changed.since, paths: changed.paths.filter(sight.sees) } };
}
