import type { EntryKind, GroupLevel, Source } from '../../contracts/features.ts';
import { pathOfId } from '../../contracts/graph.ts';
import { distinct } from '../collections.ts';

/** A system, component or feature. */
export interface Group {
  /** `feature:checkout` for one that somebody named. A derived one's holds its folder: `feature:src/demux/`. */
  id: string;
  level: GroupLevel;
  name: string;
  /** Where the group and its members come from. */
  source: Source;
  /** It differs from `source` when a person, an agent or a model named a group that was there already. */
  nameSource: Source;
  /** `derived` text is quoted from the repository's own docs. There is none at the level `metadata`. */
  description?: { text: string; source: Source };
  /** The deepest folder that holds all of it. */
  folder: string;
  /** The id of its component or system. Systems have none. */
  parent?: string;
  /** The ids of its components or features, the largest first. Features have none. */
  children: string[];
  /** The ids of whole files, and of symbols that belong to it apart from their files. */
  members: string[];
  /** Every file that holds a member, in path order. */
  files: string[];
  lines: number;
  /** The likeliest ways in, best first. Only features have them. */
  entryPoints: EntryPoint[];
  /** What it is declared to connect to. Only features have them. */
  connects: Connection[];
  /** The anchors that declare it. */
  anchors: { path: string; line: number; notes?: string }[];
  /** Saved members that are no longer there. */
  missing: string[];
}

export interface EntryPoint {
  /** Of a file or symbol. */
  id: string;
  kind: EntryKind;
  /** The command, the route, or whatever else makes it one. */
  label?: string;
}

export interface Connection {
  /** As written. */
  name: string;
  /** The id of the feature of that name, if there is exactly one. */
  to?: string;
  source: Source;
  /** Of its anchor. */
  place?: { path: string; line: number };
}

/** The three levels above files. The product's code is in features, and each feature is in one component. */
export class Grouping {
  /** Each level has the largest first. */
  readonly systems: readonly Group[];
  readonly components: readonly Group[];
  readonly features: readonly Group[];
  readonly #byId: ReadonlyMap<string, Group>;
  readonly #byMember = new Map<string, Group[]>();

  constructor(
    groups: readonly Group[],
    /** Of what was saved, as this caller sees it. */
    readonly revision: string,
  ) {
    this.#byId = new Map(groups.map((group) => [group.id, group]));
    this.systems = groups.filter(({ level }) => level === 'system');
    this.components = groups.filter(({ level }) => level === 'component');
    this.features = groups.filter(({ level }) => level === 'feature');
    for (const feature of this.features) {
      for (const id of feature.members) this.#byMember.set(id, [...(this.#byMember.get(id) ?? []), feature]);
    }
  }

  group(id: string): Group | undefined {
    return this.#byId.get(id);
  }

  at(level: GroupLevel): readonly Group[] {
    return { system: this.systems, component: this.components, feature: this.features }[level];
  }

  /**
   * Maps up: the groups of this level that hold a file, symbol or group. The innermost claim decides, so an anchored
   * function is in its own features and not in its file's. Tests and the like are in none, unless they are claimed.
   */
  above(id: string, level: GroupLevel): Group[] {
    const own = this.#byId.get(id);
    return distinct(
      (own ? [own] : this.featuresHolding(id)).flatMap((start) => {
        let group: Group | undefined = start;
        while (group && group.level !== level) group = this.#byId.get(group.parent ?? '');
        return group ?? [];
      }),
    );
  }

  /** Maps down: the groups of this level inside a group. Further down are its `files` and `members`. */
  below(group: Group, level: GroupLevel): Group[] {
    return group.level === level ? [group] : group.children.flatMap((id) => this.below(this.#byId.get(id)!, level));
  }

  featuresHolding(id: string): readonly Group[] {
    const path = pathOfId(id);
    for (let end = id.length; end > path.length; end = id.lastIndexOf('.', end - 1)) {
      const features = this.#byMember.get(id.slice(0, end));
      if (features) return features;
    }
    return this.#byMember.get(path) ?? [];
  }
}

/** The id of a group that somebody named. Names that differ only in case or punctuation are one name. */
export function namedId(level: GroupLevel, name: string): string {
  const words = name
    .normalize('NFC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}+#]+/gu);
  return `${level}:${words?.join('-') ?? encodeURIComponent(name)}`;
}
