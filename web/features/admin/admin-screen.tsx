'use client';

import { KeyRound, Lock } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Empty } from '../../ui/states.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { askForCode, useSession } from '../live/session.ts';
import { AuditLog } from './audit-log.tsx';
import { Denies } from './denies.tsx';
import { People } from './people.tsx';
import { Teams } from './teams.tsx';
import { Tokens } from './tokens.tsx';

const TABS = [
  { value: 'teams', label: 'Teams', Panel: Teams },
  { value: 'people', label: 'People', Panel: People },
  { value: 'denies', label: 'Denied paths', Panel: Denies },
  { value: 'tokens', label: 'Tokens', Panel: Tokens },
  { value: 'audit', label: 'Audit log', Panel: AuditLog },
] as const;
const TAB = parseAsStringLiteral(TABS.map(({ value }) => value)).withDefault('teams');

export function AdminScreen(): ReactNode {
  const { place, rights } = useSession();
  const [tab, setTab] = useQueryState('tab', TAB);
  const { Panel } = TABS.find(({ value }) => value === tab)!;
  const description =
    place === 'local'
      ? 'Who sees what when this machine serves others. Your own commands and agents need none of it.'
      : 'Who sees what, and who has asked for it.';
  return (
    <Screen title="Admin" description={description}>
      {rights.scope === 'admin' && rights.kind === 'person' ? (
        <div>
          <Tabs label="Admin" value={tab} onChange={setTab} options={TABS}>
            <Panel />
          </Tabs>
        </div>
      ) : place === 'local' ? (
        <Empty
          icon={Lock}
          title="Only a person manages access"
          action={
            <Button variant="primary" icon={KeyRound} onClick={askForCode}>
              Enter the code
            </Button>
          }
        >
          Your terminal shows a code that tells you apart from an agent.
        </Empty>
      ) : (
        <Empty icon={Lock} title="This is for administrators">
          It takes a person&apos;s token with the scope admin. Yours is{' '}
          {rights.kind === 'agent' ? "an agent's" : "a person's"}, with the scope {rights.scope}.
        </Empty>
      )}
    </Screen>
  );
}
