import type { GraphEdge, GraphNode, UnresolvedSite } from '../../contracts/graph.ts';
import type { Posting } from '../../contracts/search.ts';
import { type Head, parseHead } from './schema.ts';

/** How many stored characters or bytes may be held unpacked. */
const BUDGET = 24 << 20;
/** What an entry costs beside its content, so that look-ups that find nothing count too. */
const ENTRY_COST = 100;

export interface Outline {
  nodes: GraphNode[];
  byId: Map<string, GraphNode>;
}

interface Shelves {
  outline: Outline;
  edgesFrom: Map<string, GraphEdge[]>;
  edgesTo: Map<string, GraphEdge[]>;
  unresolved: UnresolvedSite[];
  named: GraphNode[];
  unresolvedNamed: UnresolvedSite[];
  names: string[];
  source: string | undefined;
  postings: Posting[];
  entries: Uint32Array | undefined;
}

/** What has been unpacked from one commit. All reads of that commit share it. */
export class SnapshotCache {
  readonly head: Head;
  private shelves: { [Shelf in keyof Shelves]?: Map<string, Shelves[Shelf]> } = {};
  private size = 0;

  constructor(readonly state: string) {
    this.head = parseHead(state);
  }

  /** `load` gives the value and the size that it had in the database. */
  get<Shelf extends keyof Shelves>(shelf: Shelf, key: string, load: () => [Shelves[Shelf], number]): Shelves[Shelf] {
    const known = this.shelves[shelf]?.get(key);
    if (known !== undefined) return known;
    const [value, size] = load();
    if (this.size > BUDGET) {
      this.shelves = {};
      this.size = 0;
    }
    this.size += size + ENTRY_COST;
    ((this.shelves[shelf] as Map<string, Shelves[Shelf]> | undefined) ??= new Map()).set(key, value);
    return value;
  }
}
