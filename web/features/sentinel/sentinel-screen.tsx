'use client';

import { RefreshCw, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FindingView } from '../../../contracts/operations/findings/shapes.ts';
import { useChosen } from '../../api/chosen.ts';
import { useAction, useOperation, usePages } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { counted } from '../../ui/format.tsx';
import { Row, Screen, Section } from '../../ui/layout.tsx';
import { Narrowing, Subject, WithPanel } from '../../ui/listing.tsx';
import { More } from '../../ui/paging.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { toast } from '../../ui/toast.tsx';
import { useMayWrite } from '../feature/rights.ts';
import { ExportMenu } from './export-menu.tsx';
import { FindingFilters, useFilter } from './filters.tsx';
import { FindingPanel } from './finding-panel.tsx';
import { Gate } from './gate.tsx';
import { SeverityBadge, STATUS_LABELS } from './labels.tsx';

const PAGE_BUDGET = 30_000;

const COLUMNS: Column<FindingView>[] = [
  { title: 'Severity', width: 84, cell: ({ severity }) => <SeverityBadge severity={severity} /> },
  {
    title: 'Finding',
    cell: ({ id, message, path, line }) => (
      <Subject title={<ExactProse text={message} />}>
        {id}
        {path && ` · ${path}${line ? `:${line}` : ''}`}
      </Subject>
    ),
  },
  {
    title: 'Status',
    width: 230,
    cell: ({ status, blocks, in_baseline, change }) => (
      <Row wraps>
        {status === 'open' && change === 'reopened' ? 'Reopened' : STATUS_LABELS[status]}
        {blocks && <Badge tone="danger">Fails the gate</Badge>}
        {in_baseline && <Badge>In the baseline</Badge>}
      </Row>
    ),
  },
];

export function SentinelScreen(): ReactNode {
  const repo = useRepo();
  const report = useOperation('get_sentinel_report', { repo });
  const [chosen, choose] = useChosen('finding');
  return (
    <WithPanel>
      <Screen
        title="Sentinel"
        description="Work that only looks finished."
        actions={
          <>
            <ExportMenu />
            <ScanButton />
          </>
        }
      >
        <Loaded query={report} label="Scanning">
          {(summary) => (
            <>
              <Gate summary={summary} />
              <Findings chosen={chosen} onChoose={choose} />
            </>
          )}
        </Loaded>
      </Screen>
      {chosen && <FindingPanel id={chosen} onClose={() => choose()} />}
    </WithPanel>
  );
}

function ScanButton(): ReactNode {
  const repo = useRepo();
  const scan = useAction('run_sentinel');
  const start = (): void =>
    scan.mutate(
      { repo },
      { onSuccess: ({ page }) => toast(`The scan has ended, with ${counted(page.total, 'active finding')}.`) },
    );
  return (
    useMayWrite() && (
      <Button variant="primary" icon={RefreshCw} isBusy={scan.isPending} onClick={start}>
        {scan.isPending ? 'Scanning' : 'Scan now'}
      </Button>
    )
  );
}

function Findings({ chosen, onChoose }: { chosen?: string; onChoose(id: string): void }): ReactNode {
  const filter = useFilter();
  const query = usePages('list_findings', { repo: useRepo(), ...filter, budget: PAGE_BUDGET });
  return (
    <Section title="Findings" count={query.data?.pages[0]?.page.total}>
      <FindingFilters />
      <Loaded query={query}>
        {({ pages }) =>
          pages[0]!.page.total > 0 ? (
            <Narrowing>
              <Table
                label="Findings"
                columns={COLUMNS}
                rows={pages.flatMap(({ findings }) => findings)}
                keyOf={({ id }) => id}
                selectedKey={chosen}
                onSelect={({ id }) => onChoose(id)}
              />
            </Narrowing>
          ) : Object.keys(filter).length > 0 ? (
            <Empty title="No finding matches these filters" />
          ) : (
            <Empty icon={ShieldCheck} title="No active findings">
              That holds only for the checks that ran.
            </Empty>
          )
        }
      </Loaded>
      <More query={query} />
    </Section>
  );
}
