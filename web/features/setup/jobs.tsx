import { ListChecks, RotateCcw } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { JobView } from '../../../contracts/operations/jobs.ts';
import { useAction, usePages } from '../../api/operations.ts';
import { Dot } from '../../ui/badge.tsx';
import { IconButton } from '../../ui/button.tsx';
import { counted, Time } from '../../ui/format.tsx';
import { Row, Section, Stack } from '../../ui/layout.tsx';
import { More } from '../../ui/paging.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { ACTIONS_COLUMN, RemoveButton, Titled, Toolbar } from '../admin/parts.tsx';
import { client } from '../live/client.ts';
import { IndexingProgress } from '../live/indexing-progress.tsx';
import { useMayOperate } from './rights.ts';
import styles from './setup.module.css';

const FILTERS = [
  { value: 'all', label: 'All' },
  { value: 'running', label: 'Running' },
  { value: 'queued', label: 'Queued' },
  { value: 'failed', label: 'Failed' },
] as const;
const FILTER = parseAsStringLiteral(FILTERS.map(({ value }) => value)).withDefault('all');

const STATES = {
  queued: ['neutral', 'Queued'],
  running: ['accent', 'Running'],
  done: ['good', 'Done'],
  failed: ['danger', 'Failed'],
  cancelled: ['neutral', 'Cancelled'],
} as const;

const REASONS: Record<JobView['reason'], string> = {
  add: 'It was added',
  push: 'A push',
  poll: 'New commits',
  reindex: 'On request',
  replay: 'A replay',
  request: 'On request',
  indexed: 'A new index',
};

export function Jobs(): ReactNode {
  const [filter, setFilter] = useQueryState('jobs', FILTER);
  const jobs = usePages('list_jobs', { state: filter === 'all' ? undefined : filter });
  const mayOperate = useMayOperate();
  return (
    <>
      <Stack>
        <Toolbar about="The indexing of remotes, scans, and work for a model. Newest first.">
          <Segmented label="State" value={filter} onChange={setFilter} options={FILTERS} />
        </Toolbar>
        <Loaded query={jobs}>{({ pages }) => <JobTable jobs={pages.flatMap((page) => page.jobs)} />}</Loaded>
        <More query={jobs} />
      </Stack>
      {mayOperate && <DeadLetters />}
    </>
  );
}

function JobTable({ jobs }: { jobs: JobView[] }): ReactNode {
  if (jobs.length === 0) {
    return (
      <Empty icon={ListChecks} title="No jobs">
        A folder is indexed without one.
      </Empty>
    );
  }
  return (
    <Table
      label="Jobs"
      rows={jobs}
      keyOf={({ id }) => id}
      columns={[
        { title: 'Repository', cell: ({ repo, id }) => <Titled title={repo}>{id}</Titled> },
        { title: 'Cause', width: 140, cell: ({ reason }) => REASONS[reason] },
        { title: 'Created', width: 140, cell: ({ created_at }) => <Time at={created_at} /> },
        { title: 'State', width: 320, cell: (job) => <JobState {...job} /> },
      ]}
    />
  );
}

function JobState({ repo, state, progress, attempts, spent, error }: JobView): ReactNode {
  const [tone, label] = STATES[state];
  const remarks = [attempts > 1 && counted(attempts, 'attempt'), spent?.calls && counted(spent.tokens, 'token'), error];
  return (
    <>
      {state === 'running' && progress ? (
        <IndexingProgress {...progress} repo={repo} />
      ) : (
        <Row>
          <Dot tone={tone} /> {label}
        </Row>
      )}
      <p className={styles.reason}>{remarks.filter(Boolean).join(' · ')}</p>
    </>
  );
}

function DeadLetters(): ReactNode {
  const letters = usePages('list_dead_letters', {});
  const replay = useAction('replay_dead_letter');
  const total = letters.data?.pages[0]?.page.total;
  return (
    <Section title="Dead letters" count={total}>
      <Loaded query={letters}>
        {({ pages }) =>
          total === 0 ? (
            <p className="muted">No job has used up its attempts.</p>
          ) : (
            <Table
              label="Dead letters"
              rows={pages.flatMap((page) => page.dead_letters)}
              keyOf={({ id }) => id}
              columns={[
                { title: 'Job', cell: ({ queue, summary }) => <Titled title={queue}>{summary}</Titled> },
                { title: 'Cause', cell: ({ error, attempts }) => `${error} (${counted(attempts, 'attempt')})` },
                { title: 'Failed', width: 140, cell: ({ failed_at }) => <Time at={failed_at} /> },
                {
                  ...ACTIONS_COLUMN,
                  cell: ({ id }) => (
                    <Row gap={1}>
                      <IconButton
                        size="small"
                        icon={RotateCcw}
                        label={`Replay ${id}`}
                        onClick={() => replay.mutate({ id })}
                      />
                      <RemoveButton
                        verb="Discard"
                        what={`dead letter ${id}`}
                        consequence="Its job will not be run."
                        act={() => client.call('discard_dead_letter', { id })}
                      />
                    </Row>
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
      <More query={letters} />
    </Section>
  );
}
