import { type FormEvent, type ReactNode, useState } from 'react';
import type { Discovery, Member } from '../../../contracts/operations/reasoning/discover-feature.ts';
import { useAction } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Badge, ModelMark } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Checkbox, TextField } from '../../ui/fields.tsx';
import { sentenceOf } from '../../ui/format.tsx';
import { Section } from '../../ui/layout.tsx';
import { NodeLink, PlaceLink, shortName } from '../../ui/links.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Failure } from '../../ui/states.tsx';
import { toast } from '../../ui/toast.tsx';
import { useMayRule } from '../feature/rights.ts';
import styles from './ask.module.css';

/** The code that a description found, to confirm as a feature under any name, or to reject. */
export function Proposal({ found, onEnd }: { found: Discovery; onEnd(saved?: string): void }): ReactNode {
  const repo = useRepo();
  const { members, proposal, name: suggested } = found;
  const isOpen = useMayRule() && proposal !== undefined;
  const [name, setName] = useState(suggested?.text ?? '');
  const [without, setWithout] = useState<string[]>([]);
  const confirming = useAction('confirm_feature', { showsFailure: true });
  const confirm = (event: FormEvent): void => {
    event.preventDefault();
    confirming.mutate(
      { repo, proposal: proposal!, name, without },
      {
        onSuccess(saved) {
          toast(`Saved the feature ${saved.name}.`);
          onEnd(saved.id);
        },
      },
    );
  };
  const reject = (): void => {
    toast('Rejected. Nothing was saved.');
    onEnd();
  };
  return (
    <Section title={isOpen ? 'Proposed feature' : 'Members'} count={members.length - without.length}>
      <div className={styles.proposal}>
        <ul aria-label="Members">
          {members.map((member) => (
            <MemberRow key={member.id} member={member}>
              {isOpen && (
                <Checkbox
                  label={<span className="visually-hidden">Include {shortName(member.id)}</span>}
                  value={!without.includes(member.id)}
                  onChange={(isIn) =>
                    setWithout(isIn ? without.filter((id) => id !== member.id) : [...without, member.id])
                  }
                />
              )}
            </MemberRow>
          ))}
        </ul>
        {isOpen && (
          <form onSubmit={confirm}>
            <TextField label="Name" required maxLength={80} value={name} onChange={setName} />
            {suggested?.source === 'model' && name === suggested.text && <ModelMark model={found.model.name} />}
            <Button onClick={reject}>Reject</Button>
            <Button
              type="submit"
              variant="primary"
              disabled={!name.trim() || without.length === members.length}
              isBusy={confirming.isPending}
            >
              Confirm feature
            </Button>
          </form>
        )}
      </div>
      {confirming.error && <Failure error={confirming.error} />}
    </Section>
  );
}

function MemberRow({ member, children }: { member: Member; children: ReactNode }): ReactNode {
  const { id, role, source, by_summary, path, start, end, summary } = member;
  return (
    <li>
      {children}
      <div>
        <div className={styles.title}>
          <NodeLink id={id} className={`${styles.name} truncate`} />
          <Badge tone={role === 'core' ? 'accent' : 'neutral'}>{sentenceOf(role)}</Badge>
          {source === 'model' && <Badge tone="model">Added by a model</Badge>}
          {by_summary && <Badge tone="model">Found by a model's summary</Badge>}
          <PlaceLink path={path} line={start} end={end} className={`${styles.place} truncate`} />
        </div>
        {summary && (
          <div className={styles.remark}>
            <Prose text={summary} />
          </div>
        )}
      </div>
    </li>
  );
}
