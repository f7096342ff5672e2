import type { ReactNode } from 'react';
import { useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Dot } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { counted, Time } from '../../ui/format.tsx';
import { Facts, Section, Stack } from '../../ui/layout.tsx';
import { Popover } from '../../ui/menu.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';
import { isConnectionLost } from '../live/events.ts';
import { useStore } from '../live/store.ts';

const MOST_NAMED = 5;

/** Whether the graph matches the code, and what it could not read. */
export function Freshness(): ReactNode {
  const repo = useRepo();
  const status = useOperation('get_status', repo ? { repo } : undefined);
  const isLost = useStore(isConnectionLost);
  if (status.isPending || isLost) return null;
  const [tone, label] = status.error
    ? (['danger', 'No answer'] as const)
    : status.data.repository.fresh
      ? (['good', 'Up to date'] as const)
      : (['warning', 'Not up to date'] as const);
  const trigger = (
    <Button variant="ghost" size="small">
      <Dot tone={tone} /> {label}
    </Button>
  );
  return (
    <Popover label="State of the index" trigger={trigger}>
      <Stack>
        <Loaded query={status}>
          {({ repository, root, indexed_at, files, unresolved, incomplete }) => (
            <>
              {repository.stale_reason && <Notice tone="warning">{repository.stale_reason}</Notice>}
              {repository.level && <Notice>You see names and places here, and no source.</Notice>}
              <Facts
                facts={{
                  Source: root,
                  Branch: repository.branch,
                  Commit: repository.revision ? <code>{repository.revision.slice(0, 10)}</code> : 'None',
                  Indexed: (
                    <>
                      {counted(files.indexed, 'file')}, <Time at={indexed_at} />
                    </>
                  ),
                  Unresolved: `${counted(unresolved.calls, 'call')}, ${counted(unresolved.imports, 'import')}`,
                }}
              />
              {incomplete.length > 0 && (
                <Section title="Not fully read" count={files.partial + files.skipped}>
                  {incomplete.slice(0, MOST_NAMED).map(({ path, reason }) => (
                    <p key={path} className="truncate" title={`${path}: ${reason}`}>
                      {path.split('/').at(-1)} <span className="muted">{reason}</span>
                    </p>
                  ))}
                  {incomplete.length > MOST_NAMED && (
                    <p className="muted">
                      <code>codeatlas status</code> lists them all.
                    </p>
                  )}
                </Section>
              )}
            </>
          )}
        </Loaded>
      </Stack>
    </Popover>
  );
}
