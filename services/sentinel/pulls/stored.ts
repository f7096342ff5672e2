import { getPrReview, type PullAnswer } from '../../../contracts/operations/pulls/get-pr-review.ts';
import { getReviewPolicy, policyViewOf } from '../../../contracts/operations/pulls/policy.ts';
import type { Review } from '../../../contracts/operations/pulls/review.ts';
import { isLeased, pullIdOf, type PullReview } from '../../../contracts/pulls.ts';
import type { Repository } from '../../../contracts/repository.ts';
import { WITHHELD_CAUSE } from '../../../graph/access/records.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { compareText } from '../../../graph/collections.ts';
import { requireCode } from '../../../graph/overlay/overlay.ts';
import { paged, wholeReview } from './review-change.ts';

export async function answerPolicy(
  call: Call,
  input: InputOf<typeof getReviewPolicy>,
): Promise<FoundOf<typeof getReviewPolicy>> {
  const asked = input.repo === undefined ? undefined : (await call.locate(input.repo)).repository;
  const known = await call.store.repositories();
  const listed = asked ? [asked] : known.toSorted((a, b) => compareText(a.name, b.name));
  const pager = new Pager(input);
  const window = pager.window(listed);
  const policies = await call.store.records.getMany(
    'review_policy',
    window.map(({ identity }) => identity),
  );
  const views = window.map((repository) => policyViewOf(repository, policies.get(repository.identity), known));
  return pager.fit(listed.length, views, (shown, page) => ({ policies: shown, page }), getReviewPolicy.render);
}

export async function answerPullReview(call: Call, input: InputOf<typeof getPrReview>): Promise<PullAnswer> {
  const { repository } = await call.locate(input.repo);
  const sight = call.sightOf(repository);
  requireCode({ repository, sight });
  const { records } = call.store;
  const id = pullIdOf(repository, input.number);
  // The job is read first, since it ends only after its result is stored.
  const work = await records.get('pull_work', id);
  const stored = await records.get('pull_review', id);
  const about = { repository: repository.name, number: input.number };
  if (!work && !stored) return { ...about, state: 'none', reason: await whyNone(call, repository) };

  const { failure, skipped, result, comment } = stored ?? {};
  const ended = failure ? 'failed' : skipped ? 'skipped' : 'done';
  const state = work ? (isLeased(work) ? 'running' : 'queued') : ended;
  const cause = failure && (sight.key ? WITHHELD_CAUSE : failure);
  const reason = work ? cause && `the last attempt failed: ${cause}` : (cause ?? skipped);
  const head = { ...about, state, reason, comment: comment?.id } as const;
  if (!result) return head;

  // A title may tell of hidden files.
  const title = sight.key ? undefined : result.title;
  const review =
    input.again || sight.key
      ? await wholeReview(call, { repo: input.repo, base: result.base, head: result.head, goal: title })
      : await asSeen(call, result);
  const answer = { ...head, reviewed_at: result.reviewedAt, title, target: result.target };
  return paged(review, input, ({ page, ...part }) => ({ ...answer, review: part, page }), getPrReview.render);
}

/** Leaving out remarks would not do: other repositories also bear on the risk, the counts and the gate. */
async function asSeen(call: Call, { review, others = [], alone }: NonNullable<PullReview['result']>): Promise<Review> {
  const whole = (await call.store.repositories()).filter((each) => !call.sightOf(each).key).map(({ id }) => id);
  return others.every((id) => whole.includes(id)) ? review : alone!;
}

async function whyNone({ store }: Call, { isRemote, identity }: Repository): Promise<string> {
  if (!isRemote)
    return 'only a platform reviews pull requests. Add --remote, or check it out and run `codeatlas review-change BASE`';
  return (await store.records.get('review_policy', identity))?.isAutomatic
    ? 'no webhook has told of it'
    : 'automatic review is off. On a platform, `codeatlas auto-review on` starts it';
}
