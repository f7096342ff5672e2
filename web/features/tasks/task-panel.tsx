import { type ReactNode, useState } from 'react';
import { pathOfId } from '../../../contracts/graph.ts';
import type { TaskView } from '../../../contracts/operations/intent/change-tasks.ts';
import { useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { CodeBlock, Row, Section, Stack } from '../../ui/layout.tsx';
import { PlaceLink, shortName } from '../../ui/links.tsx';
import { Remark, RowPanel, Ruled } from '../../ui/listing.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';
import { ActionDialog } from '../admin/action-dialog.tsx';
import { useMayWrite } from '../feature/rights.ts';
import { client } from '../live/client.ts';
import { signFor } from '../live/session.ts';
import { StatusBadge, titleOf } from './status.tsx';
import { Timeline } from './timeline.tsx';

export function TaskPanel({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const query = useOperation('list_change_tasks', { repo: useRepo(), id, budget: 60_000 });
  return (
    <RowPanel label="Task" title={id} onClose={onClose}>
      <Loaded query={query}>{({ tasks }) => <Task key={id} task={tasks[0]!} />}</Loaded>
    </RowPanel>
  );
}

function Task({ task }: { task: TaskView }): ReactNode {
  const { id, status, goal, edges, edge_count, changed_files } = task;
  const repo = useRepo();
  const mayCancel = useMayWrite() && status !== 'verified' && status !== 'cancelled';
  return (
    <Stack gap={5}>
      <Stack gap={2}>
        <Row justify="space-between">
          <span role="status">
            <StatusBadge status={status} />
          </span>
          {mayCancel && <CancelButton task={task} />}
        </Row>
        <strong>{titleOf(task)}</strong>
        {goal && <ExactProse text={goal} />}
      </Stack>
      <Timeline task={task} />
      {changed_files.length > 0 ? (
        <Notice tone="warning">
          Nobody can claim it, because {changed_files.join(', ')} changed since it was made. Cancel it, and create it
          again.
        </Notice>
      ) : (
        status === 'open' && (
          <Section title="Hand it to an agent">
            <CodeBlock
              text={`Claim the Codeatlas task ${id} in ${repo} with claim_change_task. Remove the dependency, run the tests, and call report_change_result.`}
            />
            <Remark>
              The agent needs the toolset <code>quality</code>.
            </Remark>
          </Section>
        )
      )}
      <Section title="Edges when it was made" count={edge_count}>
        <Ruled>
          {edges.map(({ type, from, to, path, lines }, index) => (
            <li key={index}>
              <PlaceLink path={path} line={lines[0]} />
              <Remark>
                {from !== pathOfId(from) && shortName(from)} {type.toLowerCase().replaceAll('_', ' ')} {shortName(to)}
              </Remark>
            </li>
          ))}
        </Ruled>
        {edge_count > edges.length && <Remark>And {(edge_count - edges.length).toLocaleString('en')} more.</Remark>}
      </Section>
    </Stack>
  );
}

function CancelButton({ task: { id, author } }: { task: TaskView }): ReactNode {
  const repo = useRepo();
  const [reason, setReason] = useState<string>();
  return (
    <>
      <Button size="small" onClick={async () => (await signFor(author)) && setReason('')}>
        Cancel the task
      </Button>
      {reason !== undefined && (
        <ActionDialog
          title={`End ${id}?`}
          description="It counts as cancelled, and cannot be opened again. Edits that were made for it stay."
          verb="End the task"
          isDanger
          act={() => client.call('cancel_change_task', { repo, id, reason: reason.trim() || undefined })}
          onClose={() => setReason(undefined)}
        >
          <TextField label="Reason (optional)" maxLength={500} value={reason} onChange={setReason} />
        </ActionDialog>
      )}
    </>
  );
}
