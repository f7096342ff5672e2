import { CircleUserRound, KeyRound, Lock, LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOperation } from '../../api/operations.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { counted, Time } from '../../ui/format.tsx';
import { Facts, Row, Stack } from '../../ui/layout.tsx';
import { Popover } from '../../ui/menu.tsx';
import { Loaded } from '../../ui/states.tsx';
import { toastFailure } from '../../ui/toast.tsx';
import { lock, signOut } from './entering.ts';
import { askForCode, useSession } from './session.ts';

export function AccountMenu(): ReactNode {
  const { place } = useSession();
  return (
    <Popover label="Account" align="end" trigger={<IconButton icon={CircleUserRound} label="Account" />}>
      <Stack>{place === 'local' ? <OwnMachine /> : <Account />}</Stack>
    </Popover>
  );
}

function OwnMachine(): ReactNode {
  const isConfirmed = useSession().rights.kind === 'person';
  return (
    <>
      <p>
        {isConfirmed
          ? "This tab has the terminal's code, so what it saves counts as yours, and it may approve decisions and manage access."
          : "Without the terminal's code, what this tab saves counts as an agent's. Approving a decision and managing access need it."}
      </p>
      <Row>
        <Button
          icon={isConfirmed ? Lock : KeyRound}
          onClick={() => (isConfirmed ? lock() : askForCode()).catch(toastFailure)}
        >
          {isConfirmed ? 'Lock this tab' : 'Enter the code'}
        </Button>
      </Row>
    </>
  );
}

function Account(): ReactNode {
  const access = useOperation('get_my_access', {});
  return (
    <>
      <Loaded query={access}>
        {({ token, page }) => (
          <Facts
            facts={{
              'Signed in as': token?.kind === 'agent' ? `An agent of ${token.name}` : token?.name,
              Scope: token?.scope,
              Teams: token?.teams.join(', '),
              Sees: counted(page.total, 'repository', 'repositories'),
              Expires: token?.expires_at && <Time at={token.expires_at} />,
            }}
          />
        )}
      </Loaded>
      <Row>
        <Button icon={LogOut} onClick={signOut}>
          Sign out
        </Button>
      </Row>
    </>
  );
}
