import { ArrowLeftRight, ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { pathOfId } from '../../../../contracts/graph.ts';
import type { MapEdge, MapNode, MapProof, MapView } from '../../../../contracts/operations/structure/map.ts';
import { found, type Input, usePages } from '../../../api/operations.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/button.tsx';
import { capitalised, counted } from '../../../ui/format.tsx';
import { Row } from '../../../ui/layout.tsx';
import { PlaceLink, shortName } from '../../../ui/links.tsx';
import { More } from '../../../ui/paging.tsx';
import { Loaded, Notice } from '../../../ui/states.tsx';
import { EdgeTask } from '../../tasks/edge-task.tsx';
import type { ChosenEdge } from '../canvas/canvas.tsx';
import { countsLabel, nameAmong } from '../words.ts';
import { Panel } from './panel.tsx';
import styles from './panels.module.css';

/** The question that drew the map, which a question about one of its edges repeats. */
export type Asked = { repository: MapView } | { organisation: Input<'get_organisation_map'> };

interface EdgePanelProps {
  edge: MapEdge;
  nodes: readonly MapNode[];
  /** The edge in the other direction. */
  back?: MapEdge;
  asked: Asked;
  onEdge(edge: ChosenEdge): void;
  onClose(): void;
}

export function EdgePanel({ edge, nodes, back, asked, onEdge, onClose }: EdgePanelProps): ReactNode {
  const { from, to, declared } = edge;
  const within = usePages('get_map_edge', 'repository' in asked ? { ...asked.repository, from, to } : undefined);
  const across = usePages(
    'get_organisation_edge',
    'organisation' in asked ? { ...asked.organisation, from, to } : undefined,
  );
  const query = 'repository' in asked ? within : across;
  const proofs = query.data?.pages.flatMap((page) => found(page)?.proofs ?? []) ?? [];
  const title = (
    <>
      {nameAmong(nodes, from)}{' '}
      <ArrowRight size={13} className="muted" aria-hidden={false} role="img" aria-label="uses" /> {nameAmong(nodes, to)}
    </>
  );
  return (
    <Panel label="Evidence" title={title} onClose={onClose}>
      <p className="muted">{capitalised(countsLabel(edge))}</p>
      {declared && (
        <Row wraps>
          <Badge tone={declared.source === 'model' ? 'model' : 'good'}>
            {declared.path ? 'Declared' : `Saved by ${declared.source === 'agent' ? 'an' : 'a'} ${declared.source}`}
          </Badge>
          {declared.path && <PlaceLink path={declared.path} line={declared.line} />}
        </Row>
      )}
      <div className={styles.actions}>
        {back && (
          <Button size="small" icon={ArrowLeftRight} onClick={() => onEdge({ kind: 'edge', from: to, to: from })}>
            {back.total} the other way
          </Button>
        )}
        <EdgeTask edge={edge} nodes={nodes} />
      </div>
      <Loaded<object> query={query}>
        {() =>
          proofs.length === 0 ? (
            <Notice>
              No code shows this link. Calls that could not be resolved, and code that is loaded by name, leave no edge.
            </Notice>
          ) : (
            <ul className={styles.proofs}>
              {proofs.map((proof, at) => (
                <Proof key={at} proof={proof} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <More query={query as Parameters<typeof More>[0]['query']} />
    </Panel>
  );
}

function Proof({ proof }: { proof: MapProof }): ReactNode {
  const { repository, id, path, line, verb, target, provider, code, evidence, reason } = proof;
  return (
    <li>
      <div className={styles.place}>
        <PlaceLink repo={repository} path={path} line={line}>
          {path.split('/').slice(-2).join('/')}:{line}
        </PlaceLink>
        {evidence !== 'exact' && (
          <Badge tone={evidence === 'heuristic' ? 'warning' : 'neutral'}>{capitalised(evidence)}</Badge>
        )}
      </div>
      <p className={styles.claim}>
        {id !== pathOfId(id) && <span>{shortName(id)} </span>}
        {verb} <span title={target}>{repository ? target : shortName(target)}</span>
        {provider && (
          <>
            {' at '}
            <PlaceLink repo={provider.repository} path={provider.path} line={provider.line} />
          </>
        )}
        {evidence === 'heuristic' && reason && `: ${reason}`}
      </p>
      {code && <code className={styles.code}>{code}</code>}
    </li>
  );
}

interface ChangesPanelProps {
  link: { from: string; to: string; total: number; pairs: { a: string; b: string; together: number }[] };
  nodes: readonly MapNode[];
  onClose(): void;
}

export function ChangesPanel({ link: { from, to, total, pairs }, nodes, onClose }: ChangesPanelProps): ReactNode {
  return (
    <Panel label="Evidence" title={`${nameAmong(nodes, from)} changes with ${nameAmong(nodes, to)}`} onClose={onClose}>
      <p className="muted">
        {counted(total, 'pair')} of files{total > pairs.length && `, of which these are the closest ${pairs.length}`}
      </p>
      <ul className={styles.proofs}>
        {pairs.map(({ a, b, together }) => (
          <li key={`${a}\n${b}`}>
            <PlaceLink path={a} />
            <PlaceLink path={b} />
            <p className={styles.claim}>Together in {counted(together, 'commit')}</p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
