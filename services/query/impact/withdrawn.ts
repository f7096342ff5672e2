import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Touched } from '../../../contracts/operations/impact-keys.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { connect, type Network } from '../../../graph/contacts/connections.ts';
import { type Contact, type Contacts, contactsOf } from '../../../graph/contacts/contacts.ts';
import type { Change } from './change.ts';
import { touchedOf } from './touched.ts';

/** The keys that a repository provided before a diff which the index already holds, and no longer does. */
export interface Withdrawn {
  keys: Touched[];
  notes: string[];
  /** The network as it would be if they were still provided. */
  restore(network: Network): Network;
}

export async function withdrawnBy(context: Context, { before = [] }: Change): Promise<Withdrawn | undefined> {
  if (before.length === 0 || context.sight.level !== 'code') return undefined;
  const { overlayOf } = await import('../../../graph/overlay/overlay.ts');
  let former: Contacts;
  try {
    former = await contactsOf(await overlayOf(context, before));
  } catch (error) {
    if (!(error instanceof CodeatlasError)) throw error;
    return { keys: [], notes: [`Could not tell which keys were removed: ${error.message}`], restore: (same) => same };
  }
  const current = new Set((await contactsOf(context)).all.map(labelOf));
  const gone = former.all.filter((contact) => contact.role === 'provides' && !current.has(labelOf(contact)));
  if (gone.length === 0) return undefined;
  return {
    keys: gone.map((contact) => touchedOf(contact)).map((key) => ({ ...key, verb: `no longer ${key.verb}` })),
    notes: [],
    restore(network) {
      const parties = network.parties.map((party) =>
        party.member.repository.id === context.repository.id
          ? { ...party, result: { all: [...party.result.all, ...gone], learnt: former.learnt } }
          : party,
      );
      return { parties, connections: connect(parties) };
    },
  };
}

function labelOf({ role, type, name }: Contact): string {
  return `${role} ${type} ${name}`;
}
