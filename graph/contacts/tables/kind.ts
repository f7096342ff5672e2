import type { TableAction, TableDetail } from '../../../contracts/data-contacts.ts';
import { groupBy } from '../../collections.ts';
import { isTestPath } from '../../search/path-roles.ts';
import type { Contact } from '../contacts.ts';
import { type Connection, type ContactKind, type End, endOf, mayMeet, type Party } from '../kind.ts';

type Table = Contact<TableDetail>;

/** A repository, with its tables by name. */
interface Database {
  party: Party<TableDetail>;
  contacts: Map<string, Table[]>;
  /** The one contact that stands for each table that it defines. */
  definitions: Map<string, End<TableDetail>>;
  created: Set<string>;
}

/** So many schemas have these that the name alone says nothing. */
const COMMON_NAMES =
  /^(?:(?:user|account|session|setting|event|item|log|job|task|role|tag|token|file|message|migration|post|comment|test)s?|data|config|cache|outbox|(?:auth|django|alembic|schema|knex|_prisma)_\w+)$/;
/** With more candidates than this, a list of them would be noise. */
const MOST_CANDIDATES = 3;

export const tables: ContactKind<TableDetail> = {
  type: 'Table',

  async compose(contacts) {
    const models = contacts.filter((contact) => does(contact, 'model') && contact.detail!.model);
    const tableOf = new Map(models.map(({ name, detail }) => [detail!.model, name]));
    return {
      contacts: contacts.map((contact) => ({
        ...contact,
        name: (!does(contact, 'model') && tableOf.get(contact.detail?.model)) || contact.name,
      })),
    };
  },

  connect(parties) {
    const databases = parties.map(databaseOf);
    const definers = groupBy(
      databases.flatMap((database) =>
        [...database.definitions].filter(([, { path }]) => !isTestPath(path)).map(([name]) => ({ name, database })),
      ),
      ({ name }) => name,
    );
    return databases.flatMap((user) =>
      [...user.contacts].flatMap(([name, contacts]) => {
        const own = user.definitions.get(name);
        const queries = contacts.filter(({ role }) => role === 'consumes');
        const others = (definers.get(name) ?? []).map(({ database }) => database).filter((other) => other !== user);
        return [
          ...(own ? joined(own, user, queries, { certain: true, reason: 'defined in the same repository' }) : []),
          ...ownersOf(name, user, others).flatMap(({ owner, ...verdict }) =>
            joined(owner.definitions.get(name)!, user, contacts, verdict),
          ),
        ];
      }),
    );
  },
};

export function does({ detail }: Pick<Contact, 'detail'>, action: TableAction): boolean {
  return (detail as TableDetail | undefined)?.action === action;
}

function databaseOf(party: Party<TableDetail>): Database {
  const contacts = groupBy(party.contacts, ({ name }) => name);
  const rank = (contact: Table): number => 2 * Number(isTestPath(contact.path)) + Number(!does(contact, 'model'));
  const definitions: Database['definitions'] = new Map();
  const created = new Set<string>();
  for (const [name, all] of contacts) {
    // Without its detail, a definition may be a migration.
    const creations = all.filter((each) => each.role === 'provides' && (!each.detail || does(each, 'create')));
    const [best] = [...all.filter((each) => does(each, 'model')), ...creations].sort((a, b) => rank(a) - rank(b));
    if (best) definitions.set(name, endOf(party, best));
    if (creations.some(({ path }) => !isTestPath(path))) created.add(name);
  }
  return { party, contacts, definitions, created };
}

/** Whose table of this name a repository uses. One that creates the table has its own. */
function ownersOf(
  name: string,
  user: Database,
  others: Database[],
): ({ owner: Database } & Pick<Connection, 'certain' | 'reason'>)[] {
  if (user.created.has(name)) return [];
  const own = user.definitions.get(name);
  const hasModel = own !== undefined && !isTestPath(own.path);
  const creators = others.filter((other) => other.created.has(name));
  // Two models without a migration may each make their own table when they start.
  const candidates = creators.length > 0 || hasModel ? creators : others;
  const isCommon = COMMON_NAMES.test(name);
  const alike = candidates.filter((owner) =>
    [...user.contacts.keys()].some(
      (other) =>
        other !== name && owner.definitions.has(other) && !user.created.has(other) && !COMMON_NAMES.test(other),
    ),
  );
  if (hasModel && isCommon && alike.length === 0) return [];
  const owners = alike.length > 0 ? alike : candidates;
  const doubt =
    (owners.length > 1 && `${owners.length} repositories define a table of this name`) ||
    (hasModel && 'it has a model of this table but no migration, and may make its own') ||
    (user.created.size > 0 && alike.length === 0 && 'it creates other tables, so it may use another database') ||
    (isCommon && alike.length === 0 && 'only a common name matches');
  const verdict = { certain: !doubt, reason: doubt || 'it does not define the table, and one other repository fits' };
  return owners.length > MOST_CANDIDATES ? [] : owners.map((owner) => ({ owner, ...verdict }));
}

function joined(
  provider: End<TableDetail>,
  user: Database,
  contacts: Table[],
  verdict: Pick<Connection, 'certain' | 'reason'>,
): Connection<TableDetail>[] {
  return contacts
    .map((contact) => endOf(user.party, contact))
    .filter((consumer) => mayMeet(provider, consumer))
    .map((consumer) => ({ type: 'Table', name: provider.contact.name, provider, consumer, ...verdict }));
}
