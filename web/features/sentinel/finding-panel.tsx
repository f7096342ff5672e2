import { type ReactNode, useState } from 'react';
import type { FindingView } from '../../../contracts/operations/findings/shapes.ts';
import { found, isMiss, useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Time } from '../../ui/format.tsx';
import { Facts, Row, Section, Stack } from '../../ui/layout.tsx';
import { NodeLink, PlaceLink } from '../../ui/links.tsx';
import { actorName, RowPanel } from '../../ui/listing.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';
import { useMayRule } from '../feature/rights.ts';
import { Snippet } from '../highlighting/snippet.tsx';
import { CHECK_LABELS, SeverityBadge, STATUS_LABELS } from './labels.tsx';
import { StatusDialog } from './status-dialog.tsx';

const LINES_BEFORE = 4;
const LINES_AFTER = 12;

export function FindingPanel({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const query = useOperation('list_findings', { repo: useRepo(), id });
  return (
    <RowPanel label="Finding" title={id} onClose={onClose}>
      <Loaded query={query}>{({ findings }) => <Finding key={id} finding={findings[0]!} />}</Loaded>
    </RowPanel>
  );
}

function Finding({ finding }: { finding: FindingView }): ReactNode {
  const { severity, check, status, change, message, path, line, symbol, set, blocks, in_baseline } = finding;
  const [isChanging, setChanging] = useState(false);
  const mayRule = useMayRule();
  // Only a scan resolves a finding without leaving a name.
  const isGone = status === 'resolved' && !set;
  return (
    <Stack gap={4}>
      <Stack gap={2}>
        <Row wraps>
          <SeverityBadge severity={severity} />
          {blocks && <Badge tone="danger">Fails the gate</Badge>}
          {in_baseline && <Badge>In the baseline</Badge>}
          {change === 'reopened' && <Badge tone="warning">Reopened</Badge>}
        </Row>
        <Prose text={message} />
      </Stack>
      <Facts
        facts={{
          Status: STATUS_LABELS[status],
          'Set by': set && (
            <>
              {actorName({ kind: set.kind, name: set.by })}, <Time at={set.at} />
            </>
          ),
          Reason: set?.reason,
          Check: CHECK_LABELS[check],
          [isGone ? 'Last seen at' : 'Place']: path && <PlaceLink path={path} line={line} />,
          In: symbol && !isGone && <NodeLink id={symbol} />,
          'First seen': <Time at={finding.first_seen_at} />,
        }}
      />
      {isGone ? (
        <Notice>A scan found it gone. It reopens by itself if it returns.</Notice>
      ) : (
        <>
          <Row>
            <Button size="small" disabled={!mayRule} onClick={() => setChanging(true)}>
              Change the status
            </Button>
            {!mayRule && <span className="muted">That needs a person who may write.</span>}
          </Row>
          {path && line && <Source path={path} line={line} />}
        </>
      )}
      {isChanging && <StatusDialog finding={finding} onClose={() => setChanging(false)} />}
    </Stack>
  );
}

function Source({ path, line }: { path: string; line: number }): ReactNode {
  const range = { start_line: Math.max(1, line - LINES_BEFORE), end_line: line + LINES_AFTER };
  const query = useOperation('get_source', { repo: useRepo(), path, ...range, budget: 20_000 });
  const excerpt = found(query.data)?.excerpts[0];
  return (
    <Section title="Source">
      {query.data && (isMiss(query.data) || !excerpt) ? (
        <Notice>The index holds no text of this file.</Notice>
      ) : (
        <Loaded query={query}>
          {() => (
            <Snippet text={excerpt!.lines.join('\n')} language={path} firstLine={excerpt!.start} markedLine={line} />
          )}
        </Loaded>
      )}
    </Section>
  );
}
