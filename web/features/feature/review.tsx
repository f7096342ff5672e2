import { Sparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ReviewEntry } from '../../../contracts/operations/evidence/get-review.ts';
import type { Expectation, Place } from '../../../contracts/operations/evidence/shapes.ts';
import { found, LARGEST_BUDGET, useAction, useOperation } from '../../api/operations.ts';
import { Badge, ModelMark, type Tone } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { asSentence, counted, sentenceOf, Time } from '../../ui/format.tsx';
import { Row, Section, Stack } from '../../ui/layout.tsx';
import { PlaceLink, shortName } from '../../ui/links.tsx';
import { ExactProse, Prose } from '../../ui/prose.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Citations } from '../ask/claims.tsx';
import { isPending, ModelState } from '../ask/model-use.tsx';
import { Checks } from '../inspector/checks.tsx';
import { Entry, List } from '../inspector/parts.tsx';
import type { Subject } from '../inspector/subject.ts';
import styles from './feature.module.css';
import { FidelityTable } from './fidelity.tsx';
import { plainHeadline, VerdictBadge } from './verdict.tsx';

const OUTCOME_TONES: Partial<Record<Expectation['outcome'], Tone>> = {
  holds: 'good',
  missing: 'warning',
  broken: 'danger',
};
const SOURCES = { decision: 'From a decision', anchor: 'From an anchor', saved: 'From the saved feature' };

export function ReviewPanel({ subject }: { subject: Subject }): ReactNode {
  const query = useOperation('get_review', { repo: subject.repo, feature: subject.id, budget: LARGEST_BUDGET });
  return (
    <Loaded query={query} label="Reviewing">
      {({ reviews: [review] }) => (
        <>
          {review ? <Review review={review} subject={subject} /> : <p className="muted">It holds no product code.</p>}
          <Checks subject={subject} />
        </>
      )}
    </Loaded>
  );
}

function Review({ review, subject }: { review: ReviewEntry; subject: Subject }): ReactNode {
  const { verdict, verdict_by_code, headline, fidelity, gaps, expected, works = [], totals } = review;
  return (
    <>
      <Stack gap={2}>
        <Row>
          <VerdictBadge verdict={verdict} />
          {verdict_by_code && <Badge tone="model">Lowered by a model, from {verdict_by_code}</Badge>}
        </Row>
        {!verdict_by_code && <Prose text={plainHeadline(headline)} />}
      </Stack>
      <Section title="Fidelity">
        <FidelityTable rows={fidelity} />
      </Section>
      <Opinion review={review} subject={subject} />
      <List title="Gaps" items={gaps} total={totals.gaps} shownAtFirst={5}>
        {(gap, index) => (
          <Entry key={index} title={<Prose text={asSentence(gap.text)} />}>
            <Row>
              <VerdictBadge verdict={gap.allows} /> {placeOf(gap)}
            </Row>
          </Entry>
        )}
      </List>
      <List title="Expected" items={expected} total={totals.expected} shownAtFirst={5}>
        {(each, index) => (
          <Entry
            key={index}
            title={<Prose text={each.text} />}
            detail={
              <Badge tone={OUTCOME_TONES[each.outcome]}>
                {each.outcome === 'prose' ? 'Not checked' : sentenceOf(each.outcome)}
              </Badge>
            }
          >
            {each.reason ? asSentence(each.reason) : SOURCES[each.source]} {placeOf(each)}
          </Entry>
        )}
      </List>
      <List title="How it really works" items={works} shownAtFirst={5}>
        {(each, index) => (
          <Entry key={index} title={<Prose text={each.text} />}>
            {placeOf(each)}
          </Entry>
        )}
      </List>
    </>
  );
}

/** A model reads the code only when the button is pressed. */
function Opinion({ review: { opinion, totals }, subject }: { review: ReviewEntry; subject: Subject }): ReactNode {
  const asking = useAction('get_review');
  const [isAsking, setAsking] = useState(false);
  const model = found(asking.data)?.model;
  const ask = async (): Promise<void> => {
    setAsking(true);
    const input = { repo: subject.repo, feature: subject.id, with_model: true };
    // The server waits as long as it may before it says `pending`, and the same call then collects the reply.
    while (isPending(found(await asking.mutateAsync(input).catch(() => undefined)) ?? {}));
    setAsking(false);
  };
  if (!opinion && totals.expected === 0) return null;
  return (
    <Section title="A model's review" actions={opinion && <ModelMark model={opinion.model} />}>
      {opinion?.objections.map(({ verdict, statement, text, citations }) => (
        <div key={statement + text} className={styles.objection}>
          <Prose text={text} />
          <div className={styles.remark}>
            <ExactProse text={`Against “${statement}”`} />
          </div>
          <Row wraps gap={1}>
            <VerdictBadge verdict={verdict} /> <Citations citations={citations} />
          </Row>
        </div>
      ))}
      {opinion ? (
        <p className={styles.remark}>
          {opinion.objections.length === 0 && 'It has no standing objection, which proves nothing. '}
          It saw {opinion.functions_shown} of {counted(totals.functions, 'function')}, <Time at={opinion.at} />. Its
          citations are checked, and its reasoning is not.
          {!opinion.is_current && ' Code or intent has changed since.'}
          {opinion.lapsed > 0 && ` Lapsed with those changes: ${counted(opinion.lapsed, 'objection')}.`}
          {opinion.withheld > 0 && ` Withheld for want of evidence: ${counted(opinion.withheld, 'objection')}.`}
        </p>
      ) : (
        <p className={styles.remark}>A model can hold the code against what is expected. It can only object.</p>
      )}
      {model && <ModelState model={model} fallback="The review above stands." isRetrying={isAsking} retry={ask} />}
      {!opinion?.is_current && model?.state !== 'failed' && (
        <Row>
          <Button size="small" icon={Sparkles} isBusy={isAsking} onClick={ask}>
            Ask a model to review
          </Button>
        </Row>
      )}
    </Section>
  );
}

function placeOf({ path, line }: Partial<Place>): ReactNode {
  return (
    path && (
      <PlaceLink path={path} line={line}>
        {shortName(path)}:{line ?? 1}
      </PlaceLink>
    )
  );
}
