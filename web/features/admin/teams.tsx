import { Pencil, Plus, Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TeamView } from '../../../contracts/operations/access/teams.ts';
import { LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { Row, Stack } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { client } from '../live/client.ts';
import { ACTIONS_COLUMN, Names, RemoveButton, Titled, Toolbar } from './parts.tsx';
import { TeamDialog } from './team-dialog.tsx';

export function Teams(): ReactNode {
  const all = useOperation('list_teams', { budget: LARGEST_BUDGET });
  const [editing, setEditing] = useState<{ team?: TeamView }>();
  return (
    <Stack>
      <Toolbar about="A team sees only the repositories that it is granted. Among a person's teams, the highest level counts.">
        <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
          New team
        </Button>
      </Toolbar>
      <Loaded query={all}>
        {({ teams }) =>
          teams.length === 0 ? (
            <Empty icon={Users} title="No teams yet">
              Start with a team and its grants. Then add people to it, and issue their tokens.
            </Empty>
          ) : (
            <Table
              label="Teams"
              rows={teams}
              keyOf={({ name }) => name}
              columns={[
                { title: 'Team', width: 200, cell: ({ name }) => <Titled title={name} /> },
                { title: 'Grants', cell: ({ grants }) => <Grants grants={grants} /> },
                {
                  title: 'Sign-in groups',
                  width: 260,
                  cell: ({ groups, group_scope }) => (
                    <>
                      <Names names={groups} otherwise="None" />
                      {groups.length > 0 && <span className="muted">, up to {group_scope}</span>}
                    </>
                  ),
                },
                {
                  ...ACTIONS_COLUMN,
                  cell: (team) => (
                    <Row gap={1}>
                      <IconButton
                        size="small"
                        icon={Pencil}
                        label={`Edit ${team.name}`}
                        onClick={() => setEditing({ team })}
                      />
                      <RemoveButton
                        what={team.name}
                        consequence="Its members lose what it was granted."
                        act={() => client.call('remove_team', { name: team.name })}
                      />
                    </Row>
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
      {editing && (
        <TeamDialog
          team={editing.team}
          taken={all.data?.teams.map(({ name }) => name) ?? []}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Stack>
  );
}

function Grants({ grants }: Pick<TeamView, 'grants'>): ReactNode {
  if (grants.length === 0) return <span className="muted">Sees nothing</span>;
  return (
    <Row gap={1} wraps>
      {grants.map(({ repo, level }) => (
        <Badge key={repo} tone={level === 'code' ? 'accent' : 'neutral'}>
          {repo === '*' ? 'All' : repo}: {level}
        </Badge>
      ))}
    </Row>
  );
}
