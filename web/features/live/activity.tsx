import { Activity as Pulse, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { LARGEST_BUDGET, type Output, useOperation } from '../../api/operations.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Time } from '../../ui/format.tsx';
import { Section } from '../../ui/layout.tsx';
import { NodeLink, ViewLink } from '../../ui/links.tsx';
import { Popover } from '../../ui/menu.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { isConnectionLost } from './events.ts';
import styles from './live.module.css';
import { useSession } from './session.ts';
import { useStore } from './store.ts';
import { useTouched } from './touched.ts';

const SHOWN_CALLS = 20;
const SHOWN_NODES = 3;

/** What agents are asking, and whether the screens still follow the server. */
export function Activity(): ReactNode {
  const isLost = useStore(isConnectionLost);
  const tool = useTouched()[0]?.tool;
  const state = isLost ? 'lost' : tool ? 'active' : undefined;
  const trigger = (
    <Button variant="ghost" size="small" icon={isLost ? WifiOff : Pulse} className={styles.pulse} data-stream={state}>
      {isLost ? 'Connection lost' : (tool ?? 'Agents')}
    </Button>
  );
  return (
    <>
      <span role="status" className="visually-hidden">
        {isLost && 'The server does not answer.'}
      </span>
      <Popover label="Agent activity" trigger={trigger} align="end">
        {isLost ? <Lost /> : <RecentCalls />}
      </Popover>
    </>
  );
}

function Lost(): ReactNode {
  return (
    <Notice tone="warning">
      The server does not answer, so what you see may be old. This page keeps trying.
      {useSession().place === 'local' && ' Is codeatlas still running in your terminal?'}
    </Notice>
  );
}

function RecentCalls(): ReactNode {
  const { rights } = useSession();
  const recent = useOperation('list_tool_calls', { limit: SHOWN_CALLS, budget: LARGEST_BUDGET });
  return (
    <Section title={rights.is_restricted ? "Your agents' recent tool calls" : 'Recent tool calls'}>
      <Loaded query={recent}>
        {({ calls }) =>
          calls.length === 0 ? (
            <Empty
              title="No agent has asked yet"
              action={<ViewLink target={{ screen: '/setup', keys: { tab: 'agents' } }}>Connect an agent</ViewLink>}
            >
              What a tool call touches lights up on the map.
            </Empty>
          ) : (
            <ul className={styles.calls}>
              {calls.map((call, index) => (
                <Call key={`${call.at} ${index}`} {...call} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}

function Call(call: Output<'list_tool_calls'>['calls'][number]): ReactNode {
  const { at, tool, agent, outcome, bytes, milliseconds, repos, nodes } = call;
  const facts = [
    useSession().place !== 'local' && agent,
    repos.length > 2 ? `${repos.length} repositories` : repos.join(', '),
    bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} KB`,
    `${Math.max(1, Math.round(milliseconds)).toLocaleString('en')} ms`,
  ];
  return (
    <li>
      <div className={styles.head}>
        <strong>{tool}</strong>
        {outcome !== 'ok' && <Badge tone="warning">{outcome === 'missed' ? 'No match' : 'Failed'}</Badge>}
        <Time at={at} />
      </div>
      {nodes.length > 0 && (
        <div className={styles.nodes}>
          {nodes.slice(0, SHOWN_NODES).map(({ repo, id }) => (
            <NodeLink key={`${repo} ${id}`} repo={repo} id={id} />
          ))}
          {nodes.length > SHOWN_NODES && <span className="muted">and more</span>}
        </div>
      )}
      <p className={`${styles.facts} truncate`}>{facts.filter(Boolean).join(' · ')}</p>
    </li>
  );
}
