'use client';

import { Crosshair } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChosen } from '../../api/chosen.ts';
import { type Answer, LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { counted, Time } from '../../ui/format.tsx';
import { Card, Screen, Section } from '../../ui/layout.tsx';
import { ViewLink } from '../../ui/links.tsx';
import { actorName, Narrowing, Remark, RowPanel, Subject, WithPanel } from '../../ui/listing.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { VerdictBadge } from '../feature/verdict.tsx';
import { type Check, CheckDetails } from './check-details.tsx';

const COLUMNS: Column<Check>[] = [
  { title: 'Verdict', width: 112, cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  {
    title: 'Goal',
    cell: ({ goal, checked_at, files, details }) => (
      <Subject title={goal?.text.split('\n', 1)[0] ?? <span className="muted">No goal</span>}>
        <Time at={checked_at} /> · {[counted(files, 'file'), ...details!.reasons].join(' · ')}
      </Subject>
    ),
  },
  { title: 'Worktree', width: 150, cell: ({ worktree }) => <div className="truncate">{worktree}</div> },
  {
    title: 'Checked by',
    width: 170,
    cell: ({ checked_by }) => <div className="truncate">{checked_by && actorName(checked_by)}</div>,
  },
];

export function AlignmentScreen(): ReactNode {
  const query = useOperation('list_alignment_checks', { repo: useRepo(), details: true, budget: LARGEST_BUDGET });
  const [chosen, choose] = useChosen('at');
  const check = query.data?.checks.find(({ checked_at }) => checked_at === chosen);
  return (
    <WithPanel>
      <Screen title="Alignment" description="Whether each piece of work did what its goal says, and no more.">
        <Loaded query={query}>
          {({ intent, checks }) => (
            <>
              {intent && <Goal intent={intent} />}
              {checks.length === 0 ? (
                <Empty icon={Crosshair} title="No checks yet">
                  A check shows here when an agent calls <code>check_alignment</code>, or when you run{' '}
                  <code>codeatlas align</code>.
                </Empty>
              ) : (
                <Section title="Latest checks" count={checks.length}>
                  <Narrowing>
                    <Table
                      label="Checks"
                      columns={COLUMNS}
                      rows={checks}
                      keyOf={({ checked_at, worktree }) => checked_at + worktree}
                      selectedKey={check && check.checked_at + check.worktree}
                      onSelect={({ checked_at }) => choose(checked_at)}
                    />
                  </Narrowing>
                </Section>
              )}
            </>
          )}
        </Loaded>
      </Screen>
      {chosen && query.data && (
        <RowPanel label="Check" onClose={() => choose()}>
          {check ? (
            <CheckDetails check={check} />
          ) : (
            <Notice>This check has left the history. A repeat took its place, or newer ones pushed it out.</Notice>
          )}
        </RowPanel>
      )}
    </WithPanel>
  );
}

function Goal({ intent }: { intent: NonNullable<Answer<'list_alignment_checks'>['intent']> }): ReactNode {
  return (
    <Card>
      <Remark>
        Current goal, declared <Time at={intent.declared_at} />
        {intent.branch && ` on ${intent.branch}`}
      </Remark>
      <ExactProse text={intent.goal} />
      {intent.assets && (
        <Remark>
          It pins{' '}
          <ViewLink target={{ screen: '/library', keys: { tab: 'compose', assets: intent.assets.join(',') } }}>
            {counted(intent.assets.length, 'asset')} of the Library
          </ViewLink>
          .
        </Remark>
      )}
    </Card>
  );
}
