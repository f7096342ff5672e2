import type { MissAnswer } from '../../../../contracts/operations/answer.ts';
import type { getReview, ReviewEntry, Reviews } from '../../../../contracts/operations/evidence/get-review.ts';
import { placed } from '../../../../contracts/operations/evidence/shapes.ts';
import type { ModelUse } from '../../../../contracts/operations/reasoning/shapes.ts';
import { type Call, orMiss } from '../../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../../graph/answers/context.ts';
import { countsOf, subjectsNamed } from '../subjects.ts';
import { casesOf, consult, opinionOn } from './opinions.ts';
import { byGravity, type Examination, examineAll, GRAVITY } from './review.ts';
import { worksOf } from './works.ts';

type Input = InputOf<typeof getReview>;

/** Of one feature among several. */
const BRIEF_GAPS = 3;

export async function answerReview(call: Call, input: Input): Promise<Reviews | MissAnswer> {
  const located = await call.locate(input.repo);
  const examined = async (context: Context): Promise<Examination[]> =>
    examineAll(context, (await subjectsNamed(context, input.feature)).subjects);
  let model: ModelUse | undefined;
  if (input.with_model) {
    const cases = await call.read(located, (context) =>
      orMiss(
        context,
        examined(context).then((all) => casesOf(context, all)),
      ),
    );
    if ('miss' in cases) return cases;
    model = await consult(call, located, cases);
  }
  return call.read(located, (context) =>
    orMiss(
      context,
      examined(context).then((all) => reviewsOf(context, all, input, model)),
    ),
  );
}

async function reviewsOf(
  context: Context,
  examinations: readonly Examination[],
  { verdict: wanted }: Input,
  model: ModelUse | undefined,
): Promise<Reviews> {
  const entries: ReviewEntry[] = [];
  for (const examination of examinations) entries.push(await entryOf(context, examination));
  const verdicts = entries.map(({ verdict }) => verdict).sort(byGravity);
  const rollup = {
    verdict: verdicts[0] ?? 'unverified',
    features: entries.length,
    verdicts: countsOf(GRAVITY, verdicts),
    with_intent: entries.filter(({ expected }) => expected.length > 0).length,
  };
  // Features that nothing was said about are all alike, so they come last.
  const rank = ({ verdict, expected }: ReviewEntry): number =>
    Number(verdict === 'unverified' && expected.length === 0);
  const listed = entries
    .filter(({ verdict }) => verdict === (wanted ?? verdict))
    .sort((a, b) => rank(a) - rank(b) || byGravity(a.verdict, b.verdict));
  const [only] = listed;
  if (!only || entries.length > 1) {
    return context.answer(listed.length, context.pager.window(listed, 150), (shown) => ({
      rollup,
      model,
      reviews: shown.map((entry) => ({ ...entry, gaps: entry.gaps.slice(0, BRIEF_GAPS), expected: [] })),
    }));
  }
  const works = await worksOf(context, examinations[0]!.subject);
  const items = [...only.gaps, ...only.expected];
  return context.answer(items.length, context.pager.window(items), (shown) => {
    const [gaps, expected] = [shown.filter((item) => 'kind' in item), shown.filter((item) => 'outcome' in item)];
    return { rollup, model, reviews: [{ ...only, works, gaps, expected }] };
  });
}

/** The one place where a model bears on a verdict, and only downwards. */
async function entryOf(context: Context, examination: Examination): Promise<ReviewEntry> {
  const { review, testing } = examination;
  const totals = { gaps: review.gaps.length, expected: review.expected.length, functions: testing.functions.length };
  const opinion = await opinionOn(context, examination);
  const [gravest] = opinion?.objections.toSorted((a, b) => byGravity(a.verdict, b.verdict)) ?? [];
  if (!gravest || byGravity(gravest.verdict, review.verdict) >= 0) return { ...review, totals, opinion };
  const { path, start: line } = gravest.citations[0]!;
  const headline = placed({ path, line }, `[by a model] ${gravest.text}`);
  return { ...review, totals, opinion, verdict: gravest.verdict, verdict_by_code: review.verdict, headline };
}
