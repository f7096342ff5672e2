import { type GraphEdge, type GraphNode, pathOfId, type UnresolvedSite } from '../../contracts/graph.ts';
import { groupBy } from '../../contracts/group-by.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { Posting, SearchFile } from '../../contracts/search.ts';
import { nameKey, UNRESOLVED_IMPORT_KEY } from './packing.ts';
import { sortedPostings, startingWith } from './postings.ts';

/** All that some files hold. */
export interface Holdings {
  records: FileRecord[];
  nodes: GraphNode[];
  edges: GraphEdge[];
  sites: UnresolvedSite[];
  /** Sorted. */
  postings: Posting[];
}

/**
 * Brings what was read of one commit up to a later one. Each item of a graph belongs to one file, so a list loses the
 * items of the files that were written meanwhile, and gains those that they hold now. No list is changed in place.
 */
export class Change {
  private readonly nodesByName: Map<string, GraphNode[]>;
  private readonly edgesByTarget: Map<string, GraphEdge[]>;
  private readonly sitesByToken: Map<string, UnresolvedSite[]>;

  constructor(
    /** Every file of which anything differs, removed ones too. */
    readonly paths: ReadonlySet<string>,
    private readonly now: Holdings,
  ) {
    this.nodesByName = groupBy(now.nodes, (node) => node.name);
    this.edgesByTarget = groupBy(now.edges, (edge) => pathOfId(edge.to));
    this.sitesByToken = groupBy(now.sites, (site) => nameKey(site.name));
    this.sitesByToken.set(
      UNRESOLVED_IMPORT_KEY,
      now.sites.filter((site) => site.kind === 'import'),
    );
  }

  records(byPath: Map<string, FileRecord>): Map<string, FileRecord> {
    const records = this.list([...byPath.values()], (record) => record.path, this.now.records);
    return new Map(records.map((record) => [record.path, record]));
  }

  marked(nodes: GraphNode[]): GraphNode[] {
    const added = this.now.nodes.filter((node) => node.marks);
    return this.list(nodes, (node) => node.path, added);
  }

  /** For a list of all edges that pass `belongs`. */
  edges(edges: GraphEdge[], belongs: (edge: GraphEdge) => boolean): GraphEdge[] {
    return this.list(edges, (edge) => pathOfId(edge.from), this.now.edges.filter(belongs));
  }

  named(nodes: GraphNode[], name: string): GraphNode[] {
    return this.list(nodes, (node) => node.path, this.nodesByName.get(name));
  }

  sitesWithToken(sites: UnresolvedSite[], token: string): UnresolvedSite[] {
    return this.list(sites, (site) => pathOfId(site.from), this.sitesByToken.get(token));
  }

  /** The edges that end in the file, package or key `target`, by the id that they end in. */
  edgesTo(byId: Map<string, GraphEdge[]>, target: string): Map<string, GraphEdge[]> {
    const added = groupBy(this.edgesByTarget.get(target) ?? [], (edge) => edge.to);
    return this.groups(byId, (edge) => pathOfId(edge.from), added);
  }

  /** They come sorted. */
  postings(postings: Posting[], prefix: string): Posting[] {
    const byToken = (all: Posting[]): Map<string, SearchFile[]> =>
      new Map(all.map(({ token, files }) => [token, files as SearchFile[]]));
    const added = byToken(startingWith(this.now.postings, prefix));
    return sortedPostings(this.groups(byToken(postings), (file) => file.path, added));
  }

  /** `added` are those of the written files' items that belong in this list. */
  private list<Item>(items: Item[], pathOf: (item: Item) => string, added: readonly Item[] = []): Item[] {
    const stays = (item: Item): boolean => !this.paths.has(pathOf(item));
    return added.length === 0 && items.every(stays) ? items : items.filter(stays).concat(added);
  }

  private groups<Item>(
    groups: Map<string, Item[]>,
    pathOf: (item: Item) => string,
    added: Map<string, Item[]>,
  ): Map<string, Item[]> {
    const patched = new Map(added);
    for (const [key, before] of groups) {
      const items = this.list(before, pathOf, added.get(key));
      if (items.length > 0) patched.set(key, items);
    }
    return patched;
  }
}
