import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import { packageNameOfId } from '../../../contracts/graph.ts';
import type { MapAnswer, MapView } from '../../../contracts/operations/structure/map.ts';
import { found, type Output, useOperation } from '../../api/operations.ts';
import type { Sheet } from './canvas/canvas.tsx';
import { type Placed, useLayout } from './layout/use-layout.ts';
import { labelsOf, useLights } from './lights.ts';
import { type Level, useMapView } from './map-view.ts';

export interface RepositorySheet extends Sheet {
  map: MapAnswer;
  asked: MapView;
}

interface ShownMap {
  query: UseQueryResult<Output<'get_map'>>;
  /** What is on screen. It lags behind the URL until the next map is laid out. */
  placed?: Placed<RepositorySheet>;
  within?: string;
  /** The nodes that stand for the selection. */
  selected: readonly string[];
  lights: ReadonlyMap<string, string>;
}

const MOST_LIT = 1000;

export function useMap(repo: string): ShownMap {
  const [view] = useMapView();
  const { packages, churn, impact, agent } = view;
  const level = (view.level ?? undefined) as Level | undefined;
  const subject = view.node && !packageNameOfId(view.node) ? view.node : undefined;
  // An address that names only a node shows that node.
  const within = view.within ?? (level ? undefined : subject);
  const asked = useMemo(
    () => ({ repo, level, within, packages, unfolded: agent }),
    [repo, level, within, packages, agent],
  );
  const query = useOperation(
    'get_map',
    { ...asked, churn, impact_of: impact ? (subject ?? within) : undefined },
    { keepsPrevious: true },
  );

  const map = query.isPlaceholderData ? undefined : found(query.data);
  const placed = useLayout(useMemo(() => map && sheetOf(map, asked), [map, asked]));

  const lights = useLights(repo);
  const boxes = placed?.layout.boxes;
  const ids = [...new Set([view.node ?? [], ...lights.map((light) => light.ids)].flat())];
  const sought = ids.filter((id) => !boxes?.[id]).slice(0, MOST_LIT);
  const located = useOperation(
    'locate_on_map',
    placed && sought.length > 0 ? { ...placed.drawing.asked, ids: sought } : undefined,
    { keepsPrevious: true },
  );
  const places = new Map(found(located.data)?.places.map(({ id, on }) => [id, on.filter((node) => boxes?.[node])]));
  const nodesOf = (id: string): string[] => (boxes?.[id] ? [id] : (places.get(id) ?? []));

  // What holds the whole view is no one node's.
  const isAround =
    placed?.drawing.map.trail.some(({ id }) => id === view.node) &&
    !boxes?.[view.node!] &&
    nodesOf(view.node!).length !== 1;
  return {
    query,
    placed,
    within,
    selected: view.node && !isAround ? nodesOf(view.node) : [],
    lights: labelsOf(lights, nodesOf),
  };
}

function sheetOf(map: MapAnswer, asked: MapView): RepositorySheet {
  const { level, scope, nodes, edges, co_changes = [] } = map;
  const view = JSON.stringify([asked.repo, level, scope?.id, asked.unfolded]);
  return {
    map,
    asked: { ...asked, level },
    view,
    level,
    title: scope?.name,
    nodes,
    edges,
    links: co_changes,
    isRaw: Boolean(asked.unfolded),
  };
}
