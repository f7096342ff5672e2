import { ChevronRight, ShieldAlert, ShieldCheck } from 'lucide-react';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { CHECKS, SEVERITIES } from '../../../contracts/findings.ts';
import type { Summary } from '../../../contracts/operations/findings/shapes.ts';
import { Badge, Dot } from '../../ui/badge.tsx';
import { capitalised, counted, sentenceOf, Time } from '../../ui/format.tsx';
import { Remark } from '../../ui/listing.tsx';
import { CHECK_LABELS, SEVERITY_TONES } from './labels.tsx';
import styles from './sentinel.module.css';

export function Gate({ summary }: { summary: Summary }): ReactNode {
  const { gate, active, changes, inventory, scanned_at } = summary;
  const Icon = gate.passed ? ShieldCheck : ShieldAlert;
  const changed = Object.entries(changes).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  return (
    <section className={styles.gate} aria-label="Gate" data-passed={gate.passed}>
      <div className={styles.verdict}>
        <Icon size={22} />
        <div>
          <h2>{gate.passed ? 'The gate passes' : 'The gate fails'}</h2>
          <p>{causeOf(gate)}</p>
          <Remark>
            Scanned {counted(inventory.files, 'file')} <Time at={scanned_at} />.
            {changed.length > 0 && ` With this code: ${changed.join(', ')}.`}
          </Remark>
        </div>
        <dl className={styles.counts}>
          {SEVERITIES.map((severity) => (
            <div key={severity}>
              <dt>
                <Dot tone={SEVERITY_TONES[severity]} /> {sentenceOf(severity)}
              </dt>
              <dd className={active[severity] === 0 ? 'muted' : undefined}>{active[severity].toLocaleString('en')}</dd>
            </div>
          ))}
        </dl>
      </div>
      <Coverage summary={summary} />
    </section>
  );
}

function causeOf({ problem, fail_on, blocking, in_baseline }: Summary['gate']): string {
  if (problem) return `${capitalised(problem)}.`;
  if (fail_on === 'none') return 'It is set so that no severity fails it.';
  const noun = `active ${fail_on === 'critical' ? fail_on : `${fail_on} or graver`} finding`;
  const baseline = in_baseline > 0 ? `, apart from ${in_baseline} of any severity in the baseline` : '';
  return `${blocking > 0 ? counted(blocking, noun) : `No ${noun}`}${baseline}.`;
}

/** What was not checked is named even while the list is closed. */
function Coverage({ summary: { checks, unread_files } }: { summary: Summary }): ReactNode {
  const [isOpen, setOpen] = useQueryState('checks', parseAsBoolean.withDefault(false));
  const missed = checks.filter(({ state }) => state !== 'ran');
  const namesOf = (some: Summary['checks']): string[] => some.map(({ check }) => CHECK_LABELS[check].toLowerCase());
  const partly = [
    ...namesOf(checks.filter(({ gap }) => gap)),
    ...(unread_files > 0 ? [counted(unread_files, 'skipped or partly parsed file')] : []),
  ];
  return (
    <>
      <button type="button" className={styles.opener} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight size={14} />
        <span>
          {checks.length - missed.length} of {counted(checks.length, 'check')} ran.
          <span className="muted">
            {missed.length > 0 && ` Not checked: ${namesOf(missed).join(', ')}.`}
            {partly.length > 0 && ` Not in full: ${partly.join(', ')}.`}
          </span>
        </span>
      </button>
      {isOpen && (
        <ul className={styles.checks} aria-label="Checks">
          {checks.map(({ check, state, note, gap }) => (
            <li key={check}>
              <span>{CHECK_LABELS[check]}</span>
              {state === 'ran' && !gap ? (
                <Remark>Ran</Remark>
              ) : (
                <Badge tone={state === 'crashed' ? 'danger' : 'warning'}>
                  {state === 'ran' ? 'Ran in part' : sentenceOf(state)}
                </Badge>
              )}
              <Remark>
                {CHECKS[check]}
                {(note ?? gap) && ` (${[note, gap].filter(Boolean).join('; ')})`}
              </Remark>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
