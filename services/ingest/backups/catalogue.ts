import { existsSync } from 'node:fs';
import { joinedLineage, type Lineage } from '../../../contracts/lineage.ts';
import type { Store } from '../../../contracts/store.ts';
import { identitiesAt, lineageOfFolder, lineageOfRemote } from '../lineage.ts';
import type { ListedRepository } from './lines.ts';

export interface Catalogue {
  repositories: ListedRepository[];
  /** By identity, also of repositories that were removed. */
  lineages: Map<string, Lineage>;
}

/** The repositories of a store with all that they can be recognised by today. It writes nothing. */
export async function catalogueOf(store: Store): Promise<Catalogue> {
  const lineages = new Map((await store.records.list('lineage')).map((lineage) => [lineage.identity, lineage]));
  const repositories: ListedRepository[] = [];
  for (const repository of await store.repositories()) {
    const { id, name, identity, isRemote, root } = repository;
    const seen = isRemote ? lineageOfRemote(repository) : existsSync(root) && (await lineageOfFolder(store, root));
    // The folder may hold another repository by now.
    const own = seen && seen.identity === identity ? seen : undefined;
    const held = lineages.get(identity);
    if (own) lineages.set(identity, held ? joinedLineage(held, own) : own);
    // A platform on the same machine may index the folder itself.
    const origins = [...((own ?? held)?.origins ?? []), ...(isRemote ? [] : identitiesAt(root))];
    repositories.push({ id, name, identity, isRemote, origins });
  }
  return { repositories, lineages };
}
