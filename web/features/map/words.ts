import type { MapEdge, MapNode } from '../../../contracts/operations/structure/map.ts';
import { counted } from '../../ui/format.tsx';
import { shortName } from '../../ui/links.tsx';

const TYPES: Partial<Record<MapNode['level'], string>> = {
  repository: 'Repo',
  system: 'System',
  component: 'Component',
  feature: 'Feature',
  folder: 'Directory',
  module: 'File',
  function: 'Function',
  package: 'Package',
};
const NOUNS = { package: 'package use', endpoint: 'request', topic: 'subscription', table: 'table use' };

/** What `NodeIcon` takes. */
export function typeOf({ level, type }: Pick<MapNode, 'level' | 'type'>): string {
  return type ?? TYPES[level] ?? level;
}

/** `9.2k lines` */
export function linesLabel(lines: number): string {
  return lines < 1000
    ? counted(lines, 'line')
    : `${new Intl.NumberFormat('en', { notation: 'compact' }).format(lines).toLowerCase()} lines`;
}

/** `12 calls, 3 imports` */
export function countsLabel({ counts, is_heuristic }: MapEdge): string {
  const text = counts
    .map(({ kind, count }) => counted(count, kind in NOUNS ? NOUNS[kind as keyof typeof NOUNS] : kind))
    .join(', ');
  return text ? `${text}${is_heuristic ? ', heuristic' : ''}` : 'declared, and no code shows it';
}

/** What is written on an edge: how two repositories meet, and otherwise a count. */
export function captionOf({ counts, total }: MapEdge): string {
  const ways = counts.filter(({ kind }) => kind in NOUNS).map(({ kind }) => (kind === 'endpoint' ? 'HTTP' : kind));
  return ways.join(', ') || total.toLocaleString('en');
}

export function nameAmong(nodes: readonly MapNode[], id: string): string {
  const node = nodes.find((each) => each.id === id);
  if (!node) return id;
  return node.level === 'more' && node.place === 'outside' ? `${node.name} outside` : nameOf(node);
}

export function nameOf({ id, level, name }: Pick<MapNode, 'id' | 'level' | 'name'>): string {
  return level === 'package' ? shortName(id) : name;
}
