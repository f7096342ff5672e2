import { Plus, Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DecisionView } from '../../../../contracts/operations/intent/decisions.ts';
import { found, type Input, usePages } from '../../../api/operations.ts';
import { useRepo } from '../../../api/view.ts';
import { Button } from '../../../ui/button.tsx';
import { Row, Stack } from '../../../ui/layout.tsx';
import { More } from '../../../ui/paging.tsx';
import { Empty, Loaded } from '../../../ui/states.tsx';
import type { Subject } from '../../inspector/subject.ts';
import { NeedsCode } from '../../live/needs-code.tsx';
import { useMayWrite } from '../rights.ts';
import { DecisionCard } from './decision-card.tsx';
import { ProposalDialog } from './proposal-dialog.tsx';

const BUDGET = 30_000;

export function DecisionsPanel({ subject }: { subject: Subject }): ReactNode {
  return (
    <NeedsCode>
      <DecisionList wanted={{ target: subject.id, status: 'all' }} feature={subject} />
    </NeedsCode>
  );
}

/** With those that have no feature, or one that is still to be built. */
export function AllDecisions({ only, onShowAll }: { only?: string; onShowAll(): void }): ReactNode {
  return (
    <NeedsCode>
      <DecisionList wanted={only ? { id: only } : { status: 'all' }} />
      {only && (
        <Row>
          <Button onClick={onShowAll}>Show all decisions</Button>
        </Row>
      )}
    </NeedsCode>
  );
}

function DecisionList({ wanted, feature }: { wanted: Input<'get_decisions'>; feature?: Subject }): ReactNode {
  const repo = useRepo();
  const query = usePages('get_decisions', { repo, ...wanted, budget: BUDGET });
  const [isProposing, setProposing] = useState(false);
  const decisions = query.data?.pages.flatMap((page) => found(page)?.decisions ?? []) ?? [];
  const isOwn = (decision: DecisionView): boolean => feature !== undefined && decision.feature?.now?.id === feature.id;
  // A feature has one decision in force, so the next one starts as its replacement.
  const mayPropose = useMayWrite() && !wanted.id && !decisions.some((each) => each.in_force && isOwn(each));
  const propose = mayPropose && (
    <Button icon={Plus} onClick={() => setProposing(true)}>
      Propose a decision
    </Button>
  );
  // What waits for a person comes first.
  const sorted = decisions.toSorted((a, b) => Number(b.status === 'proposed') - Number(a.status === 'proposed'));
  return (
    <>
      <Loaded query={{ ...query, data: query.data?.pages[0] }}>
        {() =>
          decisions.length === 0 ? (
            <Empty icon={Scale} title="No decisions yet" action={propose}>
              A decision says how code is meant to behave. Once a person approves it, its text is locked and changes are
              checked against it.
            </Empty>
          ) : (
            <Stack>
              {sorted.map((decision) => (
                <DecisionCard
                  key={decision.id}
                  decision={decision}
                  namesFeature={!isOwn(decision)}
                  isAlone={decisions.length === 1}
                />
              ))}
              <More query={query} />
              {propose && <Row>{propose}</Row>}
            </Stack>
          )
        }
      </Loaded>
      {isProposing && <ProposalDialog feature={feature} onClose={() => setProposing(false)} />}
    </>
  );
}
