import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskView } from '../../../contracts/operations/intent/change-tasks.ts';
import type { ProvenanceView } from '../../../contracts/operations/intent/shapes.ts';
import { Dot, ModelMark, type Tone } from '../../ui/badge.tsx';
import { Time } from '../../ui/format.tsx';
import { Row } from '../../ui/layout.tsx';
import { actorName, Remark } from '../../ui/listing.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import { Notice } from '../../ui/states.tsx';
import styles from './tasks.module.css';

/** What has happened to a task, and what it waits for. */
export function Timeline({ task }: { task: TaskView }): ReactNode {
  const { status, author, claimant, report, cancellation, changed_files } = task;
  return (
    <ol className={styles.timeline} aria-label="Progress">
      <Step title="Created" by={author} />
      {claimant && <Step title="Claimed" by={claimant} />}
      {report && (
        <Step title="Reported" by={report.by}>
          <Report report={report} />
        </Step>
      )}
      {status === 'open' && changed_files.length === 0 && <Step title="Waiting for a claim" tone="accent" />}
      {status === 'claimed' && <Step title="Waiting for a report" tone="accent" />}
      {status === 'needs-review' && (
        <Step title="Not verified" tone="warning">
          <Notice tone="warning">
            <ul className={styles.objections}>
              {report!.objections.map((text, index) => (
                <li key={index}>{text}</li>
              ))}
            </ul>
          </Notice>
          <Remark>The claimant can report again.</Remark>
        </Step>
      )}
      {status === 'verified' && <Step title="A rescan found the dependency gone" tone="good" />}
      {cancellation && (
        <Step title="Cancelled" by={cancellation.by}>
          {cancellation.reason && <ExactProse text={cancellation.reason} />}
        </Step>
      )}
    </ol>
  );
}

interface StepProps {
  title: string;
  by?: ProvenanceView;
  tone?: Tone;
  children?: ReactNode;
}

function Step({ title, by, tone = 'neutral', children }: StepProps): ReactNode {
  return (
    <li>
      <Dot tone={tone} />
      <div>
        <p>
          {title}
          {by && (
            <span className="muted">
              {' '}
              by {actorName(by)}, <Time at={by.at} />
            </span>
          )}
        </p>
        {children}
      </div>
    </li>
  );
}

function Report({ report: { by, summary, checks } }: { report: NonNullable<TaskView['report']> }): ReactNode {
  return (
    <>
      {summary && (
        <Row wraps>
          <ExactProse text={summary} />
          {by.kind === 'agent' && <ModelMark />}
        </Row>
      )}
      {checks.map(({ name, passed }, index) => (
        <p key={index} className={styles.check} data-passed={passed}>
          {passed ? <Check size={14} /> : <X size={14} />} <code>{name}</code> {passed ? 'passed' : 'failed'}
        </p>
      ))}
      {checks.length > 0 && <Remark>As the claimant told them. Codeatlas does not run checks.</Remark>}
    </>
  );
}
