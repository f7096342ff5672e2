import { type ReactNode, useState } from 'react';
import type { Input } from '../../api/operations.ts';
import { Checkbox, TextArea, TextField } from '../../ui/fields.tsx';
import { counted } from '../../ui/format.tsx';
import { Row } from '../../ui/layout.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { toast } from '../../ui/toast.tsx';
import { ActionDialog } from '../admin/action-dialog.tsx';
import { client } from '../live/client.ts';

const SOURCES = [
  { value: 'list', label: 'By URL' },
  { value: 'github', label: 'GitHub organisation' },
  { value: 'gitlab', label: 'GitLab group' },
] as const;
const NAMED_REFUSALS = 3;

export function AddRemote({ onClose }: { onClose(): void }): ReactNode {
  const [source, setSource] = useState<(typeof SOURCES)[number]['value']>('list');
  const [list, setList] = useState('');
  const [group, setGroup] = useState('');
  const [baseUrl, setBaseUrl] = useState('');
  const [more, setMore] = useState({ archived: false, forks: false });
  const input = source === 'list' ? { list } : { [source]: group, base_url: baseUrl.trim() || undefined, ...more };

  return (
    <ActionDialog title="Add a git remote" verb="Add" act={() => add(input)} onClose={onClose}>
      <Row>
        <Segmented label="What to add" value={source} onChange={setSource} options={SOURCES} />
      </Row>
      {source === 'list' ? (
        <TextArea
          label="URLs"
          required
          autoFocus
          spellCheck={false}
          placeholder="https://github.com/your-organisation/shop.git"
          hint="One on each line. A branch and then a name may follow it."
          value={list}
          onChange={setList}
        />
      ) : (
        <>
          <TextField
            label={source === 'github' ? 'Organisation' : 'Full path of the group'}
            required
            value={group}
            onChange={setGroup}
          />
          <TextField
            label="Address"
            hint="Only for a host of your own."
            type="url"
            value={baseUrl}
            onChange={setBaseUrl}
          />
          <Row gap={4}>
            <Checkbox
              label="Archived ones too"
              value={more.archived}
              onChange={(archived) => setMore({ ...more, archived })}
            />
            <Checkbox label="Forks too" value={more.forks} onChange={(forks) => setMore({ ...more, forks })} />
          </Row>
        </>
      )}
    </ActionDialog>
  );
}

async function add(input: Input<'add_repos'>): Promise<void> {
  const { added, known, refused } = await client.call('add_repos', input);
  const outcome = `Added ${counted(added.length, 'repository', 'repositories')}${known ? `; ${known} already registered` : ''}.`;
  if (refused.length === 0) return toast(outcome);
  const reasons = refused.slice(0, NAMED_REFUSALS).map(({ entry, reason }) => `${entry}: ${reason}`);
  throw new Error(`${outcome} Refused ${refused.length}. ${reasons.join(' ')}`);
}
