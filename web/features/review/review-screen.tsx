'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Screen } from '../../ui/layout.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { Suggestions } from './suggestions.tsx';
import { Verdicts } from './verdicts.tsx';

const TABS = [
  { value: 'verdicts', label: 'Verdicts' },
  { value: 'suggestions', label: 'Suggestions' },
] as const;
const TAB = parseAsStringLiteral(TABS.map(({ value }) => value)).withDefault('verdicts');

export function ReviewScreen(): ReactNode {
  const [tab, setTab] = useQueryState('tab', TAB);
  return (
    <Screen title="Review" description="Each feature, held against what was intended and what tests ran.">
      <div>
        <Tabs label="Review" options={TABS} value={tab} onChange={setTab}>
          {tab === 'verdicts' ? <Verdicts /> : <Suggestions />}
        </Tabs>
      </div>
    </Screen>
  );
}
