import { keyOfId } from '../../../contracts/graph.ts';
import type { Profile } from '../../../contracts/operations/impact-keys.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { groupBy } from '../../../graph/collections.ts';
import { remembered } from '../../../graph/answers/remember.ts';
import { type Contact, contactsOf, type ContactType } from '../../../graph/contacts/contacts.ts';

export interface Key {
  type: ContactType;
  name: string;
}

export interface NamedKey extends Key {
  /** Those of the repository that was asked. There are none when only others know the key. */
  contacts: Contact[];
  /** A prefix or the profile asks for a key, so it wins over a symbol of the same name. */
  isPreferred: boolean;
}

const PREFIXES: Record<ContactType, string> = {
  Endpoint: 'endpoint',
  Topic: 'topic',
  ConfigKey: 'env',
  Table: 'table',
};
const PREFERRED: Partial<Record<Profile, ContactType>> = {
  config_only: 'ConfigKey',
  config_to_sql: 'ConfigKey',
  sql_only: 'Table',
};

const contactsByName = remembered(async (context: Context) =>
  groupBy((await contactsOf(context)).all, ({ type, name }) => comparable({ type, name }).toLowerCase()),
);

/** The key that a target names: by its prefix or id in any repository, or by its bare name in this one. */
export async function keyNamed(
  context: Context,
  text: string,
  profile: Profile = 'all',
): Promise<NamedKey | undefined> {
  const byName = await contactsByName(context);
  const contactsWith = (key: Key): Contact[] =>
    byName.get(comparable(key).toLowerCase())?.filter((contact) => isSameKey(contact, key)) ?? [];
  const explicit = explicitKey(text);
  if (explicit) return { ...explicit, contacts: contactsWith(explicit), isPreferred: true };

  const found = (Object.keys(PREFIXES) as ContactType[])
    .map((type) => ({
      type,
      name: text,
      contacts: contactsWith({ type, name: text }),
      isPreferred: type === PREFERRED[profile],
    }))
    .filter(({ contacts }) => contacts.length > 0);
  return found.find(({ isPreferred }) => isPreferred) ?? found[0];
}

export function spellingOf({ type, name }: Key): string {
  return `${PREFIXES[type]}:${name}`;
}

export function isSameKey(a: Key, b: Key): boolean {
  return a.type === b.type && comparable(a) === comparable(b);
}

export function unknownKey(key: Key): TargetMissed {
  const advice = 'No indexed code provides or consumes it; search_text finds any mention.';
  return new TargetMissed({ target: oneLine(spellingOf(key)), reason: 'unknown', advice, candidates: [] });
}

function explicitKey(text: string): Key | undefined {
  const byId = keyOfId(text);
  if (byId && byId.type !== 'Export') return { type: byId.type, name: byId.name };
  const [, prefix, name] = /^(\w+):(?!:)\s*(.+)$/s.exec(text) ?? [];
  const type = (Object.keys(PREFIXES) as ContactType[]).find((each) => PREFIXES[each] === prefix);
  return type && { type, name: name! };
}

/** Tables have no case, and it does not matter what an endpoint calls its parameters. */
function comparable({ type, name }: Key): string {
  if (type === 'Endpoint') return name.replace(/\{[^}/]*\}|<[^>/]*>|(?<=\/):\w+/g, '{}');
  return type === 'Table' ? name.toLowerCase() : name;
}
