import { useQuery } from '@tanstack/react-query';
import { ArrowRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MapEdge, MapNode } from '../../../../contracts/operations/structure/map.ts';
import type { Input } from '../../../api/operations.ts';
import { TextField } from '../../../ui/fields.tsx';
import { CodeBlock } from '../../../ui/layout.tsx';
import { NodeIcon } from '../../../ui/node-icon.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { client } from '../../live/client.ts';
import type { ChosenEdge } from '../canvas/canvas.tsx';
import { linesLabel, nameAmong, nameOf, typeOf } from '../words.ts';
import { Panel } from './panel.tsx';
import styles from './panels.module.css';

export type Folded = NonNullable<MapNode['folded']>['parts'][number];

interface Entry {
  key: string;
  /** What the filter searches. */
  text: string;
  label: ReactNode;
  detail: string;
  onChoose(): void;
}

const MOST_ROWS = 200;

export function FoldedPanel({
  node,
  onChoose,
  onClose,
}: {
  node: MapNode;
  onChoose(part: Folded): void;
  onClose(): void;
}): ReactNode {
  const { parts, total } = node.folded!;
  const entries = parts.map((part) => ({
    key: part.id,
    text: `${part.name} ${part.path}`,
    label: (
      <>
        <NodeIcon type={typeOf(part)} />
        <span className="truncate">{nameOf(part)}</span>
        {part.level === 'module' && <span className={`${styles.aside} truncate`}>{part.path.split('/').at(-2)}</span>}
      </>
    ),
    detail: part.level === 'package' ? '' : linesLabel(part.lines),
    onChoose: () => onChoose(part),
  }));
  return (
    <Panel label={node.place === 'inside' ? node.name : `${node.name} neighbours`} onClose={onClose}>
      <List entries={entries} total={total} />
    </Panel>
  );
}

interface ConnectionsProps {
  nodes: readonly MapNode[];
  edges: readonly MapEdge[];
  onEdge(edge: ChosenEdge): void;
  onClose(): void;
}

export function ConnectionsPanel({ nodes, edges, onEdge, onClose }: ConnectionsProps): ReactNode {
  const entries = edges.map(({ from, to, total, is_heuristic }) => ({
    key: `${from}\n${to}`,
    text: `${nameAmong(nodes, from)} uses ${nameAmong(nodes, to)}`,
    label: (
      <>
        <span className="truncate">{nameAmong(nodes, from)}</span>
        <ArrowRight size={12} className="muted" />
        <span className="visually-hidden">uses</span>
        <span className="truncate">{nameAmong(nodes, to)}</span>
      </>
    ),
    detail: total === 0 ? 'declared' : is_heuristic ? 'heuristic' : total.toLocaleString('en'),
    onChoose: () => onEdge({ kind: 'edge', from, to }),
  }));
  return (
    <Panel label="Connections" onClose={onClose}>
      <List entries={entries} total={entries.length} />
    </Panel>
  );
}

/** The very text that an agent gets for this level. */
export function AgentPanel({ input, onClose }: { input: Input<'get_project_graph'>; onClose(): void }): ReactNode {
  const query = useQuery({
    queryKey: ['get_project_graph', input, 'text'],
    queryFn: async ({ signal }) => ({ text: await client.text('get_project_graph', input, { signal }) }),
  });
  return (
    <Panel label="What an agent reads" onClose={onClose}>
      <code className={styles.code}>get_project_graph {JSON.stringify(input)}</code>
      <Loaded query={query}>{({ text }) => <CodeBlock text={text} />}</Loaded>
    </Panel>
  );
}

function List({ entries, total }: { entries: readonly Entry[]; total: number }): ReactNode {
  const [filter, setFilter] = useState('');
  const words = filter.toLowerCase().split(/\s+/);
  const matches = entries.filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)));
  return (
    <>
      <TextField label="Filter" isLabelHidden placeholder="Filter" value={filter} onChange={setFilter} />
      <ul className={styles.list}>
        {matches.slice(0, MOST_ROWS).map(({ key, text, label, detail, onChoose }) => (
          <li key={key}>
            <button type="button" title={text} onClick={onChoose}>
              {label}
              <span className={styles.detail}>{detail}</span>
            </button>
          </li>
        ))}
      </ul>
      {matches.length === 0 && <p className="muted">Nothing matches.</p>}
      {matches.length > MOST_ROWS && (
        <p className="muted">And {matches.length - MOST_ROWS} more. Type to narrow them down.</p>
      )}
      {total > entries.length && (
        <p className="muted">
          Only the first {entries.length} of {total} are listed. Search finds the rest.
        </p>
      )}
    </>
  );
}
