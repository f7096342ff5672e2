import { usePathname, useSearchParams } from 'next/navigation';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Row } from '../../../ui/layout.tsx';
import { ViewLink } from '../../../ui/links.tsx';
import { Segmented } from '../../../ui/tabs.tsx';
import type { Subject } from '../../inspector/subject.ts';
import { CallSteps } from './call-steps.tsx';
import { ExactFlows } from './exact-flows.tsx';

const VIEWS = [
  { value: 'steps', label: 'Call steps' },
  { value: 'exact', label: 'Exact flow' },
] as const;
const VIEW = parseAsStringLiteral(VIEWS.map(({ value }) => value))
  .withDefault('steps')
  .withOptions({ history: 'replace' });

export function FlowPanel({ subject }: { subject: Subject }): ReactNode {
  const [flow, setFlow] = useQueryState('flow', VIEW);
  const [screen, current] = [usePathname(), useSearchParams()];
  const keys = { level: 'function', within: subject.id, inspect: 'flow', flow, chain: current.get('chain') ?? '' };
  const isFollowed = screen === '/' && current.get('level') === keys.level && current.get('within') === keys.within;
  return (
    <>
      <Row justify="space-between">
        <Segmented label="How to show the flow" options={VIEWS} value={flow} onChange={setFlow} />
        {!isFollowed && <ViewLink target={{ screen: '/', node: subject.id, keys }}>Follow on the map</ViewLink>}
      </Row>
      {flow === 'steps' ? <CallSteps subject={subject} /> : <ExactFlows subject={subject} />}
    </>
  );
}
