import { type ReactNode, useState } from 'react';
import type { FindingStatus } from '../../../contracts/findings.ts';
import type { FindingView } from '../../../contracts/operations/findings/shapes.ts';
import { useRepo } from '../../api/view.ts';
import { SelectField, TextArea } from '../../ui/fields.tsx';
import { ActionDialog } from '../admin/action-dialog.tsx';
import { client } from '../live/client.ts';
import { optionsOf, STATUS_LABELS } from './labels.tsx';

const EFFECTS: Record<FindingStatus, string> = {
  open: 'It is active, and counts for the gate.',
  acknowledged: 'It stays active, and still counts for the gate.',
  fixed_pending_verification: 'It stays active until the next scan resolves or reopens it.',
  resolved: 'The next scan reopens it if it is still there.',
  false_positive: 'It no longer counts for the gate, on any branch.',
};

export function StatusDialog({ finding, onClose }: { finding: FindingView; onClose(): void }): ReactNode {
  const repo = useRepo();
  const [status, setStatus] = useState<FindingStatus>(finding.status === 'open' ? 'acknowledged' : 'open');
  const [reason, setReason] = useState('');
  const needsReason = status === 'false_positive';
  const act = async (): Promise<unknown> => {
    // The server refuses this too, but only after it has asked for the terminal's code.
    if (needsReason && !reason.trim())
      throw new Error('A false positive needs a reason. Say why the finding is wrong.');
    return client.call('set_finding_status', { repo, id: finding.id, status, reason: reason.trim() || undefined });
  };
  return (
    <ActionDialog title={`Change the status of ${finding.id}`} verb="Save" act={act} onClose={onClose}>
      <SelectField
        label="New status"
        hint={EFFECTS[status]}
        options={optionsOf(STATUS_LABELS)}
        value={status}
        onChange={setStatus}
      />
      <TextArea label={needsReason ? 'Reason' : 'Reason (optional)'} value={reason} onChange={setReason} />
    </ActionDialog>
  );
}
