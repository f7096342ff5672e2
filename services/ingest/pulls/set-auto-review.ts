import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Session } from '../../../contracts/operation.ts';
import { type PolicyView, policyViewOf, type setAutoReview } from '../../../contracts/operations/pulls/policy.ts';
import { REVIEW_CHECK_NAMES, type ReviewPolicy } from '../../../contracts/pulls.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { locate } from '../../../graph/answers/locate.ts';
import type { RemoteContext } from '../remotes/context.ts';
import { siteOf } from './host.ts';

/** What is not given stays as it is. A policy that could never post is refused now, and not at the first webhook. */
export async function answerSetAutoReview(
  context: RemoteContext,
  input: InputOf<typeof setAutoReview>,
  session: Session,
): Promise<PolicyView> {
  const { store, access, options } = context;
  const { repository } = await locate(context, input.repo, session);
  if (input.mode === 'on' && !options.works) {
    throw new CodeatlasError(
      'invalid_input',
      'Only a platform receives webhooks. On this machine, run `codeatlas review-change BASE`, by hand or in CI.',
    );
  }
  const known = await store.repositories();
  const names = input.readers_see?.filter((name) => name !== 'none').map((name) => name.toLowerCase());
  const unknown = names?.find((name) => !name.endsWith('*') && !known.some((each) => each.name.toLowerCase() === name));
  if (unknown)
    throw new CodeatlasError('invalid_input', `readers_see: no repository is named ${JSON.stringify(unknown)}.`);

  const isOn = (word: string | undefined): boolean | undefined => (word === undefined ? undefined : word === 'on');
  const given: Partial<ReviewPolicy> = {
    isAutomatic: isOn(input.mode),
    without: input.checks && REVIEW_CHECK_NAMES.filter((name) => !input.checks!.includes(name)),
    failOn: input.fail_on,
    withModel: isOn(input.model),
    withDrafts: isOn(input.drafts),
    readersSee: names,
    baseUrl: input.base_url,
  };
  const changes = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const policy = await store.records.update('review_policy', repository.identity, (held): ReviewPolicy => {
    const next = { ...held, ...changes, setAt: new Date().toISOString(), setBy: session.actor };
    if (next.isAutomatic || input.base_url !== undefined) siteOf(access, repository.root, next.baseUrl);
    return next;
  });
  return policyViewOf(repository, policy, known);
}
