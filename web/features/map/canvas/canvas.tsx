import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { MapAnswer, MapNode } from '../../../../contracts/operations/structure/map.ts';
import { counted } from '../../../ui/format.tsx';
import { type Drawing, isRoomy, shareOfLines } from '../layout/input.ts';
import type { Route } from '../layout/model.ts';
import type { Placed } from '../layout/use-layout.ts';
import { captionOf, countsLabel, nameAmong } from '../words.ts';
import styles from './canvas.module.css';
import { NodeCard } from './node-card.tsx';
import { Viewport } from './viewport.tsx';

export interface Sheet extends Drawing {
  /** The same for as long as the level and the scope are. */
  view: string;
  level: string;
  /** The name of the scope. */
  title?: string;
  links: NonNullable<MapAnswer['co_changes']>;
  /** As agents see it: ids for names, and every edge. */
  isRaw: boolean;
}

export interface ChosenEdge {
  kind: 'edge' | 'changes';
  from: string;
  to: string;
}

interface CanvasProps {
  placed: Placed<Sheet>;
  /** These show all their edges. */
  selected: readonly string[];
  /** What the breadcrumb leads through. */
  carried?: readonly string[];
  /** Defined while nodes can be picked. */
  picked?: ReadonlySet<string>;
  edge?: ChosenEdge;
  lights: ReadonlyMap<string, string>;
  onSelect(node: MapNode | undefined): void;
  onOpen(node: MapNode): void;
  onEdge(edge: ChosenEdge): void;
}

/** A selection opens a panel, which moves the map. So it waits to see whether a second click follows. */
const DOUBLE_CLICK_MILLISECONDS = 220;
const LINKS_AT_REST = 8;
/** The weaker edges of a hub stay faint. */
const MOST_STRESSED = 10;
const CAPTION = { width: 28, height: 13 };

export function Canvas({
  placed,
  selected,
  carried,
  picked,
  edge: chosen,
  lights,
  onSelect,
  onOpen,
  onEdge,
}: CanvasProps): ReactNode {
  const { drawing, layout, ties } = placed;
  const { nodes, edges, links, isRaw } = drawing;
  const [hovered, setHovered] = useState<string>();
  const waiting = useRef<{ node: MapNode; timer: number }>(undefined);
  useEffect(() => () => clearTimeout(waiting.current?.timer), []);

  const focus = [...selected, ...(hovered && layout.boxes[hovered] ? [hovered] : [])];
  const isInFocus = ({ from, to }: { from: string; to: string }): boolean => focus.includes(from) || focus.includes(to);
  const near = new Set([...focus, ...[...edges, ...links].filter(isInFocus).flatMap(({ from, to }) => [from, to])]);
  const isChosen = (kind: string, { from, to }: { from: string; to: string }): boolean =>
    chosen?.kind === kind && chosen.from === from && chosen.to === to;
  const strongest = Math.max(1, ...edges.map(({ total }) => total));
  const heatOf = ({ churn, level, place }: MapNode): number =>
    level === 'more' || place === 'outside' ? 0 : (churn?.heat ?? 0);
  const hottest = hasHeat(nodes) ? Math.max(...nodes.map(heatOf)) : 0;
  const isSparse = isRoomy(nodes);
  const stressed = edges.filter(isInFocus).slice(0, MOST_STRESSED);
  // The stronger edges come first, and a caption that would lie on one of theirs is left out.
  const captioned: number[] = [];
  edges.forEach((edge, at) => {
    const isWanted = edge.total > 0 && (isSparse || stressed.includes(edge) || isChosen('edge', edge));
    const lies = (other: number): boolean => {
      const [a, b] = [layout.routes[at]!.middle, layout.routes[other]!.middle];
      return Math.abs(a.x - b.x) < CAPTION.width && Math.abs(a.y - b.y) < CAPTION.height;
    };
    if (isWanted && !captioned.some(lies)) captioned.push(at);
  });

  function click(node: MapNode, { detail }: MouseEvent): void {
    clearTimeout(waiting.current?.timer);
    if (detail === 0 || picked) onSelect(node);
    else if (detail === 1)
      waiting.current = { node, timer: window.setTimeout(() => onSelect(node), DOUBLE_CLICK_MILLISECONDS) };
    else onOpen(waiting.current?.node ?? node);
  }
  function press(node: MapNode, event: KeyboardEvent): void {
    if (event.key !== 'Enter' || picked || !selected.includes(node.id)) return;
    event.preventDefault();
    onOpen(node);
  }

  const inReadingOrder = nodes.toSorted((a, b) => {
    const [one, other] = [layout.cells[a.id]!, layout.cells[b.id]!];
    return (
      Number(a.place === 'outside') - Number(b.place === 'outside') ||
      one.band.localeCompare(other.band) ||
      one.row - other.row ||
      one.column - other.column
    );
  });
  return (
    <Viewport
      key={drawing.view}
      width={layout.width}
      height={layout.height}
      onClickBackground={() => onSelect(undefined)}
    >
      <div className={styles.sheet} role="group" aria-label="Map" data-shown={drawing.level}>
        {drawing.title && (
          <div
            className={styles.frame}
            style={{
              left: layout.frame.x,
              top: layout.frame.y,
              width: layout.frame.width,
              height: layout.frame.height,
            }}
          >
            <span>{drawing.title}</span>
          </div>
        )}
        {inReadingOrder.map((node) => {
          const isPickable = picked && node.place === 'inside' && node.level !== 'more';
          return (
            <NodeCard
              key={node.id}
              node={node}
              box={layout.boxes[node.id]!}
              share={shareOfLines(node, nodes)}
              heat={hottest > 0 ? heatOf(node) / hottest : undefined}
              isRaw={isRaw}
              scope={drawing.title}
              isRoomy={isSparse}
              isPicked={isPickable ? picked.has(node.id) : undefined}
              light={lights.get(node.id)}
              aria-pressed={picked ? picked.has(node.id) : selected.includes(node.id)}
              data-carried={
                (carried?.includes(node.id) && node.place === 'inside') ||
                (chosen && [chosen.from, chosen.to].includes(node.id)) ||
                undefined
              }
              data-far={(focus.length > 0 && !near.has(node.id)) || undefined}
              onClick={(event) => click(node, event)}
              onDoubleClick={picked && (() => onOpen(node))}
              onKeyDown={(event) => press(node, event)}
              onPointerEnter={() => setHovered(node.id)}
              onPointerLeave={() => setHovered(undefined)}
              onFocus={({ currentTarget }) => currentTarget.matches(':focus-visible') && setHovered(node.id)}
              onBlur={() => setHovered(undefined)}
            />
          );
        })}
        <svg
          className={styles.edges}
          width={layout.width}
          height={layout.height}
          data-focused={focus.length > 0 || chosen ? '' : undefined}
        >
          {edges.map((edge, at) => {
            const { from, to, total, declared, is_heuristic } = edge;
            const isStressed = stressed.includes(edge) || isChosen('edge', edge);
            return (
              (ties[at]!.isMain || isStressed || isInFocus(edge) || isRaw) && (
                <Edge
                  key={`${from}\n${to}`}
                  route={layout.routes[at]!}
                  label={`${nameAmong(nodes, from)} to ${nameAmong(nodes, to)}: ${countsLabel(edge)}`}
                  width={1 + 1.8 * Math.sqrt(total / strongest)}
                  caption={captioned.includes(at) ? captionOf(edge) : undefined}
                  look={{
                    'data-stressed': isStressed || undefined,
                    'data-minor': (!ties[at]!.isMain && !isStressed) || undefined,
                    'data-declared': declared && '',
                    'data-unproven': total === 0 || is_heuristic || undefined,
                    tabIndex: ties[at]!.isMain || isStressed ? 0 : -1,
                  }}
                  onPress={() => onEdge({ kind: 'edge', from, to })}
                />
              )
            );
          })}
          {links.map((link, at) => {
            const { from, to, total } = link;
            const isStressed = isInFocus(link) || isChosen('changes', link);
            return (
              (at < LINKS_AT_REST || isStressed) && (
                <Edge
                  key={`${from}\n${to}`}
                  route={{ ...layout.routes[edges.length + at]!, head: '' }}
                  label={`${nameAmong(nodes, from)} changes with ${nameAmong(nodes, to)}: ${counted(total, 'pair')} of files`}
                  width={2.2}
                  look={{ 'data-stressed': isStressed || undefined, 'data-changes': '', tabIndex: 0 }}
                  onPress={() => onEdge({ kind: 'changes', from, to })}
                />
              )
            );
          })}
        </svg>
      </div>
    </Viewport>
  );
}

/** Where no part has changed twice, as in a repository of one commit, none is hot. */
export function hasHeat(nodes: readonly MapNode[]): boolean {
  return nodes.some(({ churn }) => churn && churn.changes > 1);
}

interface EdgeProps {
  route: Route;
  label: string;
  width: number;
  caption?: string;
  look: object;
  onPress(): void;
}

function Edge({ route: { line, head, middle }, label, width, caption, look, onPress }: EdgeProps): ReactNode {
  const press = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    onPress();
  };
  return (
    <g className={styles.edge} role="button" onClick={onPress} onKeyDown={press} {...look}>
      <title>{label}</title>
      <path className={styles.reach} d={line} />
      <path className={styles.line} d={line} strokeWidth={width} />
      <path className={styles.head} d={head} />
      {caption && (
        <text x={middle.x} y={middle.y}>
          {caption}
        </text>
      )}
    </g>
  );
}
