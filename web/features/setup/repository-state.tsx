import type { ReactNode } from 'react';
import type { JobView } from '../../../contracts/operations/jobs.ts';
import { Dot } from '../../ui/badge.tsx';
import { Row } from '../../ui/layout.tsx';
import { indexing } from '../live/events.ts';
import { IndexingProgress } from '../live/indexing-progress.tsx';
import { useStore } from '../live/store.ts';
import type { Repository } from './repositories.tsx';
import styles from './setup.module.css';

const STATES = {
  fresh: ['good', 'Up to date'],
  stale: ['warning', 'Not up to date'],
  failing: ['danger', 'Failing'],
  paused: ['neutral', 'Paused'],
  // A folder is compared with its graph when it is asked about, and a list does not ask.
  indexed: ['good', 'Indexed'],
  unindexed: ['warning', 'Not indexed yet'],
} as const;

export function RepositoryState({ repository, job }: { repository: Repository; job?: JobView }): ReactNode {
  const { name, state, stale_reason, indexed_at } = repository;
  const progress = useStore(indexing).find(({ repo }) => repo === name) ?? job?.progress;
  if (progress && state !== 'fresh') return <IndexingProgress {...progress} repo={name} />;
  const [tone, label] = STATES[state ?? (indexed_at ? 'indexed' : 'unindexed')];
  return (
    <>
      <Row>
        <Dot tone={tone} /> {label}
      </Row>
      {state !== 'paused' && stale_reason && <p className={styles.reason}>{stale_reason}</p>}
    </>
  );
}
