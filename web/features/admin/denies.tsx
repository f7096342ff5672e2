import { EyeOff, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { counted } from '../../ui/format.tsx';
import { Stack } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { toast } from '../../ui/toast.tsx';
import { client } from '../live/client.ts';
import { ActionDialog } from './action-dialog.tsx';
import { ACTIONS_COLUMN, Names, RemoveButton, Toolbar } from './parts.tsx';
import { TeamChoice } from './team-choice.tsx';

export function Denies(): ReactNode {
  const all = useOperation('list_denies', { budget: LARGEST_BUDGET });
  const [isAdding, setAdding] = useState(false);
  return (
    <Stack>
      <Toolbar about="A denied path answers as if it did not exist, whatever the grants say.">
        <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
          Deny a path
        </Button>
      </Toolbar>
      <Loaded query={all}>
        {({ denies }) =>
          denies.length === 0 ? (
            <Empty icon={EyeOff} title="No path is denied">
              Secret files, such as keys, are never indexed in the first place.
            </Empty>
          ) : (
            <Table
              label="Denied paths"
              rows={denies}
              keyOf={({ repo, glob }) => `${repo} ${glob}`}
              columns={[
                { title: 'Paths', cell: ({ glob }) => <code>{glob}</code> },
                { title: 'Repositories', cell: ({ repo }) => (repo === '*' ? 'All' : repo) },
                { title: 'Hidden from', cell: ({ teams }) => teams.join(', ') || 'Everyone' },
                { title: 'Except', cell: ({ except }) => <Names names={except} otherwise="Nobody" /> },
                {
                  ...ACTIONS_COLUMN,
                  cell: ({ repo, glob }) => (
                    <RemoveButton
                      what={`the deny of ${glob}`}
                      consequence="These paths show again to everyone who is granted their repository."
                      act={() => client.call('remove_deny', { repo, glob })}
                    />
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
      {isAdding && <DenyDialog onClose={() => setAdding(false)} />}
    </Stack>
  );
}

function DenyDialog({ onClose }: { onClose(): void }): ReactNode {
  const [deny, setDeny] = useState({ glob: '', repo: '*', teams: [] as string[], except: [] as string[] });

  async function save(): Promise<void> {
    const { files } = await client.call('save_deny', deny);
    toast(`Denied. It matches ${counted(files, 'indexed file')}.`);
  }

  return (
    <ActionDialog title="Deny a path" verb="Deny" act={save} onClose={onClose}>
      <TextField
        label="Paths"
        required
        spellCheck={false}
        hint="As in .gitignore: keys/ and *.pem match at any depth, and /src/keys at the root."
        value={deny.glob}
        onChange={(glob) => setDeny({ ...deny, glob })}
      />
      <TextField
        label="Repositories"
        required
        hint="A name, the start of names such as pay-*, or * for all."
        value={deny.repo}
        onChange={(repo) => setDeny({ ...deny, repo })}
      />
      <TeamChoice
        label="Hide from"
        hint="With none ticked, from everyone."
        value={deny.teams}
        onChange={(teams) => setDeny({ ...deny, teams })}
      />
      <TeamChoice
        label="Except"
        hint="Administrators must see all code to add repositories and read the audit log."
        value={deny.except}
        onChange={(except) => setDeny({ ...deny, except })}
      />
    </ActionDialog>
  );
}
