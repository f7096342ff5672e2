import {
  type Asset,
  type AssetContent,
  type AssetDraft,
  type AssetReference,
  type AssetScope,
  type AssetSwitch,
  type AssetUse,
  type AssetVersion,
  pinOf,
} from '../../contracts/library.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Call } from '../answers/call.ts';
import { BUILT_IN } from './built-in.ts';
import { hashOf } from './content.ts';

/** A scope that has records, and the start of their ids. */
export interface Shelf {
  scope: Exclude<AssetScope, 'built-in'>;
  key: string;
}

export interface Published extends AssetVersion {
  id: string;
  scope: AssetScope;
}

export interface StoredDraft extends AssetDraft {
  id: string;
  scope: Shelf['scope'];
}

/** Why a reference names no single published version. */
export interface Unresolved {
  problem: 'unknown' | 'unpublished' | 'ambiguous' | 'disabled';
  message: string;
}

/** The records of the Library as one caller sees them, for one repository or for none. Dropped files are not in it. */
export class Library {
  private constructor(
    private readonly call: Call,
    readonly shelves: Shelf[],
    /** By rising scope, and within one the oldest first. */
    readonly versions: Published[],
    readonly drafts: StoredDraft[],
    /** The project's come last, and win. */
    readonly switches: (AssetSwitch & { scope: Shelf['scope'] })[],
    /** Ids whose latest version in the project is hidden from this caller. No answer may list them. */
    readonly hidden: ReadonlySet<string>,
  ) {}

  static async of(call: Call, repository: Repository | undefined): Promise<Library> {
    const { records } = call.store;
    const { access, actor } = call.session;
    const sight = repository && call.sightOf(repository);
    const shelves: Shelf[] = [{ scope: 'shared', key: 'shared' }];
    if (repository && sight?.level === 'code') shelves.push({ scope: 'project', key: repository.identity });
    const keys = shelves.map(({ key }) => key);
    const [switches, ...assets] = await Promise.all([
      records.getMany('asset_switches', keys),
      ...keys.map((key) => records.list('asset', `${key}/`)),
    ]);
    const isSeen = ({ paths }: AssetDraft): boolean => paths.every((path) => sight!.sees(path));
    const seen = <Each extends AssetDraft>(pick: (asset: Asset) => Each[]): (Each & StoredDraft)[] =>
      shelves.flatMap(({ scope }, index) =>
        assets[index]!.flatMap((asset) => pick(asset).map((each) => ({ ...each, id: asset.id, scope }))).filter(
          (each) => scope === 'shared' || isSeen(each),
        ),
      );
    return new Library(
      call,
      shelves,
      [...BUILT_IN.map((each) => ({ ...each, scope: 'built-in' as const })), ...seen(({ versions }) => versions)],
      // A shared draft may quote any repository, and nobody has read it yet.
      seen(({ drafts }) => drafts).filter(
        ({ scope, author }) => scope === 'project' || !access || author?.name === actor?.name,
      ),
      shelves.flatMap(({ scope, key }) => (switches.get(key)?.switches ?? []).map((each) => ({ ...each, scope }))),
      new Set(assets[1]?.filter(({ versions }) => !versions.slice(-1).every(isSeen)).map(({ id }) => id)),
    );
  }

  /** The latest version in the highest scope that has one. A draft shadows nothing. */
  current(id: string): Published | undefined {
    return this.versions.findLast((each) => each.id === id);
  }

  useOf(id: string): AssetUse {
    return this.switches.findLast((each) => each.id === id)?.use ?? 'on_request';
  }

  /** Only a reference with a hash reaches a disabled asset. */
  resolve(reference: AssetReference, among = this.versions): Published | Unresolved {
    const found = this.find(reference, among);
    if ('problem' in found || reference.hash || this.useOf(found.id) !== 'disabled') return found;
    return { problem: 'disabled', message: `${found.id} is disabled.` };
  }

  find({ id, version, hash = '' }: AssetReference, among = this.versions): Published | Unresolved {
    const named = among.filter((each) => each.id === id);
    if (named.length === 0) {
      return this.drafts.some((each) => each.id === id)
        ? { problem: 'unpublished', message: `${id} is a draft, which a person has yet to publish.` }
        : { problem: 'unknown', message: `No published asset has the id ${id}.` };
    }
    if (version === undefined) return named.at(-1)!;
    const matches = named.filter((each) => each.version === version && each.hash.startsWith(hash));
    const listed = (versions: Published[]): string =>
      versions
        .slice(-5)
        .map((each) => `${pinOf(each)} (${each.scope})`)
        .join(', ');
    if (matches.length === 0) {
      const wanted = `version ${version}${hash && ` with the hash ${hash}`}`;
      return { problem: 'unknown', message: `${id} has no ${wanted}. Its latest are ${listed(named)}.` };
    }
    if (matches.some((each) => each.hash !== matches[0]!.hash))
      return { problem: 'ambiguous', message: `${id}@${version} is in several scopes. Name one: ${listed(matches)}.` };
    // The lowest, so that what is published later cannot change what a pin means.
    return matches[0]!;
  }

  /** The content of each, hashed again. One that is gone or no longer has its hash is left out. */
  async contentsOf<Each extends Published | StoredDraft>(wanted: readonly Each[]): Promise<Map<Each, AssetContent>> {
    const ids = wanted.filter(({ scope }) => scope !== 'built-in').map((each) => this.contentIdOf(each));
    const stored = ids.length > 0 ? await this.call.store.records.getMany('asset_content', ids) : undefined;
    return new Map(
      wanted.flatMap((each) => {
        const content =
          each.scope === 'built-in'
            ? BUILT_IN.find(({ hash }) => hash === each.hash)?.content
            : stored?.get(this.contentIdOf(each));
        return content && hashOf(content) === each.hash ? [[each, content]] : [];
      }),
    );
  }

  contentIdOf(asset: Pick<Published, 'id' | 'scope' | 'hash'> & { version?: number }): string {
    return `${this.recordIdOf(asset)}/${asset.hash}${asset.version === undefined ? '/draft' : ''}`;
  }

  recordIdOf({ id, scope }: Pick<Published, 'id' | 'scope'>): string {
    return `${this.shelves.find((shelf) => shelf.scope === scope)!.key}/${id}`;
  }
}
