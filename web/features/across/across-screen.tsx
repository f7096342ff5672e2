'use client';

import { parseAsBoolean, parseAsStringLiteral, useQueryState, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { SelectField } from '../../ui/fields.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import styles from './across.module.css';
import { Brainstorm } from './brainstorm.tsx';
import { Fusion } from './fusion.tsx';
import type { Chosen } from './parts.tsx';
import { Scout } from './scout.tsx';

const TABS = [
  {
    value: 'fusion',
    label: 'Fusion',
    Panel: Fusion,
    description: 'Where services meet, repeat each other and disagree.',
  },
  {
    value: 'scout',
    label: 'Scout',
    Panel: Scout,
    description: 'The plans that people wrote, and what they add up to.',
  },
  {
    value: 'brainstorm',
    label: 'Brainstorm',
    Panel: Brainstorm,
    description: 'New concepts that build on the real code.',
  },
] as const;
const TAB = parseAsStringLiteral(TABS.map(({ value }) => value)).withDefault('fusion');
const PROJECT = 'project:';

export function AcrossScreen(): ReactNode {
  const repo = useRepo();
  const [{ tab }, setView] = useQueryStates({ tab: TAB, turned_down: parseAsBoolean }, { history: 'push' });
  const [among, setAmong] = useQueryState('among', { defaultValue: 'all' });
  const projects = useOperation('list_projects', { budget: LARGEST_BUDGET }).data?.projects ?? [];
  const options = [
    { value: 'all', label: 'All repositories' },
    ...projects.map(({ name }) => ({ value: PROJECT + name, label: `Project ${name}` })),
    ...(repo ? [{ value: 'repo', label: `Only ${repo}` }] : []),
  ];
  const chosen: Chosen = among.startsWith(PROJECT)
    ? { project: among.slice(PROJECT.length) }
    : among === 'repo' && repo
      ? { repos: [repo] }
      : {};
  const { Panel, description } = TABS.find(({ value }) => value === tab)!;
  return (
    <Screen
      title="Across projects"
      description={description}
      actions={<SelectField label="Repositories" isLabelHidden options={options} value={among} onChange={setAmong} />}
    >
      <div className={styles.tabs}>
        <Tabs
          label="Across projects"
          options={TABS}
          value={tab}
          onChange={(next) => setView({ tab: next, turned_down: null })}
        >
          <Panel key={among} chosen={chosen} />
        </Tabs>
      </div>
    </Screen>
  );
}
