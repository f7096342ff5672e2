import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query';
import { Route } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EntryKind } from '../../../../contracts/features.ts';
import type { Step as CallStep } from '../../../../contracts/operations/structure/get-feature-trace.ts';
import { found, type Output, usePages } from '../../../api/operations.ts';
import { counted } from '../../../ui/format.tsx';
import { More } from '../../../ui/paging.tsx';
import { Empty, Loaded } from '../../../ui/states.tsx';
import { Remarks } from '../../inspector/parts.tsx';
import { PAGE_BUDGET, type Subject } from '../../inspector/subject.ts';
import { type Chain, Chains } from './chains.tsx';
import { Name, Step, StepName, StepRemarks, VERBS } from './step.tsx';

const ENTRIES: Partial<Record<EntryKind, string>> = {
  named: 'named as a way in',
  export: 'exported',
  used: 'used from outside',
};

export function CallSteps({ subject }: { subject: Subject }): ReactNode {
  const query = useTrace(subject);
  const steps = query.data?.pages.flatMap((page) => found(page)?.steps ?? []) ?? [];
  return (
    <Loaded query={{ ...query, data: query.data?.pages[0] }}>
      {({ notes }) => (
        <>
          {steps.length === 0 ? (
            <Empty icon={Route} title="No call steps found">
              Calls that could not be resolved, and code that is loaded by name, leave no step.
            </Empty>
          ) : (
            <Chains chains={chainsOf(steps)} />
          )}
          <More query={query} />
          <Remarks texts={notes} />
        </>
      )}
    </Loaded>
  );
}

export function useTrace({ repo, id }: Subject): UseInfiniteQueryResult<InfiniteData<Output<'get_feature_trace'>>> {
  return usePages('get_feature_trace', { repo, feature: id, budget: PAGE_BUDGET });
}

function chainsOf(all: readonly CallStep[]): Chain[] {
  const starts = all.flatMap(({ depth }, index) => (depth === 0 ? index : []));
  return starts.map((start, at) => {
    const steps = all.slice(start, starts[at + 1]);
    const { id } = all[start]!;
    return {
      id,
      title: <Name id={id} />,
      detail: counted(steps.length, 'step'),
      lit: steps.map((step) => step.id),
      steps: <ol aria-label="Call steps">{steps.map(rowOf)}</ol>,
    };
  });
}

function rowOf(step: CallStep, index: number): ReactNode {
  const { id, depth, path, line, entry, how, leaves_for, repeated, omitted, unresolved } = step;
  return (
    <Step key={index} number={index + 1} title={<StepName id={id} />} {...{ depth, path, line }}>
      <StepRemarks
        texts={[
          entry && (entry.label ?? ENTRIES[entry.kind] ?? entry.kind),
          how && VERBS[how],
          leaves_for && `in ${leaves_for}`,
          repeated && 'traced elsewhere',
          omitted && counted(omitted, 'more call'),
          unresolved && counted(unresolved, 'unresolved call'),
        ]}
      />
    </Step>
  );
}
