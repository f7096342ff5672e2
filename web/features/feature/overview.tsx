import type { ReactNode } from 'react';
import { found } from '../../api/operations.ts';
import { ModelMark } from '../../ui/badge.tsx';
import { Facts, Section } from '../../ui/layout.tsx';
import { Prose } from '../../ui/prose.tsx';
import { GroupOverview, GroupRelations, useArchitecture } from '../inspector/group.tsx';
import type { Subject } from '../inspector/subject.ts';
import { useTrace } from './flow/call-steps.tsx';

export function FeatureOverview({ subject }: { subject: Subject }): ReactNode {
  const explanation = found(useTrace(subject).data?.pages[0])?.explanation;
  const described = found(useArchitecture(subject).data)?.subject.description?.text;
  const points = (texts: string[]): ReactNode =>
    texts.length > 0 && texts.map((text) => <Prose key={text} text={text} />);
  return (
    <>
      <GroupOverview subject={subject} />
      {explanation && (
        <Section title="How it works" actions={<ModelMark model={explanation.model} />}>
          {explanation.text !== described && <Prose text={explanation.text} />}
          <Facts
            facts={{
              In: points(explanation.inputs),
              Out: points(explanation.outputs),
              'To confirm it': points(explanation.checks),
            }}
          />
        </Section>
      )}
      <GroupRelations subject={subject} />
    </>
  );
}
