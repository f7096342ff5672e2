import { ChevronRight, Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DecisionStatus } from '../../../../contracts/decisions.ts';
import type { DecisionView } from '../../../../contracts/operations/intent/decisions.ts';
import { Badge, type Tone } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/button.tsx';
import { sentenceOf } from '../../../ui/format.tsx';
import { Row } from '../../../ui/layout.tsx';
import { Notice } from '../../../ui/states.tsx';
import { useMayRule, useMayWrite } from '../rights.ts';
import { DecisionText } from './decision-text.tsx';
import styles from './decisions.module.css';
import { ProposalDialog } from './proposal-dialog.tsx';
import { type Ruling, RulingDialog } from './ruling-dialog.tsx';
import { Trail } from './trail.tsx';

const TONES: Partial<Record<DecisionStatus, Tone>> = { proposed: 'accent', approved: 'good', implemented: 'good' };

interface DecisionCardProps {
  decision: DecisionView;
  namesFeature: boolean;
  isAlone: boolean;
}

export function DecisionCard({ decision, namesFeature, isAlone }: DecisionCardProps): ReactNode {
  const { id, title, status, version, in_force, feature, obstacle, events } = decision;
  // A dialog keeps the version that it opened with, so nobody approves a revision that came in meanwhile.
  const [dialog, setDialog] = useState<{ act: Ruling | 'edit'; read: DecisionView }>();
  const [mayWrite, mayRule] = [useMayWrite(), useMayRule()];
  const isProposal = status === 'proposed';
  const isLocked = events.some((event) => event.status === 'approved');
  const button = (act: Ruling | 'edit', label: string): ReactNode => (
    <Button
      size="small"
      variant={act === 'approve' ? 'primary' : 'secondary'}
      disabled={act === 'approve' && obstacle !== undefined}
      onClick={() => setDialog({ act, read: decision })}
    >
      {label}
    </Button>
  );
  const close = (): void => setDialog(undefined);
  return (
    <article className={styles.card} aria-label={title}>
      <details open={isProposal || in_force || isAlone}>
        <summary>
          <ChevronRight size={14} />
          <div>
            <h3>{title}</h3>
            <span className={styles.remark}>
              {[
                namesFeature && feature && (feature.now?.name ?? feature.named),
                id,
                version > 1 && `version ${version}`,
              ]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </div>
          <Badge tone={TONES[status]}>{sentenceOf(status)}</Badge>
        </summary>
        <div className={styles.content}>
          <div className={styles.text} data-locked={isLocked || undefined}>
            {isLocked && (
              <p className={styles.lock}>
                <Lock size={12} /> {in_force ? 'Locked and in force' : 'Locked, and no longer in force'}
              </p>
            )}
            <DecisionText decision={decision} namesFeature={namesFeature} />
          </div>
          <Trail decision={decision} />
          {obstacle && <Notice tone="warning">It cannot be approved: {obstacle}</Notice>}
          {mayWrite && (isProposal || in_force) && (
            <Row wraps>
              {isProposal && mayRule && button('approve', 'Approve')}
              {isProposal && mayRule && button('reject', 'Reject')}
              {button('edit', isProposal ? 'Revise' : 'Propose a replacement')}
              {in_force && mayRule && button('close', status === 'approved' ? 'Close decision' : 'Retire')}
            </Row>
          )}
        </div>
      </details>
      {dialog &&
        (dialog.act === 'edit' ? (
          <ProposalDialog former={dialog.read} onClose={close} />
        ) : (
          <RulingDialog ruling={dialog.act} decision={dialog.read} onClose={close} />
        ))}
    </article>
  );
}
