import { type ReactNode, useState } from 'react';
import type { GroupLevel } from '../../../../contracts/features.ts';
import type { GroupingEdit, MapNode } from '../../../../contracts/operations/structure/map.ts';
import { found, LARGEST_BUDGET, useAction, useOperation } from '../../../api/operations.ts';
import { Button } from '../../../ui/button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { SelectField, TextField } from '../../../ui/fields.tsx';
import { capitalised, counted } from '../../../ui/format.tsx';
import { Failure } from '../../../ui/states.tsx';
import { toast } from '../../../ui/toast.tsx';
import { Authorship } from '../../live/authorship.tsx';

export type Intent =
  { kind: 'rename' | 'merge' } | { kind: 'move' | 'create'; level: GroupLevel } | { kind: 'reset'; groups: string[] };

interface EditDialogProps {
  repo: string;
  revision: string;
  intent: Intent;
  picked: readonly MapNode[];
  onSaved(edit: GroupingEdit): void;
  onClose(): void;
}

/** What one dialog asks, and what it makes of the answer. */
interface Form {
  title: string;
  description?: string;
  /** With `choices` it is a list, and otherwise a name. */
  field?: string;
  choices?: readonly { id: string; name: string }[];
  edit(value: string): GroupingEdit;
}

const DONE = { rename: 'Renamed', merge: 'Merged', move: 'Moved', create: 'Created', reset: 'Reset' };
const LONGEST_NAME = 100;

export function EditDialog({ repo, revision, intent, picked, onSaved, onClose }: EditDialogProps): ReactNode {
  const { kind } = intent;
  const [value, setValue] = useState(kind === 'rename' ? picked[0]!.name : kind === 'merge' ? picked[0]!.id : '');
  const saving = useAction('edit_grouping', { showsFailure: true });
  const targets = useOperation(
    'get_project_graph',
    intent.kind === 'move' ? { repo, level: intent.level, budget: LARGEST_BUDGET } : undefined,
  );
  const { title, description, field, choices, edit } = formOf(intent, picked, found(targets.data)?.nodes ?? []);
  const isReady = !field || value.trim() !== '';
  const error = saving.error ?? targets.error;

  function save(): void {
    const change = edit(value.trim());
    if (isReady)
      saving.mutate(
        { repo, revision, edit: change },
        { onSuccess: () => (toast(DONE[kind]), onSaved(change), onClose()) },
      );
  }
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!isReady} isBusy={saving.isPending}>
        {capitalised(kind)}
      </Button>
    </>
  );
  return (
    <Dialog {...{ title, description, actions, onClose }} onSubmit={save}>
      {field &&
        (choices ? (
          <SelectField
            label={field}
            value={value}
            onChange={setValue}
            options={[{ value: '', label: 'Choose…' }, ...choices.map(({ id, name }) => ({ value: id, label: name }))]}
          />
        ) : (
          <TextField label={field} value={value} onChange={setValue} maxLength={LONGEST_NAME} />
        ))}
      <Authorship noun="grouping" />
      {error && <Failure error={error} />}
    </Dialog>
  );
}

function formOf(intent: Intent, picked: readonly MapNode[], targets: readonly { id: string; name: string }[]): Form {
  const members = picked.map(({ id }) => id);
  const subject = picked.length === 1 ? picked[0]!.name : counted(picked.length, 'part');
  switch (intent.kind) {
    case 'rename':
      return { title: `Rename ${subject}`, field: 'Name', edit: (name) => ({ kind: 'rename', id: members[0]!, name }) };
    case 'merge':
      return {
        title: `Merge ${subject}`,
        description: 'One of them takes over what the others hold.',
        field: 'Keep',
        choices: picked,
        edit: (into) => ({ kind: 'merge', into, groups: members.filter((id) => id !== into) }),
      };
    case 'move':
      return {
        title: `Move ${subject}`,
        field: `To the ${intent.level}`,
        choices: targets
          .filter(({ id }) => picked.some(({ parent }) => parent !== id))
          .sort((a, b) => a.name.localeCompare(b.name)),
        edit: (to) => ({ kind: 'move', members, to }),
      };
    case 'create':
      return {
        title: `New ${intent.level}`,
        description: `It will hold ${subject}.`,
        field: 'Name',
        edit: (name) => ({ kind: 'create', level: intent.level, name, members }),
      };
    case 'reset':
      return {
        title: `Reset ${counted(intent.groups.length, 'group')}`,
        description:
          'What people, agents and models saved about them is forgotten, and the grouping that the code gives comes back. You can undo this.',
        edit: () => ({ kind: 'reset', groups: intent.groups }),
      };
  }
}
