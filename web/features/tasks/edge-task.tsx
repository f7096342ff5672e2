import { Scissors } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MapEdge, MapNode } from '../../../contracts/operations/structure/map.ts';
import { found, isMiss, LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { TextArea } from '../../ui/fields.tsx';
import { ViewLink } from '../../ui/links.tsx';
import { ActionDialog } from '../admin/action-dialog.tsx';
import { useMayWrite } from '../feature/rights.ts';
import { Authorship } from '../live/authorship.tsx';
import { client } from '../live/client.ts';
import { StatusBadge, titleOf } from './status.tsx';
import styles from './tasks.module.css';

/** These hold no code of the repository at hand. */
const UNFIT: MapNode['level'][] = ['repository', 'package', 'more'];

/** Offers a change task for an edge of the map, or leads to the one that it has. */
export function EdgeTask({ edge, nodes }: { edge: MapEdge; nodes: readonly MapNode[] }): ReactNode {
  const [from, to] = [edge.from, edge.to].map((end) =>
    nodes.find(({ id, level }) => id === end && !UNFIT.includes(level)),
  );
  return from && to && edge.total > 0 && <Offer key={`${from.id}\n${to.id}`} from={from} to={to} />;
}

function Offer({ from, to }: { from: MapNode; to: MapNode }): ReactNode {
  const repo = useRepo();
  const mayWrite = useMayWrite();
  const [goal, setGoal] = useState<string>();
  const unfinished = useOperation('list_change_tasks', { repo, budget: LARGEST_BUDGET });
  const task = found(unfinished.data)?.tasks.find(
    (each) => each.from.id === from.id && each.to.id === to.id && each.changed_files.length === 0,
  );
  const create = async (): Promise<void> => {
    const input = { repo, from: from.id, to: to.id, goal: goal?.trim() || undefined };
    const answer = await client.call('create_change_task', input);
    if (isMiss(answer))
      throw new Error(`${answer.miss.target} is no longer one part of the index. Choose the edge again.`);
  };
  return (
    <>
      {task ? (
        <ViewLink target={{ screen: '/tasks', keys: { task: task.id } }} className={styles.link}>
          <StatusBadge status={task.status} /> Follow its change task
        </ViewLink>
      ) : (
        mayWrite && (
          <Button size="small" icon={Scissors} disabled={unfinished.isPending} onClick={() => setGoal('')}>
            Create a change task
          </Button>
        )
      )}
      {goal !== undefined && (
        <ActionDialog
          title={titleOf({ from, to })}
          description="An agent claims the task and edits the code. It is verified once a rescan finds the dependency gone."
          verb="Create the task"
          act={create}
          onClose={() => setGoal(undefined)}
        >
          <TextArea
            label="Goal (optional)"
            placeholder="Why, and how it might be done"
            maxLength={2000}
            value={goal}
            onChange={setGoal}
          />
          <Authorship noun="task" />
        </ActionDialog>
      )}
    </>
  );
}
