import { Route } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evidence } from '../../../../contracts/graph.ts';
import type { Flow, FlowStep } from '../../../../contracts/operations/evidence/review-exact-flow.ts';
import { found, usePages } from '../../../api/operations.ts';
import { Badge, type Tone } from '../../../ui/badge.tsx';
import { counted, sentenceOf } from '../../../ui/format.tsx';
import { shortName } from '../../../ui/links.tsx';
import { More } from '../../../ui/paging.tsx';
import { Prose } from '../../../ui/prose.tsx';
import { Empty, Loaded, Notice } from '../../../ui/states.tsx';
import { Remarks } from '../../inspector/parts.tsx';
import { PAGE_BUDGET, type Subject } from '../../inspector/subject.ts';
import { type Chain, Chains } from './chains.tsx';
import styles from './flow.module.css';
import { Name, Step, StepName, StepRemarks, VERBS } from './step.tsx';

const STATUS_TONES: Record<Flow['status'], Tone> = {
  differs_from_intent: 'danger',
  static_only: 'neutral',
  partially_verified: 'warning',
  verified: 'good',
};
const BODIES: Partial<Record<NonNullable<FlowStep['body']>, [Tone, string]>> = {
  passed: ['good', 'Run by a passing test'],
  failed: ['danger', 'Run by a failing test'],
  ran: ['neutral', 'Run by tests, outcome unknown'],
  stale: ['warning', 'Changed since its test'],
  not_covered: ['warning', 'No test ran it'],
};
const EDGES: Record<Evidence, string> = {
  exact: 'A scope or an import binds this call',
  inferred: 'This call was followed through types',
};

export function ExactFlows({ subject: { repo, id } }: { subject: Subject }): ReactNode {
  const query = usePages('review_exact_flow', { repo, feature: id, budget: PAGE_BUDGET });
  const flows = joined(query.data?.pages.flatMap((page) => found(page)?.flows ?? []) ?? []);
  return (
    <Loaded query={{ ...query, data: query.data?.pages[0] }} label="Checking each step">
      {({ notes, looked_at: { flows_left_out } }) => (
        <>
          {flows.length > 0 ? (
            <Chains chains={flows.map(chainOf)} />
          ) : (
            <Empty icon={Route} title="No flow found">
              No decision states steps for this feature, and no chain of calls starts in it.
            </Empty>
          )}
          <More query={query} />
          {flows_left_out > 0 && <Notice>Not checked: {counted(flows_left_out, 'more way')} into this feature.</Notice>}
          <Remarks texts={notes} />
        </>
      )}
    </Loaded>
  );
}

function chainOf({ id, name, source, status, reason, steps }: Flow): Chain {
  const inCode = steps.filter((step) => step.id && !step.only_in_decision);
  return {
    id,
    title: source === 'decision' ? <span className="truncate">Decided: {name}</span> : <Name id={id} />,
    detail: <Badge tone={STATUS_TONES[status]}>{sentenceOf(status)}</Badge>,
    lit: inCode.map((step) => step.id!),
    steps: (
      <>
        <StepRemarks texts={[reason]} />
        <ol>
          {steps.map((step, index) => (
            <ExactStep key={index} step={step} number={inCode.indexOf(step) + 1 || undefined} />
          ))}
        </ol>
      </>
    ),
  };
}

function ExactStep({ step, number }: { step: FlowStep; number?: number }): ReactNode {
  const { id, depth, path, line, text, only_in_decision, edge, body, test, differs, not_checked, unresolved } = step;
  const run = body && BODIES[body];
  const title = id && (only_in_decision ? <span className="truncate">{shortName(id)}</span> : <StepName id={id} />);
  return (
    <Step title={title} {...{ number, depth, path, line }}>
      {text && <Prose text={text} />}
      <div className={styles.marks}>
        {only_in_decision && <Badge tone="warning">Only in the decision</Badge>}
        {edge && <Badge title={EDGES[edge.evidence]}>{sentenceOf(edge.evidence)} call</Badge>}
        {run && (
          <Badge tone={run[0]} title={test}>
            {run[1]}
          </Badge>
        )}
        <StepRemarks
          texts={[
            body === 'no_evidence' && 'no test evidence',
            edge && VERBS[edge.how],
            edge?.through && `through ${edge.through.map(shortName).join(', ')}`,
            step.leaves_for && `in ${step.leaves_for}`,
            step.repeated && 'traced elsewhere',
            unresolved && counted(unresolved, 'unresolved call'),
            not_checked && `not checked: ${not_checked}`,
          ]}
        />
      </div>
      {differs && <p className={styles.differs}>Differs: {differs}</p>}
    </Step>
  );
}

/** A page may end in the middle of a flow. */
function joined(parts: readonly Flow[]): Flow[] {
  const flows = new Map<string, Flow>();
  for (const part of parts)
    flows.set(part.id, { ...part, steps: [...(flows.get(part.id)?.steps ?? []), ...part.steps] });
  return [...flows.values()];
}
