'use client';

import { ScanSearch } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { found, useOperation } from '../../api/operations.ts';
import { useGoTo, useRepo } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Screen, Stack } from '../../ui/layout.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { useSeesCode } from '../live/needs-code.tsx';
import { AllDecisions } from './decisions/decision-list.tsx';
import { FeatureList } from './feature-list.tsx';
import styles from './feature.module.css';

const KEYS = { show: parseAsString, decision: parseAsString, filter: parseAsString.withDefault('') };

export function FeaturesScreen(): ReactNode {
  const repo = useRepo();
  const goTo = useGoTo();
  const [{ show, decision, filter }, set] = useQueryStates(KEYS);
  const proposals = useOperation('get_decisions', useSeesCode() ? { repo, status: 'proposed' } : undefined);
  const waiting = found(proposals.data)?.page.total;
  const shown = show === 'decisions' || decision ? 'decisions' : 'features';
  return (
    <Screen
      title="Features"
      description="What the code does, and what it is meant to do."
      actions={
        <Button icon={ScanSearch} onClick={() => void goTo({ screen: '/ask', keys: { mode: 'describe' } })}>
          Describe a feature
        </Button>
      }
    >
      <Stack>
        <div className={styles.toolbar}>
          <Segmented
            label="What to list"
            options={[
              { value: 'features', label: 'Features' },
              { value: 'decisions', label: waiting ? `Decisions, ${waiting} waiting` : 'Decisions' },
            ]}
            value={shown}
            onChange={(next) => set({ show: next === 'features' ? null : next, decision: null })}
          />
          {shown === 'features' && (
            <TextField
              label="Filter the features"
              isLabelHidden
              placeholder="Filter by name or folder"
              value={filter}
              onChange={(next) => set({ filter: next }, { history: 'replace' })}
            />
          )}
        </div>
        {shown === 'features' ? (
          <FeatureList filter={filter} />
        ) : (
          <AllDecisions only={decision ?? undefined} onShowAll={() => set({ show: 'decisions', decision: null })} />
        )}
      </Stack>
    </Screen>
  );
}
