import { CodeatlasError } from '../../../contracts/errors.ts';
import { markdownOf } from '../../../contracts/operations/pulls/markdown.ts';
import type { Review } from '../../../contracts/operations/pulls/review.ts';
import { type ReviewAnswer, reviewChange } from '../../../contracts/operations/pulls/review-change.ts';
import { type Change, checksOf, DEFAULT_FAIL_ON } from '../../../contracts/pulls.ts';
import type { Repository } from '../../../contracts/repository.ts';
import { narrowedDiff } from '../../../graph/access/diff.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { requireCode } from '../../../graph/overlay/overlay.ts';
import { goalFor } from '../alignment/check-alignment.ts';
import { excerptsOf, withModelComments } from './model.ts';
import { reviewOf } from './review.ts';
import { sarifOf } from './sarif.ts';
import { subjectOf } from './subject.ts';

export type ReviewInput = InputOf<typeof reviewChange>;

export async function answerReview(call: Call, input: ReviewInput): Promise<ReviewAnswer> {
  const review = await wholeReview(call, input);
  if (input.format === undefined || input.format === 'text')
    return paged(review, input, (page) => page, reviewChange.render);
  const { length } = review.remarks;
  const document = input.format === 'sarif' ? sarifOf(review) : markdownOf(review);
  return { ...review, document, page: { total: length, offset: 0, count: length } };
}

/** With all its remarks. Nothing is stored. */
export async function wholeReview(call: Call, input: ReviewInput): Promise<Review> {
  const located = await call.locate(input.repo);
  const { repository } = located;
  requireCode({ repository, sight: call.sightOf(repository) });
  const [change, policy] = await Promise.all([
    changeOf(call, repository, input),
    call.store.records.get('review_policy', repository.identity),
  ]);
  const told = input.commits ?? change?.commits.map(({ message }) => message).join('\n\n') ?? '';
  const { review, goal, excerpts } = await call.read(located, async (context) => {
    const branch = input.branch ?? (change && !change.head ? context.header.branch : undefined);
    const found = goalFor({ goal: input.goal || undefined }, undefined, told, branch);
    const subject = await subjectOf(context, change ?? input.diff!);
    return {
      goal: found?.text,
      excerpts: input.with_model ? await excerptsOf(subject) : [],
      review: await reviewOf(subject, {
        goal: found,
        checks: input.checks ?? checksOf(policy),
        failOn: input.fail_on ?? policy?.failOn ?? DEFAULT_FAIL_ON,
      }),
    };
  });
  const whole = { ...review, base: change?.mergeBase ?? input.base, head: change?.head };
  return input.with_model ? withModelComments(call, repository, whole, { goal, excerpts }) : whole;
}

/** `wrap` makes an answer of the review with as many of its remarks as fit. */
export function paged<Answer>(
  review: Review,
  paging: { budget?: number; offset?: number },
  wrap: (part: ReviewAnswer) => Answer,
  render: (answer: Answer) => string,
): Answer {
  const pager = new Pager(paging);
  const all = review.remarks;
  // The risk is told once, and its evidence gives way to a small budget.
  const isTight = pager.offset > 0 || pager.budget < 3000;
  const risk =
    review.risk && isTight
      ? { ...review.risk, factors: review.risk.factors.map((each) => ({ ...each, evidence: [] })) }
      : review.risk;
  const tests = isTight ? { ...review.tests, first: [] } : review.tests;
  return pager.fit(
    all.length,
    pager.window(all),
    (remarks, page) => wrap({ ...review, risk, tests, remarks, page }),
    render,
  );
}

/** As the caller may see it. A diff that came with the call needs no git. */
async function changeOf(call: Call, repository: Repository, input: ReviewInput): Promise<Change | undefined> {
  const { base, head, diff } = input;
  if (head !== undefined && (diff !== undefined || !repository.isRemote)) {
    const why = repository.isRemote
      ? 'Give a head or a diff, not both.'
      : `${repository.name} is a folder, whose working tree is reviewed. Check the head out.`;
    throw new CodeatlasError('invalid_input', why);
  }
  if (diff !== undefined) return undefined;
  if (base === undefined)
    throw new CodeatlasError(
      'invalid_input',
      'Give the base that the change is to be merged into, such as origin/main, or a diff.',
    );
  const change = await call.bus.request('ingest.change', { repository, base, head });
  const sight = call.sightOf(repository);
  if (!sight.key) return change;
  return {
    ...change,
    diff: narrowedDiff(change.diff, sight),
    correction: narrowedDiff(change.correction, sight),
    leftOut: change.leftOut.filter(sight.sees),
    // As in the history, a commit that also touches a hidden file keeps its message to itself.
    commits: change.commits
      .filter(({ paths }) => paths.length === 0 || paths.some(sight.sees))
      .map((commit) => (commit.paths.every(sight.sees) ? commit : { ...commit, message: '', paths: [] })),
  };
}
