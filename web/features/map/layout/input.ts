import type { MapEdge, MapNode } from '../../../../contracts/operations/structure/map.ts';
import type { Band, Card, LayoutInput } from './model.ts';

export interface Drawing {
  nodes: readonly MapNode[];
  edges: readonly MapEdge[];
  /** Pairs that are joined in another way. They never move a card. */
  links: readonly { from: string; to: string }[];
}

/** Widths and heights, for the fewest lines and for the most. */
const SIZES = {
  compact: { width: [124, 184], height: [52, 72], pitch: { x: 218, y: 104 } },
  airy: { width: [150, 210], height: [56, 76], pitch: { x: 340, y: 160 } },
  roomy: { width: [184, 248], height: [98, 124], pitch: { x: 316, y: 190 } },
  grand: { width: [220, 290], height: [104, 136], pitch: { x: 420, y: 260 } },
} as const;
const NEIGHBOUR = { width: 180, height: 44 };
const MOST_ROOMY = 8;
const MOST_GRAND = 4;
const PER_BAND = 4;
/** Up to this many edges are all drawn. */
const FEW_EDGES = 12;
const EDGES_PER_CARD = 1.2;
const MOST_AT_ONE_CARD = 5;

export function layoutInputOf({ nodes, edges, links }: Drawing): LayoutInput {
  const isFew = nodes.filter(({ place }) => place === 'inside').length <= MOST_GRAND;
  const sizes = SIZES[isRoomy(nodes) ? (isFew ? 'grand' : 'roomy') : isFew ? 'airy' : 'compact'];
  const bands = bandsOf(nodes, edges);
  const cards = nodes.map((node): Card => {
    if (node.place === 'outside') return { id: node.id, band: bands.get(node.id)!, ...NEIGHBOUR };
    const share = Math.sqrt(shareOfLines(node, nodes));
    const between = ([least, most]: readonly [number, number]): number =>
      2 * Math.round((least + (most - least) * share) / 2);
    return { id: node.id, band: 'inside', width: between(sizes.width), height: between(sizes.height) };
  });
  const main = mainEdges(nodes, edges);
  const ties = [
    ...edges.map((edge) => ({ from: edge.from, to: edge.to, isMain: main.has(edge) })),
    ...links.map(({ from, to }) => ({ from, to, isMain: false })),
  ];
  return { cards, ties, pitch: sizes.pitch };
}

/** A few parts on their own have room to say what they hold. */
export function isRoomy(nodes: readonly MapNode[]): boolean {
  const parts = nodes.filter(({ level }) => level !== 'package' && level !== 'more');
  return parts.length <= MOST_ROOMY && parts.every(({ place }) => place === 'inside');
}

/** Against the largest part of the scope. */
export function shareOfLines({ level, lines }: MapNode, nodes: readonly MapNode[]): number {
  const parts = nodes.filter((each) => each.place === 'inside' && each.level !== 'more');
  return level === 'more' ? 0 : lines / Math.max(1, ...parts.map((each) => each.lines));
}

/** The strongest edges that join all cards, and a few more. Those that somebody declared come first. */
function mainEdges(nodes: readonly MapNode[], edges: readonly MapEdge[]): Set<MapEdge> {
  if (edges.length <= FEW_EDGES) return new Set(edges);
  const certain = edges.filter(({ is_heuristic }) => !is_heuristic);
  if (certain.length <= FEW_EDGES) return new Set(certain);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const endsOf = ({ from, to }: MapEdge): MapNode[] => [byId.get(from)!, byId.get(to)!];
  const candidates = certain.filter((edge) => endsOf(edge).every(({ level }) => level !== 'more'));
  const isInner = (edge: MapEdge): boolean => endsOf(edge).every(({ place }) => place === 'inside');
  const chosen = new Set<MapEdge>();
  const partners = new Map(nodes.map(({ id }) => [id, new Set<string>()]));
  const choose = (edge: MapEdge): void => {
    chosen.add(edge);
    partners.get(edge.from)!.add(edge.to);
    partners.get(edge.to)!.add(edge.from);
  };
  const room = EDGES_PER_CARD * nodes.length;
  for (const edge of candidates.filter(({ declared }) => declared).slice(0, room)) choose(edge);

  const trees = new Map(nodes.map(({ id }) => [id, id]));
  const treeOf = (id: string): string => (trees.get(id) === id ? id : treeOf(trees.get(id)!));
  const hasRoom = ({ from, to }: MapEdge): boolean =>
    Math.max(partners.get(from)!.size, partners.get(to)!.size) < MOST_AT_ONE_CARD;
  // What everything uses would otherwise get most of the lines.
  for (const isWanted of [(edge: MapEdge): boolean => isInner(edge) && hasRoom(edge), isInner, (): boolean => true]) {
    for (const edge of candidates) {
      if (treeOf(edge.from) === treeOf(edge.to) || !isWanted(edge)) continue;
      trees.set(treeOf(edge.from), treeOf(edge.to));
      choose(edge);
    }
  }
  for (const edge of candidates.filter(isInner)) {
    if (chosen.size < room && !partners.get(edge.from)!.has(edge.to) && hasRoom(edge)) choose(edge);
  }
  return chosen;
}

/** What mostly uses the scope goes above it, as far as each band has room. */
function bandsOf(nodes: readonly MapNode[], edges: readonly MapEdge[]): Map<string, Band> {
  const outside = nodes.filter(({ place }) => place === 'outside');
  const leanOf = (id: string): number => {
    const sum = (end: 'from' | 'to'): number =>
      edges.reduce((all, edge) => all + (edge[end] === id ? edge.total : 0), 0);
    return (sum('from') - sum('to')) / (sum('from') + sum('to') || 1);
  };
  const neighbours = outside
    .filter(({ level }) => level !== 'package')
    .map(({ id }) => ({ id, lean: leanOf(id) }))
    .sort((a, b) => b.lean - a.lean);
  const room = Math.max(PER_BAND, Math.ceil(neighbours.length / 2));
  const users = neighbours.filter(({ lean }) => lean > 0).length;
  const above = Math.min(Math.max(users, neighbours.length - room), room);
  return new Map([
    ...outside.map(({ id }) => [id, 'packages'] as const),
    ...neighbours.map(({ id }, at) => [id, at < above ? 'above' : 'below'] as const),
  ]);
}
