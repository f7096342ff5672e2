import type { Profile } from '../../../contracts/operations/impact-keys.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { remembered } from '../../../graph/answers/remember.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { groupBy } from '../../../graph/collections.ts';
import { type Contact, contactsOf, type ContactType } from '../../../graph/contacts/contacts.ts';
import { namesMeant, targetOfKey, wantedKeyOf } from '../organisation/consumers/key-names.ts';

export interface NamedKey {
  type: ContactType;
  name: string;
  /** Those of the repository that was asked. There are none when only others know the key. */
  contacts: Contact[];
  /** Its spelling or the profile asks for a key, so it wins over a symbol of the same name. */
  isPreferred: boolean;
}

const PREFERRED: Partial<Record<Profile, ContactType>> = {
  config_only: 'ConfigKey',
  config_to_sql: 'ConfigKey',
  sql_only: 'Table',
};

const contactsByKey = remembered(async (context: Context) =>
  [...groupBy((await contactsOf(context)).all, ({ type }) => type)].map(([type, all]) => ({
    type,
    byName: groupBy(all, ({ name }) => name),
  })),
);

/** The keys that a target may name, the likeliest first: by its type in any repository, or by name alone in this one. */
export async function keysNamed(context: Context, text: string, profile: Profile = 'all'): Promise<NamedKey[]> {
  const wanted = wantedKeyOf(text);
  const found = (await contactsByKey(context)).flatMap(({ type, byName }): NamedKey | never[] => {
    const all = namesMeant(wanted, type, byName.keys()).flatMap((name) => byName.get(name)!);
    // A call to the same path may go to another service.
    const served = type === 'Endpoint' ? all.filter(({ role }) => role === 'provides') : [];
    const isPreferred = type === 'Endpoint' || type === (wanted.type ?? PREFERRED[profile]);
    return all.length > 0 ? { type, name: wanted.name, contacts: served.length > 0 ? served : all, isPreferred } : [];
  });
  if (found.length > 0) return found.sort((a, b) => Number(b.isPreferred) - Number(a.isPreferred));
  // Without a method, an endpoint looks like the absolute path of a file.
  if (!wanted.type || wanted.name.startsWith('/')) return [];
  return [{ type: wanted.type, name: wanted.name, contacts: [], isPreferred: wanted.type !== 'Endpoint' }];
}

export function contactsMeant(contacts: readonly Contact[], key: Pick<NamedKey, 'type' | 'name'>): Contact[] {
  const ofType = contacts.filter(({ type }) => type === key.type);
  const names = new Set(namesMeant(key, key.type, new Set(ofType.map(({ name }) => name))));
  return ofType.filter(({ name }) => names.has(name));
}

export function unknownKey(key: NamedKey, gaps: readonly string[] = []): TargetMissed {
  const advice = ['No indexed code is seen to provide or consume it; search_text finds any mention.', ...gaps].join(
    ' ',
  );
  return new TargetMissed({ target: oneLine(targetOfKey(key)), reason: 'unknown', advice, candidates: [] });
}
