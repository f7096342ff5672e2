import { Pencil, Plus, UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LARGEST_BUDGET, type Output, useOperation } from '../../api/operations.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Row, Stack } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { client } from '../live/client.ts';
import { ActionDialog } from './action-dialog.tsx';
import { requireNew } from './choices.ts';
import { ACTIONS_COLUMN, Names, RemoveButton, Titled, Toolbar } from './parts.tsx';
import { TeamChoice } from './team-choice.tsx';

type Person = Output<'list_people'>['people'][number];

export function People(): ReactNode {
  const all = useOperation('list_people', { budget: LARGEST_BUDGET });
  const [editing, setEditing] = useState<{ person?: Person }>();
  return (
    <Stack>
      <Toolbar about="Those who hold tokens, build jobs included. Whoever uses single sign-on joins teams by group, and is not listed.">
        <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
          New person
        </Button>
      </Toolbar>
      <Loaded query={all}>
        {({ people }) =>
          people.length === 0 ? (
            <Empty icon={UserRound} title="No people yet">
              A person sees what their teams see.
            </Empty>
          ) : (
            <Table
              label="People"
              rows={people}
              keyOf={({ name }) => name}
              columns={[
                { title: 'Person', width: 280, cell: ({ name }) => <Titled title={name} /> },
                { title: 'Teams', cell: ({ teams }) => <Names names={teams} otherwise="In no team" /> },
                {
                  ...ACTIONS_COLUMN,
                  cell: (person) => (
                    <Row gap={1}>
                      <IconButton
                        size="small"
                        icon={Pencil}
                        label={`Edit ${person.name}`}
                        onClick={() => setEditing({ person })}
                      />
                      <RemoveButton
                        what={person.name}
                        consequence="All their tokens are revoked."
                        act={() => client.call('remove_person', { name: person.name })}
                      />
                    </Row>
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
      {editing && <PersonDialog {...editing} others={all.data?.people ?? []} onClose={() => setEditing(undefined)} />}
    </Stack>
  );
}

function PersonDialog({ person, others, onClose }: { person?: Person; others: Person[]; onClose(): void }): ReactNode {
  const [name, setName] = useState(person?.name ?? '');
  const [teams, setTeams] = useState(person?.teams ?? []);

  async function save(): Promise<void> {
    if (!person)
      requireNew(
        'person',
        name,
        others.map((each) => each.name),
      );
    await client.call('save_person', {
      name,
      join: teams,
      leave: person?.teams.filter((team) => !teams.includes(team)),
    });
  }

  return (
    <ActionDialog title={person ? `Edit ${person.name}` : 'New person'} verb="Save" act={save} onClose={onClose}>
      {!person && <TextField label="Name" required value={name} onChange={setName} />}
      <TeamChoice label="Teams" value={teams} onChange={setTeams} />
    </ActionDialog>
  );
}
