import type { Lineage } from '../../../contracts/lineage.ts';
import type { Origin, RepositoryMark } from '../../../contracts/origins.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { digestOf } from '../../../graph/organisation/origins.ts';
import type { Catalogue } from './catalogue.ts';
import { refusal } from './file.ts';
import type { ListedRepository } from './lines.ts';

/** Which repository here stands for each of a backup. A checkout and its remote have different identities and ids. */
export class Moves {
  readonly moved: { from: string; to: string }[] = [];
  /** The names of those that nothing here stands for, by identity. */
  readonly waiting = new Map<string, string>();
  /** By the name of each repository here, those that the backup has for it. */
  readonly formerNames = new Map<string, string[]>();
  /** The checkouts and branches that have none of their own here. */
  readonly absent: ListedRepository[] = [];
  /** By the identity in the backup: the checkouts or branches here. */
  private readonly targets = new Map<string, ListedRepository[]>();
  private readonly ids = new Map<string, string>();

  /** Each of `wishes` is `OLD=NEW`. */
  constructor(
    private readonly there: Catalogue,
    here: Catalogue,
    wishes: readonly string[],
  ) {
    const checkoutsHere = groupBy(here.repositories, ({ identity }) => identity);
    const checkoutsThere = groupBy(there.repositories, ({ identity }) => identity);
    const wished = new Map(wishes.map((wish) => pairOf(wish, there, here)));
    for (const identity of distinct([...checkoutsThere.keys(), ...there.lineages.keys()])) {
      const own = checkoutsThere.get(identity) ?? [];
      const name = own[0]?.name ?? there.lineages.get(identity)!.name;
      const source = { identity, name, own, lineage: there.lineages.get(identity) };
      const target = wished.get(identity) ?? (checkoutsHere.has(identity) ? identity : recognised(source, here));
      const targets = checkoutsHere.get(target ?? '');
      if (!targets) {
        this.waiting.set(identity, name);
        this.absent.push(...own);
        continue;
      }
      this.targets.set(identity, targets.sort(byLikenessTo(name)));
      if (target !== identity) this.moved.push({ from: name, to: targets[0]!.name });
      this.pair(own, targets);
      this.noteNames(source, targets);
    }
    // An id follows from a name or a folder, which another repository may have here.
    const taken = new Set(here.repositories.map(({ id }) => id));
    for (const { id } of there.repositories) if (!this.ids.has(id) && taken.has(id)) this.ids.set(id, `former-${id}`);
  }

  identity(identity: string): string {
    return this.targets.get(identity)?.[0]!.identity ?? identity;
  }

  id(id: string): string {
    return this.ids.get(id) ?? id;
  }

  /** Of what is kept by a checkout's identity, but by a remote's id. */
  key(key: string): string {
    const remote = this.there.repositories.find(({ id }) => id === key);
    const target = this.standIn(remote ?? { id: key, identity: key });
    return target ? keyOf(target) : this.id(key);
  }

  mark<Mark extends RepositoryMark>(mark: Mark): Mark {
    const target = this.standIn(mark);
    if (!target) return { ...mark, id: this.id(mark.id) };
    const isSame = target.id === mark.id && target.identity === mark.identity;
    return isSame ? mark : { ...mark, id: target.id, identity: target.identity, name: target.name };
  }

  /** A scope is a hash, so it moves only if it is that of the origin's repositories, seen whole. */
  scope(scope: string, { repositories }: Origin): string {
    const remotes = new Set(this.there.repositories.filter(({ isRemote }) => isRemote).map(({ id }) => id));
    const keys = repositories.map(({ id, identity }) => (remotes.has(id) ? id : identity));
    const scopeOf = (all: string[]): string => digestOf(all.map((key) => `${key} `).sort());
    return scope === scopeOf(keys) ? scopeOf(keys.map((key) => this.key(key))) : scope;
  }

  private standIn({ id, identity }: Pick<RepositoryMark, 'id' | 'identity'>): ListedRepository | undefined {
    const targets = this.targets.get(identity);
    return targets?.find((target) => target.id === this.id(id)) ?? targets?.[0];
  }

  private noteNames({ own, lineage }: Source, targets: readonly ListedRepository[]): void {
    this.absent.push(...own.filter(({ id }) => !this.ids.has(id)));
    for (const target of targets) {
      const standing = own.filter((each) => this.standIn(each) === target);
      // The backup may be of a store that was still waiting for it.
      const names =
        own.length > 0 ? (standing.length > 0 ? standing : own).map(({ name }) => name) : lineage?.awaited?.names;
      this.formerNames.set(target.name, [...(this.formerNames.get(target.name) ?? []), ...(names ?? [])]);
    }
  }

  /** One to one, since the goal that was declared in one worktree must not judge the work in another. */
  private pair(sources: readonly ListedRepository[], targets: readonly ListedRepository[]): void {
    const free = new Set(targets);
    const rules: ((source: ListedRepository, target: ListedRepository) => boolean)[] = [
      (source, target) => source.id === target.id,
      (source, target) => source.name === target.name,
      () => free.size === targets.length,
    ];
    for (const isPair of rules) {
      for (const source of sources.filter(({ id }) => !this.ids.has(id))) {
        const target = [...free].find((each) => isPair(source, each));
        if (target && free.delete(target)) this.ids.set(source.id, target.id);
      }
    }
  }
}

interface Source {
  identity: string;
  name: string;
  own: ListedRepository[];
  lineage: Lineage | undefined;
}

/** By a first commit, or else by a URL. A name proves nothing. */
function recognised({ name, own, lineage }: Source, { repositories, lineages }: Catalogue): string | undefined {
  const origins = [...own.flatMap((each) => each.origins), ...(lineage?.origins ?? [])];
  const byCommit = repositories.filter(({ identity }) =>
    lineages.get(identity)?.commits.some((commit) => lineage?.commits.includes(commit)),
  );
  const byOrigin = repositories.filter((each) => each.origins.some((origin) => origins.includes(origin)));
  const candidates = byCommit.length > 0 ? byCommit : byOrigin;
  if (distinct(candidates.map(({ identity }) => identity)).length <= 1) return candidates[0]?.identity;
  const names = candidates.map((each) => each.name);
  throw refusal(`its ${name} may be ${names.join(' or ')}. Choose one, as with --map ${name}=${names[0]}`);
}

/** The identities on both sides. */
function pairOf(wish: string, there: Catalogue, here: Catalogue): [string, string] {
  const [, from, to] = /^(.+?)=(.+)$/.exec(wish) ?? [];
  if (!from) throw refusal(`${JSON.stringify(wish)} does not have the form OLD=NEW`);
  const target = here.repositories.find(({ name }) => name === to);
  if (!target) throw refusal(`no repository here is named ${JSON.stringify(to)}`);
  const all = [...there.repositories, ...there.lineages.values()];
  const named = distinct(
    all.filter(({ name, identity }) => name === from || identity === from).map(({ identity }) => identity),
  );
  // A folder that was indexed anew has the name of the one whose records are wanted.
  const sources = named.length > 1 ? named.filter((identity) => identity !== target.identity) : named;
  if (sources.length === 1) return [sources[0]!, target.identity];
  if (sources.length > 1) throw refusal(`several of its repositories are named ${from}. Use ${sources.join(' or ')}`);
  const names = distinct(all.map(({ name }) => name)).sort();
  throw refusal(`it has no repository named ${JSON.stringify(from)}, only ${names.join(', ') || 'none'}`);
}

function byLikenessTo(name: string): (a: ListedRepository, b: ListedRepository) => number {
  return (a, b) =>
    Number(b.name === name) - Number(a.name === name) || a.name.length - b.name.length || compareText(a.name, b.name);
}

function keyOf({ id, identity, isRemote }: ListedRepository): string {
  return isRemote ? id : identity;
}
