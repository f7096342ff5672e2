import { findTip } from '../../../adapters/git/remote.ts';
import { errorBodyOf } from '../../../contracts/error-body.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { MAX_GOAL } from '../../../contracts/operations/alignment/fields.ts';
import { type Review, reviewSchema } from '../../../contracts/operations/pulls/review.ts';
import { checksOf, pullIdOf, type PullReview, type PullWork, type ReviewPolicy } from '../../../contracts/pulls.ts';
import type { Repository } from '../../../contracts/repository.ts';
import { maskSecrets } from '../../../languages/secrets.ts';
import { type RemoteContext, remoteCallOf } from '../remotes/context.ts';
import { HostFailure } from '../remotes/host-client.ts';
import { accessTo, othersFor } from './audience.ts';
import { commentOf, failureComment, keepComment } from './comment.ts';
import { HostedPull, type Pull, siteOf } from './host.ts';

/** A record is read whole, and no comment holds more. */
const MOST_REMARKS = 500;

export interface Turn {
  isLast: boolean;
  /** Fails once another replica has taken the job over. */
  confirm(): Promise<void>;
}

type Result = NonNullable<PullReview['result']>;

/**
 * Brings the review and the comment of a pull request up to date. It takes nothing but the number from the event, so a
 * late or repeated one only makes it look again.
 */
export async function reviewPull(context: RemoteContext, work: PullWork, turn: Turn): Promise<void> {
  const { store, access, signal } = context;
  const remote = await store.records.get('remote', work.repositoryId);
  const policy = remote && (await store.records.get('review_policy', remote.repository.identity));
  if (!policy?.isAutomatic) return;
  const { repository } = remote!;
  const id = pullIdOf(repository, work.number);
  const save = async (change: Partial<PullReview>): Promise<void> => {
    await turn.confirm();
    await store.records.update('pull_review', id, (held) => ({ ...held, ...change }));
  };

  const hosted = new HostedPull(work.host, siteOf(access, repository.root, policy.baseUrl), work.number, signal);
  try {
    const [pull, former] = await Promise.all([hosted.read(), store.records.get('pull_review', id)]);
    if (!pull.isOpen) return await save({ skipped: 'it is closed', failure: undefined });
    if (pull.isDraft && !policy.withDrafts && !former?.comment)
      return await save({ skipped: 'it is a draft', failure: undefined });
    const post = async (body: string): Promise<PullReview['comment']> => {
      const { id: commentId, author } = await keepComment(hosted, body, {
        knownAuthor: former?.comment?.author,
        confirm: turn.confirm,
      });
      return { id: commentId, author };
    };

    const result = await resultOf(context, hosted, { repository, policy, pull }).catch(async (error: unknown) => {
      const isWaiting = signal.aborted || (error instanceof HostFailure && error.retryAfterSeconds !== undefined);
      if (isWaiting || !(turn.isLast || isHopeless(error))) throw error;
      // Any other cause may tell of the installation.
      const { code, message } = errorBodyOf(error).error;
      const reason = code === 'limit_exceeded' ? message : `\`codeatlas pr-review ${work.number}\` tells why.`;
      await save({ comment: await post(failureComment(pull.head, reason)) });
      throw error;
    });
    await save({ result, skipped: undefined, failure: undefined });
    await save({ comment: await post(commentOf(result.review, pull.head)) });
  } finally {
    await hosted.close();
  }
}

/** Another attempt would fail alike. A commit that git does not have yet is no such case. */
export function isHopeless(error: unknown): boolean {
  return (
    error instanceof CodeatlasError &&
    (error.code === 'limit_exceeded' || (error instanceof HostFailure && error.code === 'invalid_input'))
  );
}

async function resultOf(
  context: RemoteContext,
  hosted: HostedPull,
  { repository, policy, pull }: { repository: Repository; policy: ReviewPolicy; pull: Pull },
): Promise<Result> {
  const audience = await hosted.audience();
  const others = await othersFor(context, hosted, { repository, policy, audience });
  // By its id, since a tag of the branch's name would win over it.
  const base = (await findTip(remoteCallOf(context, repository), pull.target)).revision!;
  const title = maskSecrets(pull.title, '').slice(0, MAX_GOAL);
  // Decisions are kept here, and the public cannot read them.
  const checks = checksOf(policy).filter((check) => check !== 'decisions' || audience === 'private');
  const input = {
    repo: repository.name,
    base,
    head: pull.head,
    goal: title,
    checks,
    with_model: policy.withModel,
    format: 'markdown',
  };
  async function reviewAmong(seen: Repository[]): Promise<Review> {
    const session = { access: await accessTo(context, repository, seen) };
    const review = reviewSchema.parse(
      await context.bus.request('sentinel.operation', { name: 'review_change', input, session }),
    );
    const hasFailed = review.model_state !== undefined && review.model_state !== 'used';
    return {
      ...review,
      // Why a provider failed is the operator's matter.
      checks: review.checks.map((each) =>
        each.name === 'model' && hasFailed ? { ...each, reason: 'no model answered' } : each,
      ),
      remarks: review.remarks.slice(0, MOST_REMARKS),
    };
  }
  return {
    reviewedAt: new Date().toISOString(),
    title,
    target: pull.target,
    base,
    head: pull.head,
    review: await reviewAmong(others),
    ...(others.length > 0 && { others: others.map(({ id }) => id), alone: await reviewAmong([]) }),
  };
}
