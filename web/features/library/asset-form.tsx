import { type ReactNode, useState } from 'react';
import { ASSET_KINDS } from '../../../contracts/library.ts';
import type { Entry } from '../../../contracts/operations/library/shapes.ts';
import { useRepo } from '../../api/view.ts';
import { SelectField, TextArea, TextField } from '../../ui/fields.tsx';
import { ActionDialog } from '../admin/action-dialog.tsx';
import { client } from '../live/client.ts';
import type { Shown } from './asset-panel.tsx';
import { capitalised, useScopeNames } from './labels.tsx';
import styles from './library.module.css';

type Shelf = 'project' | 'shared';

const KINDS = ASSET_KINDS.map((value) => ({ value, label: capitalised(value) }));

interface AssetFormProps {
  /** The version or draft that the new draft starts from. */
  base?: Shown;
  onSaved(entry: Entry): void;
  onClose(): void;
}

export function AssetForm({ base, onSaved, onClose }: AssetFormProps): ReactNode {
  const repo = useRepo();
  const { asset, content } = base ?? {};
  const [id, setId] = useState(asset?.id ?? '');
  const [kind, setKind] = useState(asset?.kind ?? 'skill');
  const [scope, setScope] = useState<Shelf>(asset?.scope === 'shared' ? 'shared' : 'project');
  const [description, setDescription] = useState(asset?.description ?? '');
  const [body, setBody] = useState(
    content?.text
      .split('\n')
      .slice(content.body_line - 1)
      .join('\n')
      .trim() ?? '',
  );
  const [requires, setRequires] = useState(content?.requires.join(', ') ?? '');
  const [conflicts, setConflicts] = useState(content?.conflicts.join(', ') ?? '');
  const [members, setMembers] = useState(content?.members.join(', ') ?? '');
  const isProfile = kind === 'profile';

  const save = async (): Promise<void> => {
    const lists = {
      requires: listOf(requires),
      conflicts: listOf(conflicts),
      members: listOf(isProfile ? members : ''),
    };
    const input = { id, kind, scope, description, body: body.trim() || undefined, based_on: asset?.hash, repo };
    onSaved((await client.call('create_asset', { ...input, ...lists })).asset);
  };
  return (
    <ActionDialog
      title={asset ? `Edit ${asset.id}` : 'New asset'}
      description="It is saved as a draft, which no agent gets until you publish it."
      verb="Save draft"
      isWide
      act={save}
      onClose={onClose}
    >
      <div className={styles.pair}>
        {!asset && <TextField label="Id" required placeholder="release-checklist" value={id} onChange={setId} />}
        <SelectField label="Kind" options={KINDS} value={kind} onChange={setKind} />
        {(!asset || asset.scope === 'built-in') && <ShelfField value={scope} onChange={setScope} />}
      </div>
      <TextField label="Description" required value={description} onChange={setDescription} />
      {isProfile ? (
        <TextField
          label="Members"
          required
          placeholder="stay-in-scope@1, reuse-first@1"
          value={members}
          onChange={setMembers}
        />
      ) : (
        <TextArea label="Text" required rows={10} placeholder="Markdown" value={body} onChange={setBody} />
      )}
      <div className={styles.pair}>
        <TextField label="Requires" placeholder="Ids, with commas" value={requires} onChange={setRequires} />
        <TextField label="Conflicts with" placeholder="Ids, with commas" value={conflicts} onChange={setConflicts} />
      </div>
    </ActionDialog>
  );
}

export function ShelfField({ value, onChange }: { value: Shelf; onChange(value: Shelf): void }): ReactNode {
  const names = useScopeNames();
  const options = (['project', 'shared'] as const).map((each) => ({ value: each, label: names[each] }));
  return <SelectField label="Scope" options={options} value={value} onChange={onChange} />;
}

function listOf(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
