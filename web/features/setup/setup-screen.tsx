'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Screen } from '../../ui/layout.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { Agents } from './agents.tsx';
import { Jobs } from './jobs.tsx';
import { Repositories } from './repositories.tsx';

const TABS = [
  { value: 'repositories', label: 'Repositories', Panel: Repositories },
  { value: 'jobs', label: 'Jobs', Panel: Jobs },
  { value: 'agents', label: 'Connect an agent', Panel: Agents },
] as const;
const TAB = parseAsStringLiteral(TABS.map(({ value }) => value)).withDefault('repositories');

export function SetupScreen(): ReactNode {
  const [tab, setTab] = useQueryState('tab', TAB);
  const { Panel } = TABS.find(({ value }) => value === tab)!;
  return (
    <Screen title="Setup" description="What is indexed, and how agents reach it.">
      <div>
        <Tabs label="Setup" value={tab} onChange={setTab} options={TABS}>
          <Panel />
        </Tabs>
      </div>
    </Screen>
  );
}
