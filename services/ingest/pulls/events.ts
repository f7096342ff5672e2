import * as z from 'zod';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { type PullHost, pullIdOf } from '../../../contracts/pulls.ts';
import type { Remote } from '../../../contracts/remotes.ts';
import { compareText } from '../../../graph/collections.ts';
import type { Ledger } from '../remotes/context.ts';

/** Those after which its commits, its target, its title or its being a draft may differ. */
const ACTIONS = new Set([
  'opened',
  'synchronize',
  'reopened',
  'edited',
  'ready_for_review',
  'open',
  'update',
  'reopen',
]);

const number = z.int().positive();
const EVENTS = {
  github: z.object({ action: z.string(), number }),
  gitlab: z
    .object({ object_attributes: z.object({ action: z.string().default('update'), iid: number }) })
    .transform(({ object_attributes: { action, iid } }) => ({ action, number: iid })),
};

/** Records that a pull request of one of these remotes must be looked at. It is safe once this resolves. */
export async function requestReview(
  { store, bus }: Ledger,
  host: PullHost,
  payload: unknown,
  remotes: readonly Remote[],
): Promise<{ review: string } | { ignored: string }> {
  const event = EVENTS[host].safeParse(payload).data;
  if (!event) throw new CodeatlasError('invalid_input', 'The body is not the JSON of a pull request');
  if (!ACTIONS.has(event.action)) return { ignored: 'nothing to review has changed' };
  // A repository may be registered once for each branch, and gets one comment all the same.
  const [remote] = remotes.toSorted((a, b) => compareText(a.branch ?? '', b.branch ?? ''));
  if (!remote) return { ignored: 'not a registered repository' };
  const { repository } = remote;
  if (!(await store.records.get('review_policy', repository.identity))?.isAutomatic)
    return { ignored: 'automatic review is off' };

  const id = pullIdOf(repository, event.number);
  const now = new Date().toISOString();
  await store.records.update('pull_work', id, (held) => ({
    id,
    repositoryId: repository.id,
    host,
    number: event.number,
    events: (held?.events ?? 0) + 1,
    attempts: 0,
    lease: held?.lease,
    // New commits may mend a failure, but not a rate limit.
    ...(held?.isLimited && held.dueAt > now ? { dueAt: held.dueAt, isLimited: true } : { dueAt: now }),
  }));
  await bus.publish('review_requested', {}).catch(() => {});
  return { review: `${repository.name}#${event.number}` };
}
