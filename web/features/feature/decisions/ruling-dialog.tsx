import { type ReactNode, useState } from 'react';
import type { DecisionView } from '../../../../contracts/operations/intent/decisions.ts';
import { useRepo } from '../../../api/view.ts';
import { SelectField, TextField } from '../../../ui/fields.tsx';
import { ActionDialog } from '../../admin/action-dialog.tsx';
import { client } from '../../live/client.ts';
import { DecisionText } from './decision-text.tsx';
import styles from './decisions.module.css';

export type Ruling = 'approve' | 'reject' | 'close';

const OUTCOMES = [
  { value: 'implemented', label: 'Implemented: it stays in force' },
  { value: 'retired', label: 'Retired: it binds nothing any more' },
] as const;

interface RulingDialogProps {
  ruling: Ruling;
  decision: DecisionView;
  onClose(): void;
}

/** The client asks for the terminal's code before it sends any of these. */
export function RulingDialog({ ruling, decision, onClose }: RulingDialogProps): ReactNode {
  const { id, version, status, title, replaces } = decision;
  const outcomes = OUTCOMES.filter(({ value }) => value !== status);
  const [outcome, setOutcome] = useState(outcomes[0]!.value);
  const [reason, setReason] = useState('');
  const input = { repo: useRepo(), id, reason: reason.trim() || undefined };
  const dialog = {
    approve: {
      title: 'Approve this decision',
      description: `This exact text comes into force${replaces ? ` in place of ${replaces}` : ''}, and is locked.`,
      verb: 'Approve and lock',
      act: () => client.call('approve_decision', { ...input, version }),
    },
    reject: {
      title: 'Reject this proposal',
      description: `“${title}” stays in the trail, and never comes into force.`,
      verb: 'Reject',
      isDanger: true,
      act: () => client.call('reject_decision', { ...input, version }),
    },
    close: {
      title: 'Close this decision',
      description: title,
      verb: outcome === 'retired' ? 'Retire' : 'Close as implemented',
      isDanger: outcome === 'retired',
      act: () => client.call('close_decision', { ...input, outcome }),
    },
  }[ruling];
  return (
    <ActionDialog {...dialog} onClose={onClose}>
      {ruling === 'approve' && (
        <div className={styles.text} data-locked>
          <h3>{title}</h3>
          <DecisionText decision={decision} namesFeature isExact />
        </div>
      )}
      {ruling === 'close' && <SelectField label="Outcome" options={outcomes} value={outcome} onChange={setOutcome} />}
      <TextField label="Reason (optional)" maxLength={500} value={reason} onChange={setReason} />
    </ActionDialog>
  );
}
