import type { ReactNode } from 'react';
import type { Row } from '../../../contracts/operations/evidence/shapes.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { asSentence, sentenceOf } from '../../ui/format.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import styles from './fidelity.module.css';

/** For these, "no" is the good answer. */
const FAULTS: Row['aspect'][] = ['open_contradictions', 'stale_evidence'];
/** Here "no" means that nobody has done it yet, and not that something is broken. */
const OMISSIONS: Row['aspect'][] = ['intent_approved', 'tests_present', 'stale_evidence'];

/** In a narrow place, each reason goes under its aspect. */
export function FidelityTable({ rows }: { rows: readonly Row[] }): ReactNode {
  return (
    <div className={styles.frame}>
      <table className={styles.table} aria-label="Fidelity">
        <tbody>
          {rows.map((row) => (
            <tr key={row.aspect}>
              <th scope="row">{sentenceOf(row.aspect)}</th>
              <td>
                <FidelityAnswer row={row} />
              </td>
              <td className={styles.reason}>
                <ExactProse text={asSentence(row.reason)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function FidelityAnswer({ row }: { row: Row }): ReactNode {
  return (
    <Badge tone={toneOf(row)} title={asSentence(row.reason)}>
      {sentenceOf(row.answer)}
    </Badge>
  );
}

function toneOf({ aspect, answer }: Row): Tone {
  if (answer === 'not_checked') return 'neutral';
  if (answer === (FAULTS.includes(aspect) ? 'no' : 'yes')) return 'good';
  return answer === 'partly' || OMISSIONS.includes(aspect) ? 'warning' : 'danger';
}
