import { type ReactNode, useState } from 'react';
import type { TokenView } from '../../../contracts/operations/access/tokens.ts';
import { LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { SelectField, TextField } from '../../ui/fields.tsx';
import { Failure, Notice } from '../../ui/states.tsx';
import { client } from '../live/client.ts';
import { useSession } from '../live/session.ts';
import { ActionDialog } from './action-dialog.tsx';
import styles from './admin.module.css';
import { SCOPE_OPTIONS } from './choices.ts';

const KINDS = [
  { value: 'agent', label: 'An agent of theirs' },
  { value: 'person', label: 'The person, in a browser' },
] as const;

export function TokenDialog({ onIssued, onClose }: { onIssued(secret: string): void; onClose(): void }): ReactNode {
  const { place } = useSession();
  const people = useOperation('list_people', { budget: LARGEST_BUDGET });
  const names = people.data?.people.map(({ name }) => ({ value: name, label: name })) ?? [];
  const [person, setPerson] = useState('');
  const [kind, setKind] = useState<TokenView['kind']>('agent');
  const [scope, setScope] = useState<TokenView['scope']>('read');
  const [days, setDays] = useState('90');
  const [note, setNote] = useState('');

  async function issue(): Promise<void> {
    const input = { person, kind, scope, days: Number(days), note: note.trim() || undefined };
    onIssued((await client.call('issue_token', input)).secret);
  }

  return (
    <ActionDialog title="Issue a token" verb="Issue" act={issue} onClose={onClose}>
      {people.error && <Failure error={people.error} retry={people.refetch} />}
      <div className={styles.fields}>
        <SelectField
          label="Person"
          required
          value={person}
          onChange={setPerson}
          options={[
            { value: '', label: people.data && names.length === 0 ? 'Add a person first' : 'Choose' },
            ...names,
          ]}
        />
        <SelectField label="Used by" value={kind} onChange={setKind} options={KINDS} />
      </div>
      <div className={styles.fields}>
        <SelectField label="Scope" value={scope} onChange={setScope} options={SCOPE_OPTIONS} />
        <TextField
          label="Days until it expires"
          type="number"
          required
          min={1}
          max={730}
          value={days}
          onChange={setDays}
        />
      </div>
      <TextField label="What it is for" maxLength={200} value={note} onChange={setNote} />
      {kind === 'person' && place !== 'platform' && (
        <Notice>
          On this machine, only a token from <code>codeatlas token issue</code> on a terminal can approve decisions.
        </Notice>
      )}
    </ActionDialog>
  );
}
