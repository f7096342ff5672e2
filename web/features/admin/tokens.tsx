import { KeyRound, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { usePages } from '../../api/operations.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Switch } from '../../ui/fields.tsx';
import { Time } from '../../ui/format.tsx';
import { CodeBlock, Stack } from '../../ui/layout.tsx';
import { More } from '../../ui/paging.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { client } from '../live/client.ts';
import { ACTIONS_COLUMN, RemoveButton, Titled, Toolbar } from './parts.tsx';
import { TokenDialog } from './token-dialog.tsx';

export function Tokens(): ReactNode {
  const [showsEnded, setShowsEnded] = useState(false);
  const all = usePages('list_tokens', { all: showsEnded });
  const [isIssuing, setIssuing] = useState(false);
  const [secret, setSecret] = useState<string>();
  const forget = (): void => setSecret(undefined);
  return (
    <Stack>
      <Toolbar about="A token sees what its person's teams see.">
        <Switch label="Show ended ones" value={showsEnded} onChange={setShowsEnded} />
        <Button variant="primary" icon={Plus} onClick={() => setIssuing(true)}>
          Issue a token
        </Button>
      </Toolbar>
      <Loaded query={all}>
        {({ pages }) =>
          pages[0]!.page.total === 0 ? (
            <Empty icon={KeyRound} title={showsEnded ? 'No token was issued yet' : 'No token is active'}>
              Issue one for each agent or browser, so that each can be revoked alone.
            </Empty>
          ) : (
            <Table
              label="Tokens"
              rows={pages.flatMap((page) => page.tokens)}
              keyOf={({ id }) => id}
              columns={[
                { title: 'Person', cell: ({ person, note }) => <Titled title={person}>{note}</Titled> },
                { title: 'Used by', cell: ({ kind }) => (kind === 'agent' ? 'An agent' : 'The person') },
                { title: 'Scope', cell: ({ scope }) => scope },
                { title: 'Id', cell: ({ id }) => <code>{id}</code> },
                { title: 'Issued', cell: ({ issued_at }) => <Time at={issued_at} /> },
                {
                  title: 'Expires',
                  cell: ({ state, expires_at }) =>
                    state === 'active' ? (
                      <time dateTime={expires_at}>
                        {new Date(expires_at).toLocaleDateString('en', { dateStyle: 'medium' })}
                      </time>
                    ) : (
                      <Badge>{state === 'revoked' ? 'Revoked' : 'Expired'}</Badge>
                    ),
                },
                {
                  ...ACTIONS_COLUMN,
                  cell: ({ id, state }) =>
                    state === 'active' && (
                      <RemoveButton
                        verb="Revoke"
                        what={`token ${id}`}
                        consequence="Whoever uses it is locked out within a second. This cannot be undone."
                        act={() => client.call('revoke_token', { id })}
                      />
                    ),
                },
              ]}
            />
          )
        }
      </Loaded>
      <More query={all} />
      {isIssuing && <TokenDialog onIssued={setSecret} onClose={() => setIssuing(false)} />}
      {secret && !isIssuing && (
        <Dialog
          title="Copy the token now"
          description="It is shown only this once. The server keeps nothing but its hash."
          isWide
          onClose={forget}
          actions={
            <Button variant="primary" onClick={forget}>
              Done
            </Button>
          }
        >
          <CodeBlock text={secret} />
        </Dialog>
      )}
    </Stack>
  );
}
