import { type ReactNode, useState } from 'react';
import type { DecisionView } from '../../../../contracts/operations/intent/decisions.ts';
import type { ProvenanceView } from '../../../../contracts/operations/intent/shapes.ts';
import { useOperation } from '../../../api/operations.ts';
import { useRepo } from '../../../api/view.ts';
import { Button } from '../../../ui/button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { SelectField } from '../../../ui/fields.tsx';
import { sentenceOf, Time } from '../../../ui/format.tsx';
import { ViewLink } from '../../../ui/links.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { DecisionText } from './decision-text.tsx';
import styles from './decisions.module.css';

/** Who did what with a decision, oldest first. */
export function Trail({ decision }: { decision: DecisionView }): ReactNode {
  const { version, author, events, replaces, replaced_by } = decision;
  const [showsDrafts, setShowsDrafts] = useState(false);
  return (
    <>
      <ol className={styles.trail} aria-label="Trail">
        <li>
          {version > 1 ? 'Revised' : 'Proposed'} <By by={author} />
          {replaces && (
            <div>
              In place of <DecisionLink id={replaces} />
            </div>
          )}
          {version > 1 && (
            <div>
              <Button size="small" variant="ghost" className={styles.inset} onClick={() => setShowsDrafts(true)}>
                Show earlier versions
              </Button>
            </div>
          )}
        </li>
        {events.map(({ status, by, reason }) => (
          <li key={status}>
            {status === 'implemented' ? 'Closed as implemented' : sentenceOf(status)} <By by={by} />
            {status === 'replaced' && replaced_by && (
              <div>
                With <DecisionLink id={replaced_by} />
              </div>
            )}
            {reason && <q>{reason}</q>}
          </li>
        ))}
      </ol>
      {showsDrafts && <Drafts decision={decision} onClose={() => setShowsDrafts(false)} />}
    </>
  );
}

function By({ by: { kind, name, at } }: { by: ProvenanceView }): ReactNode {
  return (
    <>
      by {name}
      {kind !== 'person' && name !== kind && ` (${kind})`}, <Time at={at} />
    </>
  );
}

function DecisionLink({ id }: { id: string }): ReactNode {
  return <ViewLink target={{ screen: '/features', keys: { decision: id } }}>{id}</ViewLink>;
}

function Drafts({ decision, onClose }: { decision: DecisionView; onClose(): void }): ReactNode {
  const repo = useRepo();
  const [version, setVersion] = useState(decision.version - 1);
  const query = useOperation('get_decisions', { repo, id: decision.id, version }, { keepsPrevious: true });
  const options = Array.from({ length: decision.version }, (_, at) => ({
    value: `${at + 1}`,
    label: `Version ${at + 1} of ${decision.version}`,
  }));
  return (
    <Dialog title={`Versions of ${decision.id}`} onClose={onClose}>
      <SelectField
        label="Version"
        isLabelHidden
        options={options}
        value={`${version}`}
        onChange={(next) => setVersion(Number(next))}
      />
      <Loaded query={query}>
        {({ decisions: [draft] }) => (
          <div className={styles.text}>
            <div>
              <h3>{draft!.title}</h3>
              <span className={styles.remark}>
                Written <By by={draft!.author} />
              </span>
            </div>
            <DecisionText decision={draft!} isExact />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
