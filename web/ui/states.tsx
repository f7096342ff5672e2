'use client';

import { CircleAlert, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../contracts/errors.ts';
import type { BlindSpots as Unread, Miss } from '../../contracts/operations/answer.ts';
import { type Found, isMiss } from '../api/operations.ts';
import { Button, Spinner } from './button.tsx';
import { counted } from './format.tsx';
import { NodeRow } from './links.tsx';
import styles from './states.module.css';

interface Query<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch(): unknown;
}

/** Shows a query's wait, failure or unknown target, and otherwise what `children` makes of its answer. */
export function Loaded<Data extends object>({
  query,
  label,
  children,
}: {
  query: Query<Data>;
  label?: string;
  children(data: Found<Data>): ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  const failure = error && <Failure error={error} retry={refetch} />;
  if (!data) return failure ?? <Loading label={label} />;
  // A refresh that fails must not take away what is being read or typed.
  return (
    <>
      {failure}
      {isMiss(data) ? <Missed miss={data.miss} /> : children(data as Found<Data>)}
    </>
  );
}

export function Empty({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className={styles.empty}>
      {Icon && <Icon size={22} />}
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}

/** It appears after a moment, so that a quick answer does not flicker. */
export function Loading({ label = 'Loading' }: { label?: string }): ReactNode {
  return (
    <div className={styles.loading} role="status" aria-busy>
      <Spinner /> {label}…
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry?(): unknown }): ReactNode {
  const action = retry && (
    <Button size="small" onClick={() => retry()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="danger" action={action}>
      {messageOf(error)}
    </Notice>
  );
}

const NOTICE_ICONS = { neutral: Info, warning: TriangleAlert, danger: CircleAlert };

/** A remark within a screen, such as what could not be told. */
export function Notice({
  tone = 'neutral',
  icon: Icon = NOTICE_ICONS[tone],
  action,
  children,
}: {
  tone?: keyof typeof NOTICE_ICONS;
  icon?: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={styles.notice} data-tone={tone} role={tone === 'danger' ? 'alert' : undefined}>
      <Icon size={14} />
      <div>{children}</div>
      {action}
    </div>
  );
}

/** The files that bear on an answer and could not be read. */
export function BlindSpots({ spots }: { spots: Unread | undefined }): ReactNode {
  if (!spots) return null;
  const more = spots.total - spots.files.length;
  return (
    <Notice tone="warning">
      Could not tell for {spots.files.map(({ path, reason }) => `${path} (${reason})`).join(', ')}
      {more > 0 && ` and ${counted(more, 'more file')}`}.
    </Notice>
  );
}

/** Without a `total` it shows only that work goes on. */
export function Progress({ label, done, total }: { label: string; done?: number; total?: number }): ReactNode {
  return <progress className={styles.progress} aria-label={label} value={total ? done : undefined} max={total} />;
}

function Missed({ miss: { target, reason, advice, candidates } }: { miss: Miss }): ReactNode {
  const verdict = {
    ambiguous: 'Several things are named',
    unknown: 'Nothing in the index is named',
    unsuitable: 'There is no answer for',
  }[reason];
  return (
    <div className={styles.missed}>
      <Notice>
        {verdict} <code>{target}</code>. {advice}
      </Notice>
      <ul>
        {candidates.map((node) => (
          <NodeRow key={node.id} node={node} />
        ))}
      </ul>
    </div>
  );
}
