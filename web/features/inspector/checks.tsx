import type { ReactNode } from 'react';
import type { RuleView } from '../../../contracts/operations/rules/get-rules.ts';
import type { BodyStatus } from '../../../contracts/test-evidence.ts';
import { useOperation } from '../../api/operations.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { counted, sentenceOf } from '../../ui/format.tsx';
import { Row, Section } from '../../ui/layout.tsx';
import { PlaceLink, shortName } from '../../ui/links.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';
import { NeedsCode } from '../live/needs-code.tsx';
import styles from './inspector.module.css';
import { Entry, List, Remarks } from './parts.tsx';
import { UseRow } from './relations.tsx';
import type { Subject } from './subject.ts';

const BUDGET = 100_000;
const RULE_TONES: Partial<Record<RuleView['state'], Tone>> = { kept: 'good', broken: 'danger', not_checked: 'warning' };
const COVERAGE: Record<BodyStatus, [Tone, string]> = {
  passed: ['good', 'run by passing tests'],
  failed: ['danger', 'run by a failing test'],
  ran: ['neutral', 'run, outcome unknown'],
  stale: ['warning', 'changed since the run'],
  not_covered: ['warning', 'not covered'],
  no_evidence: ['neutral', 'without evidence'],
};
const OUTCOME_TONES: Record<string, Tone> = { passed: 'good', failed: 'danger', error: 'danger' };

export function Checks({ subject }: { subject: Subject }): ReactNode {
  return (
    <>
      {subject.kind !== 'group' && (
        <NeedsCode>
          <Rules subject={subject} />
        </NeedsCode>
      )}
      <TestRuns subject={subject} />
      {subject.kind !== 'group' && <ReachingTests subject={subject} />}
    </>
  );
}

function Rules({ subject: { repo, path, kind } }: { subject: Subject }): ReactNode {
  const query = useOperation('get_rules', { repo, path, budget: BUDGET });
  return (
    <Loaded query={query} label="Checking the rules">
      {({ rules, violations, adrs, totals, unreadable, notes }) => (
        <>
          {unreadable && <Notice tone="warning">Could not read the rules: {unreadable}</Notice>}
          <List
            title={kind === 'symbol' ? 'Rules of its file' : 'Rules'}
            items={rules}
            total={totals.rules}
            none={unreadable ? 'Not checked.' : 'No rule of codeatlas.yaml applies here.'}
          >
            {(rule) => (
              <Entry
                key={rule.id}
                title={<Prose text={rule.text} />}
                detail={<Badge tone={RULE_TONES[rule.state]}>{sentenceOf(rule.state)}</Badge>}
              >
                <PlaceLink path={rule.path} line={rule.line} className={styles.place}>
                  {rule.id}
                </PlaceLink>
                , {rule.priority} priority. {rule.reason}
                {rule.blind_spots && ` Could not tell for ${counted(rule.blind_spots.total, 'file')}.`}
              </Entry>
            )}
          </List>
          <List title="Violations" items={violations} total={totals.violations}>
            {({ fingerprint, message, path, line }, index) => (
              <Entry key={fingerprint + index} title={message}>
                <PlaceLink path={path} line={line} />
              </Entry>
            )}
          </List>
          <List title="Decision records" items={adrs} total={totals.adrs}>
            {({ path, title, status }) => (
              <Entry
                key={path}
                title={
                  <PlaceLink path={path} className="">
                    {title}
                  </PlaceLink>
                }
                detail={<Badge>{sentenceOf(status)}</Badge>}
              />
            )}
          </List>
          <Remarks texts={notes} />
        </>
      )}
    </Loaded>
  );
}

function TestRuns({ subject: { repo, target } }: { subject: Subject }): ReactNode {
  const query = useOperation('get_test_evidence', { repo, target, budget: BUDGET });
  return (
    <Loaded query={query}>
      {({ runs, function_counts, test_counts, tests }) => (
        <>
          <Section title="Test runs">
            {runs.length === 0 ? (
              <p className={styles.remark}>
                None is recorded. <code>codeatlas verify</code> records those of pytest, Vitest and Jest.
              </p>
            ) : (
              <Row wraps gap={1}>
                {Object.entries(COVERAGE).map(([status, [tone, words]]) => {
                  const count = function_counts[status as BodyStatus];
                  return (
                    count > 0 && (
                      <Badge key={status} tone={tone}>
                        {counted(count, 'function')} {words}
                      </Badge>
                    )
                  );
                })}
              </Row>
            )}
          </Section>
          <List
            title="Tests that ran it"
            items={tests}
            total={Object.values(test_counts).reduce((sum, count) => sum + count, 0)}
          >
            {({ id, path, line, outcome, changed }) => (
              <Entry
                key={id}
                title={
                  path ? (
                    <PlaceLink path={path} line={line} className="">
                      {shortName(id)}
                    </PlaceLink>
                  ) : (
                    id
                  )
                }
                detail={<Badge tone={changed ? 'neutral' : OUTCOME_TONES[outcome]}>{sentenceOf(outcome)}</Badge>}
              >
                {changed && `${shortName(changed)} has changed since.`}
              </Entry>
            )}
          </List>
        </>
      )}
    </Loaded>
  );
}

function ReachingTests({ subject: { repo, target } }: { subject: Subject }): ReactNode {
  const query = useOperation('get_impact', { repo, target, sort: 'tests', budget: BUDGET / 5 });
  return (
    <Loaded query={query}>
      {({ tests, totals, depth }) => (
        <List
          title="Test files that reach it"
          items={tests}
          total={totals.test_files}
          none={`None found within ${counted(depth, 'step')} of resolved calls.`}
        >
          {({ id, path, line }) => <UseRow key={path} id={id} path={path} line={line} />}
        </List>
      )}
    </Loaded>
  );
}
