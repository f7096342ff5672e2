import { Plus, X } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { TeamView } from '../../../contracts/operations/access/teams.ts';
import { useRepositories } from '../../api/view.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { SelectField, TextArea, TextField } from '../../ui/fields.tsx';
import { Row } from '../../ui/layout.tsx';
import { toast } from '../../ui/toast.tsx';
import { client } from '../live/client.ts';
import { ActionDialog } from './action-dialog.tsx';
import styles from './admin.module.css';
import { requireNew, SCOPE_OPTIONS } from './choices.ts';

type Grant = TeamView['grants'][number];

const LEVELS = [
  { value: 'code', label: 'Code: everything' },
  { value: 'metadata', label: 'Metadata: no source' },
  { value: 'none', label: 'None: an exception' },
] as const;

export function TeamDialog({ team, taken, onClose }: { team?: TeamView; taken: string[]; onClose(): void }): ReactNode {
  // A first try may have saved the team and failed on a grant.
  const [takenAtFirst] = useState(taken);
  const [name, setName] = useState(team?.name ?? '');
  const [grants, setGrants] = useState<Grant[]>(team?.grants ?? [{ repo: '', level: 'code' }]);
  const [groups, setGroups] = useState(team?.groups.join('\n') ?? '');
  const [scope, setScope] = useState(team?.group_scope ?? 'read');

  async function save(): Promise<void> {
    if (!team) requireNew('team', name, takenAtFirst);
    const saved = await client.call('save_team', { name, groups: groups.split('\n'), group_scope: scope });
    await saveGrants(saved.team, grants);
  }

  return (
    <ActionDialog title={team ? `Edit ${team.name}` : 'New team'} verb="Save" act={save} onClose={onClose}>
      {!team && <TextField label="Name" required value={name} onChange={setName} />}
      <GrantFields grants={grants} onChange={setGrants} />
      <TextArea
        label="Sign-in groups"
        rows={2}
        hint="Those of your OIDC provider whose members belong to this team, one on each line."
        value={groups}
        onChange={setGroups}
      />
      {groups.trim() && (
        <SelectField label="Highest scope of these groups" value={scope} onChange={setScope} options={SCOPE_OPTIONS} />
      )}
    </ActionDialog>
  );
}

/** Exceptions are saved first and removed last, so that a wide grant is never in force without them. */
async function saveGrants({ name: team, grants: held }: TeamView, typed: Grant[]): Promise<void> {
  const wanted = typed
    .map(({ repo, level }) => ({ repo: repo.trim().toLowerCase(), level }))
    .filter(({ repo }) => repo);
  const changed = wanted.filter(({ repo, level }) => !held.some((old) => old.repo === repo && old.level === level));
  const dropped = held.filter(({ repo }) => !wanted.some((each) => each.repo === repo));
  for (const { value } of LEVELS.toReversed()) {
    for (const grant of changed.filter(({ level }) => level === value)) {
      const { note } = await client.call('save_grant', { team, ...grant });
      if (note) toast(note);
    }
  }
  for (const { value } of LEVELS) {
    for (const { repo } of dropped.filter(({ level }) => level === value))
      await client.call('remove_grant', { team, repo });
  }
}

function GrantFields({ grants, onChange }: { grants: Grant[]; onChange(grants: Grant[]): void }): ReactNode {
  const names = useId();
  const repositories = useRepositories().data?.repositories ?? [];
  return (
    <fieldset className={styles.group}>
      <legend>Grants</legend>
      {grants.map((grant, index) => (
        <div key={index} className={styles.fields}>
          <TextField
            label={`Repository ${index + 1}`}
            isLabelHidden
            placeholder="A name, pay-* or *"
            list={names}
            value={grant.repo}
            onChange={(repo) => onChange(grants.with(index, { ...grant, repo }))}
          />
          <SelectField
            label={`Level ${index + 1}`}
            isLabelHidden
            value={grant.level}
            options={LEVELS}
            onChange={(level) => onChange(grants.with(index, { ...grant, level }))}
          />
          <IconButton
            icon={X}
            label={`Remove grant ${index + 1}`}
            onClick={() => onChange(grants.toSpliced(index, 1))}
          />
        </div>
      ))}
      <datalist id={names}>
        {repositories.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Row justify="space-between">
        <Button size="small" icon={Plus} onClick={() => onChange([...grants, { repo: '', level: 'code' }])}>
          Add a grant
        </Button>
        {grants.length > 1 && <span className="muted">The most specific one counts.</span>}
      </Row>
    </fieldset>
  );
}
