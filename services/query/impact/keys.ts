import type { Touched } from '../../../contracts/operations/impact-keys.ts';
import type { Span } from '../../../contracts/operations/organisation/span.ts';
import type { OwningTeams } from '../../../contracts/operations/owning-teams.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { contactsOf } from '../../../graph/contacts/contacts.ts';
import type { Reach } from '../../../graph/impact.ts';
import { spanOf } from '../../../graph/organisation/span.ts';
import type { Beyond } from './beyond.ts';
import { chainsFrom } from './chains.ts';
import type { Change } from './change.ts';
import { FOLLOWED, listsKey, type Question } from './profiles.ts';
import { startAt, touchedBy, touchedOf } from './touched.ts';
import { withdrawnBy } from './withdrawn.ts';

export interface Outside extends Beyond {
  owners: OwningTeams;
  /** Absent when no other repository was searched. */
  spanCiting?(repositories: string[]): Span;
}

/** The part of an impact that is not calls and references within the repository, with the keys that the profile lists. */
export async function keysOfImpact(
  context: Context,
  change: Change,
  reached: Reach[],
  question: Question,
): Promise<Outside & { keys: Touched[] }> {
  const { profile, depth, project } = question;
  const { key } = change;
  // A profile about the named key's own type asks for that key alone, and not for all that its users also touch.
  const isAboutKey = key && profile !== 'all' && FOLLOWED[profile].includes(key.type);
  const { platform } = context.call.session;
  const known = await context.call.store.repositories();
  const isAlone = known.every(({ identity }) => identity === context.repository.identity);
  // Linking the former files is worth it only where something could have used their keys.
  // A platform's copy still has them.
  const mayBeUsed = async (): Promise<boolean> => !platform && (!isAlone || (await contactsOf(context)).all.length > 0);
  const withdrawn =
    profile !== 'code_only' && change.before?.length && (await mayBeUsed())
      ? await withdrawnBy(context, change)
      : undefined;
  const touched = isAboutKey
    ? key.contacts.map((contact) => touchedOf(contact))
    : profile === 'code_only'
      ? []
      : [...(withdrawn?.keys ?? []), ...(await touchedBy(context, change, reached))];
  const keys = touched.filter(
    (each) =>
      listsKey(profile, each) &&
      (isAboutKey || !key?.contacts.some(({ type, name }) => type === each.type && name === each.name)),
  );
  const chains = profile === 'config_to_sql' ? await chainsFrom(context, readsAmong(touched), depth) : [];

  if (platform) {
    const { impactWithPlatform } = await import('../integration/platform/impact.ts');
    const outside = await impactWithPlatform(context, platform, change, reached, touched, question);
    return { ...outside, keys, chains: [...chains, ...outside.chains] };
  }

  if (isAlone && !withdrawn && touched.length === 0 && !key && project === undefined)
    return { keys, chains, crossings: [], downstream: [], owners: [], notes: [] };

  const { impactOutside } = await import('./outside.ts');
  const { organisation, ...beyond } = await impactOutside(context, change, reached, touched, question, withdrawn);
  return {
    ...beyond,
    notes: [...beyond.notes, ...(withdrawn?.notes ?? [])],
    keys,
    chains: [...chains, ...beyond.chains],
    ...(!isAlone && { spanCiting: (names) => spanOf(organisation, names) }),
  };
}

function readsAmong(touched: Touched[]): Reach[] {
  return touched
    .filter(({ type, role, distance }) => type === 'ConfigKey' && role === 'consumes' && distance === 0)
    .map(startAt);
}
