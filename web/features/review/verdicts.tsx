import { ClipboardCheck } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { type Verdict, VERDICTS } from '../../../contracts/alignment.ts';
import type { ReviewEntry, Reviews } from '../../../contracts/operations/evidence/get-review.ts';
import { found, usePages } from '../../api/operations.ts';
import { useGoTo, useRepo } from '../../api/view.ts';
import { asSentence, counted, sentenceOf } from '../../ui/format.tsx';
import { Card, Row, Stack } from '../../ui/layout.tsx';
import { Filters, Narrowing, Remark } from '../../ui/listing.tsx';
import { More } from '../../ui/paging.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { FidelityAnswer } from '../feature/fidelity.tsx';
import { plainHeadline, VerdictBadge } from '../feature/verdict.tsx';
import { useSeesCode } from '../live/needs-code.tsx';
import styles from './review.module.css';
import { targetOf } from './target.ts';

const GRAVEST_FIRST: Verdict[] = ['drift', 'partial', 'unverified', 'aligned'];
const KEYS = { verdict: parseAsStringLiteral(VERDICTS), node: parseAsString };
const PAGE_BUDGET = 60_000;

export function Verdicts(): ReactNode {
  const repo = useRepo();
  const [{ verdict, node }, set] = useQueryStates(KEYS);
  const query = usePages('get_review', { repo, verdict: verdict ?? undefined, budget: PAGE_BUDGET });
  // It keeps the roll-up on screen while a filter loads. Without a filter, the two are one request.
  const whole = usePages('get_review', { repo, budget: PAGE_BUDGET });
  const reviews = query.data?.pages.flatMap((page) => found(page)?.reviews ?? []) ?? [];
  const goTo = useGoTo();
  return (
    <Loaded query={{ ...whole, data: whole.data?.pages[0] }} label="Reviewing">
      {({ rollup }) =>
        rollup.features === 0 ? (
          <Empty icon={ClipboardCheck} title="No features to review">
            The index holds no product code.
          </Empty>
        ) : (
          <Stack gap={4}>
            <Rollup rollup={rollup} />
            <Filters>
              <Segmented<Verdict | 'all'>
                label="Verdict"
                value={verdict ?? 'all'}
                onChange={(next) => set({ verdict: next === 'all' ? null : next })}
                options={[
                  { value: 'all', label: 'All', count: rollup.features },
                  ...GRAVEST_FIRST.map((value) => ({ value, label: sentenceOf(value), count: rollup.verdicts[value] })),
                ]}
              />
            </Filters>
            <Loaded query={query} label="Reviewing">
              {() =>
                reviews[0] ? (
                  <div className={styles.matrix}>
                    <Narrowing>
                      <Table
                        label="Features"
                        columns={columnsFor(reviews[0])}
                        rows={reviews}
                        keyOf={({ feature }) => feature.id}
                        selectedKey={node ?? undefined}
                        onSelect={({ feature }) => void goTo(targetOf(feature.id), { scroll: false })}
                      />
                    </Narrowing>
                  </div>
                ) : (
                  <Empty title="No feature has this verdict" />
                )
              }
            </Loaded>
            {/* The pages of a single feature are those of its gaps, which the inspector shows. */}
            {rollup.features > 1 && <More query={query as Parameters<typeof More>[0]['query']} />}
          </Stack>
        )
      }
    </Loaded>
  );
}

function Rollup({ rollup: { verdict, features, verdicts, with_intent } }: Pick<Reviews, 'rollup'>): ReactNode {
  const seesCode = useSeesCode();
  const present = GRAVEST_FIRST.filter((each) => verdicts[each] > 0);
  return (
    <Card>
      <Row wraps>
        <VerdictBadge verdict={verdict} />
        <strong>
          Of {counted(features, 'feature')}: {present.map((each) => `${verdicts[each]} ${each}`).join(', ')}
        </strong>
      </Row>
      <div className={styles.shares} aria-hidden>
        {present.map((each) => (
          <span key={each} data-verdict={each} style={{ flexGrow: verdicts[each] }} />
        ))}
      </div>
      <p className="muted">
        A feature is aligned when it meets its intent and passes current tests.
        {seesCode &&
          ` ${with_intent || 'None'} of these ${with_intent > 1 ? 'have' : 'has'} an intent, stated in a decision or an anchor.`}
      </p>
    </Card>
  );
}

function columnsFor({ fidelity }: ReviewEntry): Column<ReviewEntry>[] {
  return [
    { title: 'Verdict', width: 112, cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
    {
      title: 'Feature',
      cell: ({ feature, headline, verdict_by_code, opinion }) => (
        <>
          <span className={styles.name}>{feature.name}</span>
          <Remark>
            <Prose text={plainHeadline(headline)} model={verdict_by_code && opinion?.model} />
          </Remark>
        </>
      ),
    },
    ...fidelity.map(({ aspect }, index) => ({
      title: sentenceOf(aspect),
      width: 86,
      cell(review: ReviewEntry) {
        const row = review.fidelity[index]!;
        // As badges, the many that are not checked would drown the answers.
        return row.answer === 'not_checked' ? (
          <span className="muted" title={asSentence(row.reason)}>
            Not checked
          </span>
        ) : (
          <FidelityAnswer row={row} />
        );
      },
    })),
  ];
}
