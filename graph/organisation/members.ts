import { messageOf } from '../../contracts/errors.ts';
import { freshnessOfCopy, originOf } from '../../contracts/imported.ts';
import type { Header } from '../../contracts/operations/answer.ts';
import type { Freshness, Generation, Repository } from '../../contracts/repository.ts';
import { generationOf, ifIndexed } from '../../contracts/store.ts';
import type { Call, Located } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import { repositoryAround } from '../answers/locate.ts';
import { compareText, groupBy } from '../collections.ts';
import { requireProject } from './projects.ts';

/** Looking for edits costs a scan of each working tree, so one step looks at no more than these. */
const MOST_CHECKED = 12;
const PATIENCE_MILLISECONDS = 5000;
const UNCHECKED: Freshness = { fresh: false, reason: 'not checked for edits since it was last indexed' };
/** For each repository and computation. */
const MOST_SIGHTS_KEPT = 8;

/** An indexed repository that the caller sees. */
export interface Member extends Located {
  generation: Generation;
}

export interface Organisation {
  project?: string;
  /** By name, with one checkout of each repository. */
  members: Member[];
  /** The indexed repositories outside the project. They are never brought up to date. */
  outsiders: Member[];
  notIndexed: Repository[];
  otherCheckouts: Repository[];
}

export interface Selection {
  project?: string;
  /** The repository that the call is about, if it is located already. It stands for its other checkouts. */
  own?: Located;
  /** For a remark in passing, which is not worth a look at any working tree. */
  asIndexed?: boolean;
}

export async function membersOf(call: Call, selection: Selection = {}): Promise<Member[]> {
  return (await organisationOf(call, selection)).members;
}

/**
 * Working trees are brought up to date when they are few. Otherwise only the caller's own is, and the rest count as not
 * fresh until `checked` has looked at them.
 */
export async function organisationOf(call: Call, { project, own, asIndexed }: Selection = {}): Promise<Organisation> {
  const { store } = call;
  const [stored, generations, remotes] = await Promise.all([
    store.repositories(),
    store.generations(),
    store.records.list('remote'),
  ]);
  const ownId = (own?.repository ?? repositoryAround(stored, call.session.folder))?.id;
  // A platform answers for the others, whichever of them are also indexed here.
  const known = call.session.platform ? stored.filter(({ id }) => id === ownId) : stored;
  const seen = project === undefined ? undefined : await requireProject(store, known, project);
  const chosen = new Set(seen?.repositories ?? known);
  const byName = known.toSorted((a, b) => compareText(a.name, b.name));
  const rank = (repository: Repository): number =>
    (chosen.has(repository) ? 0 : 32) +
    (generations.has(repository.id) ? 0 : 16) +
    (repository.id === ownId ? 0 : 8) +
    (repository.imported ? 4 : 0) +
    (seen?.project.members.some(({ id }) => id === repository.id) ? 0 : 2) +
    (/^(main|master)$/.test(generations.get(repository.id)?.branch ?? '') ? 0 : 1);
  const standing = new Set(
    [...groupBy(byName, originOf).values()].map((all) => all.sort((a, b) => rank(a) - rank(b))[0]!),
  );

  const remoteById = new Map(remotes.map((remote) => [remote.repository.id, remote]));
  const indexed = byName.flatMap((repository): Member[] => {
    const { id, isRemote } = repository;
    const generation = generations.get(id);
    if (!generation || !standing.has(repository)) return [];
    if (id === own?.repository.id) return [{ repository, generation, freshness: own.freshness }];
    const freshness = isRemote ? freshnessOfCopy(repository, remoteById.get(id)) : UNCHECKED;
    return [{ repository, generation, freshness }];
  });
  const members = indexed.filter(({ repository }) => chosen.has(repository));
  const areFew = members.filter(({ freshness }) => freshness === UNCHECKED).length <= MOST_CHECKED;
  return {
    project: seen?.project.name,
    members: asIndexed ? members : await checked(call, members, ({ repository }) => areFew || repository.id === ownId),
    outsiders: indexed.filter(({ repository }) => !chosen.has(repository)),
    notIndexed: byName.filter((each) => chosen.has(each) && standing.has(each) && !generations.has(each.id)),
    otherCheckouts: byName.filter((each) => chosen.has(each) && !standing.has(each)),
  };
}

/** The same members, after the first few unchecked working trees that matter were brought up to date. */
export async function checked(
  call: Call,
  members: readonly Member[],
  matters: (member: Member) => boolean,
): Promise<Member[]> {
  const due = members.filter((member) => member.freshness === UNCHECKED && matters(member)).slice(0, MOST_CHECKED);
  return Promise.all(members.map((member) => (due.includes(member) ? refreshed(call, member) : member)));
}

/** What `find` gives once the working trees that it draws on are up to date, as far as `checked` goes. */
export async function onceChecked<Result>(
  call: Call,
  first: Organisation,
  find: (organisation: Organisation) => Promise<Result>,
  drawsOn: (result: Result) => Iterable<string>,
  /** The result itself says how fresh the members are. */
  tellsFreshness = false,
): Promise<{ organisation: Organisation; result: Result }> {
  const result = await find(first);
  const names = new Set(drawsOn(result));
  const members = await checked(call, first.members, ({ repository }) => names.has(repository.name));
  const organisation = { ...first, members };
  const isSame = members.every(
    (member, at) =>
      member === first.members[at] ||
      (!tellsFreshness && member.generation.indexedAt === first.members[at]!.generation.indexedAt),
  );
  return { organisation, result: isSame ? result : await find(organisation) };
}

export function headerOf({ repository, generation: { revision, branch }, freshness }: Member): Header {
  const state = freshness.fresh ? { fresh: true } : { fresh: false, stale_reason: freshness.reason };
  return { name: repository.name, revision, branch, ...state };
}

export interface MemberResult<Result> {
  member: Member;
  header: Header;
  result: Result;
}

/**
 * What `compute` gives for each member, in their order. It is kept by generation and sight, so a warm call reads no
 * repository. Results are shared: nobody may change one, and it must hold on to neither the context nor the call.
 */
export function acrossRepositories<Result>(
  compute: (context: Context) => Promise<Result>,
): (call: Call, members: readonly Member[]) => Promise<MemberResult<Result>[]> {
  type Computed = { generation: Generation; result: Result } | undefined;
  const kept = new Map<string, { version: string; bySight: Map<string, Promise<Computed>> }>();

  function computed(call: Call, member: Member): Promise<Computed> {
    const { repository, generation } = member;
    const version = `${generation.number} ${generation.indexedAt} ${repository.identity} ${repository.name}`;
    if (kept.get(repository.id)?.version !== version) kept.set(repository.id, { version, bySight: new Map() });
    const { bySight } = kept.get(repository.id)!;
    const { key } = call.sightOf(repository);
    let computing = bySight.get(key);
    if (!computing) {
      computing = ifIndexed(
        call.read(member, async (context) => ({
          generation: context.graph.generation,
          result: await compute(context),
        })),
      );
      computing.then(
        (found) => found ?? bySight.delete(key),
        () => bySight.delete(key),
      );
      if (bySight.size === MOST_SIGHTS_KEPT) bySight.delete(bySight.keys().next().value!);
      bySight.set(key, computing);
    }
    return computing;
  }

  return async (call, members) => {
    const all = await inTurns(members, (member) => computed(call, member));
    return members.flatMap((listed, index) => {
      const found = all[index];
      if (!found) return [];
      const member = { ...listed, generation: found.generation };
      return [{ member, header: headerOf(member), result: found.result }];
    });
  };
}

/** Runs `work` in each member now, keeping nothing. One that was removed meanwhile is left out. */
export async function inEach<Result>(
  call: Call,
  members: readonly Member[],
  work: (context: Context, member: Member) => Promise<Result>,
): Promise<MemberResult<Result>[]> {
  const all = await inTurns(members, (member) =>
    ifIndexed(
      call.read(member, async (context) => ({
        member: { ...member, generation: context.graph.generation },
        header: context.header,
        result: await work(context, member),
      })),
    ),
  );
  return all.filter((each) => each !== undefined);
}

async function refreshed({ bus, store, session, locate }: Call, member: Member): Promise<Member> {
  const patienceMilliseconds = Math.min(session.patienceMilliseconds ?? Infinity, PATIENCE_MILLISECONDS);
  const { id } = member.repository;
  let located: Located;
  try {
    // Why an update fails may name what a narrowed caller must not see.
    located = await (session.access
      ? locate(id)
      : bus.request('ingest.refresh', { repo: id, session: { patienceMilliseconds } }));
  } catch (error) {
    return { ...member, freshness: { fresh: false, reason: messageOf(error) } };
  }
  return { ...located, generation: (await generationOf(store, id)) ?? member.generation };
}

/** A few at a time, so that hundreds of repositories do not take every connection of the store. */
async function inTurns<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  async function worker(): Promise<void> {
    for (let index = next++; index < items.length; index = next++) results[index] = await work(items[index]!);
  }
  await Promise.all(Array.from({ length: 24 }, worker));
  return results;
}
