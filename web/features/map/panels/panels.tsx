import type { ReactNode } from 'react';
import type { ChosenEdge, Sheet } from '../canvas/canvas.tsx';
import { NO_PANEL, NO_SELECTION, useMapView } from '../map-view.ts';
import { type Asked, ChangesPanel, EdgePanel } from './edge-panel.tsx';
import { AgentPanel, ConnectionsPanel, type Folded, FoldedPanel } from './list-panels.tsx';

interface PanelsProps {
  sheet: Sheet;
  asked: Asked;
  /** The id of what the map shows the parts of. */
  scope?: string;
  onEdge(edge: ChosenEdge): void;
  onFolded(part: Folded): void;
}

/** The panel that the URL names. It gives way to the inspector. */
export function Panels({ sheet: { nodes, edges, links }, asked, scope, onEdge, onFolded }: PanelsProps): ReactNode {
  const [{ panel, from, to, node }, set] = useMapView();
  const onClose = (): void => void set({ ...NO_PANEL, ...NO_SELECTION });
  const between = <Tie extends { from: string; to: string }>(
    ties: readonly Tie[],
    one: unknown,
    other: unknown,
  ): Tie | undefined => ties.find((tie) => tie.from === one && tie.to === other);
  if (node) return null;
  const edge = panel === 'edge' && between(edges, from, to);
  if (edge) return <EdgePanel {...{ edge, nodes, asked, onEdge, onClose }} back={between(edges, to, from)} />;
  const link = panel === 'changes' && between(links, from, to);
  if (link) return <ChangesPanel {...{ link, nodes, onClose }} />;
  if (panel === 'connections') return <ConnectionsPanel {...{ nodes, edges, onEdge, onClose }} />;
  if (panel === 'answer' && 'repository' in asked) {
    const { repo, level } = asked.repository;
    return <AgentPanel input={{ repo, level, within: scope }} onClose={onClose} />;
  }
  const more = nodes.find(({ id, folded }) => id === panel && folded);
  return more && <FoldedPanel key={more.id} node={more} onChoose={onFolded} onClose={onClose} />;
}

export function chosenEdgeOf({ panel, from, to, node }: ReturnType<typeof useMapView>[0]): ChosenEdge | undefined {
  return !node && from && to && (panel === 'edge' || panel === 'changes') ? { kind: panel, from, to } : undefined;
}
