'use client';

import { ListChecks } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { TASK_STATUSES } from '../../../contracts/change-tasks.ts';
import type { TaskView } from '../../../contracts/operations/intent/change-tasks.ts';
import { useChosen } from '../../api/chosen.ts';
import { found, usePages } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { counted, Time } from '../../ui/format.tsx';
import { Screen, Stack } from '../../ui/layout.tsx';
import { ViewLink } from '../../ui/links.tsx';
import { actorName, Filters, Narrowing, Subject, WithPanel } from '../../ui/listing.tsx';
import { More } from '../../ui/paging.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { STATUS_LOOKS, StatusBadge, titleOf } from './status.tsx';
import { TaskPanel } from './task-panel.tsx';

const CHOICES = ['all', ...TASK_STATUSES] as const;
const STATUS = parseAsStringLiteral(CHOICES).withDefault('all');
const OPTIONS = CHOICES.map((value) => ({ value, label: value === 'all' ? 'All' : STATUS_LOOKS[value].label }));

const COLUMNS: Column<TaskView>[] = [
  { title: 'Status', width: 132, cell: ({ status }) => <StatusBadge status={status} /> },
  {
    title: 'Task',
    cell: (task) => (
      <Subject title={titleOf(task)}>
        {[task.id, counted(task.edge_count, 'edge'), task.changed_files.length > 0 && 'out of date', task.goal]
          .filter(Boolean)
          .join(' · ')}
      </Subject>
    ),
  },
  {
    title: 'Claimed by',
    width: 170,
    cell: ({ claimant }) => (
      <div className={claimant ? 'truncate' : 'muted'}>{claimant ? actorName(claimant) : 'Nobody'}</div>
    ),
  },
  { title: 'Created', width: 130, cell: ({ author }) => <Time at={author.at} /> },
];

export function TasksScreen(): ReactNode {
  const [status, setStatus] = useQueryState('status', STATUS);
  const [chosen, choose] = useChosen('task');
  const query = usePages('list_change_tasks', { repo: useRepo(), status, budget: 60_000 });
  const tasks = query.data?.pages.flatMap((page) => found(page)?.tasks ?? []) ?? [];
  return (
    <WithPanel>
      <Screen title="Change tasks" description="Dependencies to remove. An agent claims one, and a rescan verifies it.">
        <Stack>
          <Filters>
            <Segmented label="Status" options={OPTIONS} value={status} onChange={setStatus} />
          </Filters>
          <Loaded query={query}>
            {() =>
              tasks.length > 0 ? (
                <Narrowing>
                  <Table
                    label="Change tasks"
                    columns={COLUMNS}
                    rows={tasks}
                    keyOf={({ id }) => id}
                    selectedKey={chosen}
                    onSelect={({ id }) => choose(id)}
                  />
                </Narrowing>
              ) : status === 'all' ? (
                <Empty icon={ListChecks} title="No change tasks yet">
                  Click an edge on <ViewLink target={{ screen: '/' }}>the map</ViewLink>, and create a task to have that
                  dependency removed.
                </Empty>
              ) : (
                <Empty title="No task has this status" />
              )
            }
          </Loaded>
          <More query={query as Parameters<typeof More>[0]['query']} />
        </Stack>
      </Screen>
      {chosen && <TaskPanel id={chosen} onClose={() => choose()} />}
    </WithPanel>
  );
}
