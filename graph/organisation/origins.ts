import { hash } from 'node:crypto';
import { OPERATOR, TERMINAL } from '../../contracts/accounts.ts';
import { pathOfId } from '../../contracts/graph.ts';
import type { Spot } from '../../contracts/operations/fusion/shapes.ts';
import type { Origin, RepositoryMark, StoredCitation } from '../../contracts/origins.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Call } from '../answers/call.ts';
import type { Sight } from '../answers/sight.ts';
import { distinct, groupBy } from '../collections.ts';
import { nodeMap } from '../nodes.ts';
import { inEach, type Member } from './members.ts';
import { standsFor } from './projects.ts';

/** The credentials of whoever runs the installation, who is also the user of the local commands. */
const OWNERS = [OPERATOR, TERMINAL];

/** Tells whether the caller sees all that a record came from. */
export async function originJudge(call: Call): Promise<(origin: Origin) => boolean> {
  // One from whom nothing is hidden also sees what came from a repository that has been removed.
  const known = call.session.access && (await call.store.repositories());
  const sees = (source: Origin['repositories'][number]): boolean =>
    known?.some((repository) => {
      const sight = standsFor(repository, source) && call.sightOf(repository);
      if (!sight || !mayReadCode(sight)) return false;
      const seesAsMuch = sight.key === '' || (source.sights ?? []).every((key) => key === digestOf(sight.key));
      return seesAsMuch && source.paths.every(sight.sees);
    }) ?? true;
  return ({ repositories, sender }) => (sender === undefined || sender === senderOf(call)) && repositories.every(sees);
}

/** A graph that was imported without source hides nothing from a caller who would be allowed the source. */
export function mayReadCode({ level, isSourceMissing }: Sight): boolean {
  return level === 'code' || Boolean(isSourceMissing);
}

/** Whose text it is, when a caller sends some from their own disk. */
export function senderOf({ session }: Call): string {
  return isOwner(session) ? '' : session.credential!.id;
}

export function isOwner({ credential }: Call['session']): boolean {
  return !credential || OWNERS.includes(credential.id);
}

export function markOf({ id, identity, name }: Repository): RepositoryMark {
  return { id, identity, name };
}

export function originOf(repository: Repository, paths: readonly string[] = []): Origin {
  return { repositories: [{ ...markOf(repository), paths: [...paths] }] };
}

/** For what may come from any file in sight. It shows to those who see the same, or everything. */
export function originWithin(repository: Repository, { key }: Sight, paths: readonly string[]): Origin {
  return { repositories: [{ ...markOf(repository), paths: [...paths], sights: [digestOf(key)] }] };
}

export function joinedOrigins(origins: readonly Origin[]): Origin {
  const byRepository = groupBy(
    origins.flatMap(({ repositories }) => repositories),
    ({ id }) => id,
  );
  const sender = origins.find((origin) => origin.sender !== undefined)?.sender;
  return {
    repositories: [...byRepository.values()].map((all) => ({
      ...all[0]!,
      paths: distinct(all.flatMap(({ paths }) => paths)).sort(),
      ...(all.some(({ sights }) => sights) && { sights: distinct(all.flatMap(({ sights = [] }) => sights)) }),
    })),
    ...(sender !== undefined && { sender, sentPlans: distinct(origins.flatMap(({ sentPlans = [] }) => sentPlans)) }),
  };
}

/** Equal for callers who see the same of the same repositories. */
export function scopeOf(call: Call, members: readonly Member[]): string {
  const seen = members.map(
    ({ repository }) => `${repository.isRemote ? repository.id : repository.identity} ${call.sightOf(repository).key}`,
  );
  return digestOf(seen.sort());
}

export function digestOf(...inputs: unknown[]): string {
  return hash('sha256', JSON.stringify(inputs)).slice(0, 32);
}

/** Where each cited node is now. One that is gone, or lies in none of these repositories, is left out. */
export async function spotsNow(
  call: Call,
  members: readonly Member[],
  citations: readonly StoredCitation[],
): Promise<Map<StoredCitation, Spot>> {
  const byMember = groupBy(citations, (cited) =>
    members.find(({ repository }) => standsFor(repository, cited.repository)),
  );
  const found = await inEach(
    call,
    members.filter((member) => byMember.has(member)),
    async ({ graph, repository }, member) => {
      const own = byMember.get(member)!;
      const nodes = await nodeMap(graph, distinct(own.map(({ id }) => id)));
      return own.flatMap((cited): [StoredCitation, Spot][] => {
        const { start, end } = nodes.get(cited.id) ?? {};
        if (start === undefined) return [];
        const line = cited.line && cited.line >= start && cited.line <= end! ? cited.line : start;
        return [[cited, { repository: repository.name, id: cited.id, path: pathOfId(cited.id), line }]];
      });
    },
  );
  return new Map(found.flatMap(({ result }) => result));
}
