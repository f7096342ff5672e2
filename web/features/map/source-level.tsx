import { ListTree } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MapAnswer, MapEdge } from '../../../contracts/operations/structure/map.ts';
import { Badge } from '../../ui/badge.tsx';
import { IconButton } from '../../ui/button.tsx';
import { counted } from '../../ui/format.tsx';
import { Section } from '../../ui/layout.tsx';
import { PlaceLink } from '../../ui/links.tsx';
import { NodeIcon } from '../../ui/node-icon.tsx';
import { Snippet } from '../highlighting/snippet.tsx';
import { NeedsCode } from '../live/needs-code.tsx';
import type { ChosenEdge } from './canvas/canvas.tsx';
import styles from './source-level.module.css';
import { countsLabel, typeOf } from './words.ts';

interface SourceLevelProps {
  map: MapAnswer;
  lights: ReadonlyMap<string, string>;
  onOpen(id: string): void;
  onEdge(edge: ChosenEdge): void;
}

/** The last notch: one symbol's code, beside what uses it and what it uses. */
export function SourceLevel({ map: { nodes, edges, code }, lights, onOpen, onEdge }: SourceLevelProps): ReactNode {
  const own = nodes[0]!;
  const unshown = own.lines - (code?.text.split('\n').length ?? 0);
  const lightOf = (id: string): ReactNode => lights.has(id) && <Badge tone="accent">{lights.get(id)}</Badge>;

  function side(title: string, end: 'from' | 'to'): ReactNode {
    const ties = edges.filter((edge) => edge[end] !== own.id);
    const row = (edge: MapEdge): ReactNode => {
      const node = nodes.find(({ id }) => id === edge[end]);
      const evidence = (): void => onEdge({ kind: 'edge', from: edge.from, to: edge.to });
      return (
        node && (
          <li key={node.id}>
            <button
              type="button"
              title={node.folded ? undefined : node.id}
              onClick={node.folded ? evidence : () => onOpen(node.id)}
            >
              <span className="truncate">{node.folded ? 'Others' : node.name}</span>
              <small className="truncate">
                {[node.path.split('/').at(-1), countsLabel(edge)].filter(Boolean).join(' · ')}
              </small>
            </button>
            {lightOf(node.id)}
            <IconButton size="small" icon={ListTree} label={`Evidence for ${node.name}`} onClick={evidence} />
          </li>
        )
      );
    };
    return (
      <Section title={title}>
        {ties.length > 0 ? <ul className={styles.ties}>{ties.map(row)}</ul> : <p className="muted">No resolved use.</p>}
      </Section>
    );
  }

  return (
    <div key={own.id} className={styles.level} role="group" aria-label="Map" data-shown="source">
      <div className={styles.code} tabIndex={0}>
        <div className={styles.heading}>
          <NodeIcon type={typeOf(own)} />
          <h2 className="truncate">{own.name}</h2>
          {lightOf(own.id)}
          <PlaceLink path={own.path} line={own.start} end={own.end} />
        </div>
        {code ? <Snippet text={code.text} language={code.language} firstLine={code.start} /> : <NeedsCode />}
        {code && unshown > 0 && (
          <PlaceLink path={own.path} line={code.start + own.lines - unshown}>
            {counted(unshown, 'more line')} in the reader
          </PlaceLink>
        )}
      </div>
      <div className={styles.side}>
        {side('Used directly by', 'from')}
        {side('Uses', 'to')}
      </div>
    </div>
  );
}
