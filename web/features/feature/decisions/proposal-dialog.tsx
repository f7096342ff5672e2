import { type ReactNode, useState } from 'react';
import type { Miss } from '../../../../contracts/operations/answer.ts';
import type { DecisionView } from '../../../../contracts/operations/intent/decisions.ts';
import { type Input, isMiss } from '../../../api/operations.ts';
import { useRepo } from '../../../api/view.ts';
import { Checkbox, TextArea, TextField } from '../../../ui/fields.tsx';
import { ActionDialog } from '../../admin/action-dialog.tsx';
import { Authorship } from '../../live/authorship.tsx';
import { client } from '../../live/client.ts';
import { type Draft, draftOf, inputOf, nameOf } from './draft.ts';
import { Lines } from './lines.tsx';

const MOST_CANDIDATES = 5;

interface ProposalDialogProps {
  /** Without it or `former`, the form asks for one. */
  feature?: { id: string; name: string };
  /** A proposal to revise, or a decision in force to replace. */
  former?: DecisionView;
  onClose(): void;
}

export function ProposalDialog({ feature, former, onClose }: ProposalDialogProps): ReactNode {
  const repo = useRepo();
  const [draft, setDraft] = useState(() => draftOf(former));
  const [named, setNamed] = useState('');
  const [isPlanned, setPlanned] = useState(false);
  const field = <Key extends keyof Draft>(key: Key): { value: Draft[Key]; onChange(value: Draft[Key]): void } => ({
    value: draft[key],
    onChange: (value) => setDraft({ ...draft, [key]: value }),
  });

  const standing = (): Partial<Input<'propose_decision'>> => {
    if (former?.in_force) return { feature: nameOf(former.feature) || undefined, replaces: former.id };
    if (former) return { revises: former.id, replaces: former.replaces };
    return { feature: feature?.id ?? (named.trim() || undefined), new_feature: isPlanned };
  };
  const propose = async (): Promise<void> => {
    const answer = await client.call('propose_decision', { repo, ...inputOf(draft), ...standing() });
    if (isMiss(answer)) throw new Error(complaintAbout(answer.miss));
  };
  const title = former
    ? `${former.in_force ? 'Propose a replacement for' : 'Revise'} ${former.id}`
    : `Propose a decision${feature ? ` for ${feature.name}` : ''}`;

  return (
    <ActionDialog
      title={title}
      description="It binds nothing until a person approves it."
      verb={former && !former.in_force ? 'Save the revision' : 'Propose'}
      isWide
      act={propose}
      onClose={onClose}
    >
      <TextField label="Title" required maxLength={200} {...field('title')} />
      {!feature && !former && (
        <>
          <TextField label="Feature (optional)" required={isPlanned} value={named} onChange={setNamed} />
          <Checkbox label="This feature does not exist yet" value={isPlanned} onChange={setPlanned} />
        </>
      )}
      <TextArea label="What the code is meant to do" required maxLength={4000} {...field('behaviour')} />
      <TextArea label="Why (optional)" rows={2} maxLength={4000} {...field('rationale')} />
      <Lines title="Steps, in order" noun="step" {...field('steps')} />
      <Lines title="Must hold" noun="constraint" {...field('constraints')} />
      <Lines title="Must not happen" noun="prohibition" {...field('prohibitions')} />
      <TextArea
        label="Other code that it governs (optional)"
        rows={1}
        placeholder="A file, folder or symbol on each line"
        {...field('governs')}
      />
      <Authorship noun="proposal" />
    </ActionDialog>
  );
}

function complaintAbout({ target, reason, advice, candidates }: Miss): string {
  const cause = {
    ambiguous: `Several things are named “${target}”.`,
    unknown: `Nothing in the index is named “${target}”.`,
    unsuitable: `“${target}” does not fit: ${advice}`,
  }[reason];
  const ids = candidates.slice(0, MOST_CANDIDATES).map(({ id }) => id);
  return ids.length > 0 ? `${cause} Try ${ids.join(' or ')}.` : cause;
}
