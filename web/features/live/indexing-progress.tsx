import type { ReactNode } from 'react';
import type { JobView } from '../../../contracts/operations/jobs.ts';
import { Progress } from '../../ui/states.tsx';
import styles from './live.module.css';

const PHASES = {
  fetch: 'Fetching',
  scan: 'Scanning',
  parse: 'Parsing',
  link: 'Linking',
  write: 'Writing',
  model: 'Asking the model',
  advisories: 'Reading advisories',
};

export function IndexingProgress({
  repo,
  phase,
  done,
  total,
}: NonNullable<JobView['progress']> & { repo: string }): ReactNode {
  const isCounted = total > 1;
  return (
    <div className={styles.progress}>
      <span>
        {PHASES[phase]} {isCounted && `${done.toLocaleString('en')} of ${total.toLocaleString('en')}`}
      </span>
      <Progress label={`Progress of ${repo}`} done={done} total={isCounted ? total : undefined} />
    </div>
  );
}
