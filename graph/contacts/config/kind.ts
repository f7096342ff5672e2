import { posix } from 'node:path';
import type { ConfigDetail } from '../../../contracts/data-contacts.ts';
import { distinct, groupBy } from '../../collections.ts';
import { nodeMap } from '../../nodes.ts';
import { folderOf, isWithin, ROOT } from '../../tree.ts';
import { type Connection, type ContactKind, type End, endOf, mayMeet, type Party } from '../kind.ts';

type ConfigEnd = End<ConfigDetail>;

/** A key is read from the reader's own environment, so its name links nothing: the definition must be meant for it. */
export const configKeys: ContactKind<ConfigDetail> = {
  type: 'ConfigKey',

  async compose(contacts, { graph }) {
    const fields = await nodeMap(
      graph,
      contacts.filter(({ detail }) => detail?.isField).map(({ symbol }) => symbol),
    );
    return {
      contacts: contacts.map((contact) => {
        const field = contact.detail?.isField && fields.get(contact.symbol);
        return field ? { ...contact, lines: [field.start] } : contact;
      }),
    };
  },

  connect(parties) {
    const named = groupBy(parties, ({ repository }) => serviceName(repository.name));
    const readers = new Map(parties.map((party) => [party, groupBy(endsOf(party, 'consumes'), keyName)]));
    return parties.flatMap((party) => {
      const ownReaders = [...readers.get(party)!.values()].flat();
      return endsOf(party, 'provides').flatMap((provider) => {
        const name = keyName(provider);
        const readersIn = (each: Party<ConfigDetail>): ConfigEnd[] => readers.get(each)!.get(name) ?? [];
        const connect = (consumers: ConfigEnd[], certain: boolean, reason: string): Connection<ConfigDetail>[] =>
          consumers
            .filter((consumer) => mayMeet(provider, consumer))
            .map((consumer) => ({ type: 'ConfigKey', name, provider, consumer, certain, reason }));

        const folder = folderFor(provider, ownReaders);
        if (folder !== undefined) {
          const within = readersIn(party).filter(({ path }) => isWithin(path, folder));
          return connect(within, true, 'set for this code');
        }
        const written = provider.contact.detail?.names ?? [];
        const names = written.map(serviceName);
        const reason = `set for ${written[0]}`;
        const services = distinct(names.flatMap((each) => named.get(each) ?? []));
        if (services.length > 0) return connect(services.flatMap(readersIn), services.length === 1, reason);
        const inFolder = (path: string): boolean =>
          folderOf(path)
            .split('/')
            .some((part) => names.includes(serviceName(part)));
        if (ownReaders.some(({ path }) => inFolder(path)))
          return connect(
            readersIn(party).filter(({ path }) => inFolder(path)),
            true,
            reason,
          );
        return connect(readersIn(party), false, 'set in this repository, for a service that may not run this code');
      });
    });
  },
};

/** The folder of this repository that a definition is for, if it tells one. */
function folderFor({ path, contact }: ConfigEnd, readers: ConfigEnd[]): string | undefined {
  const built = contact.detail?.folder;
  if (built === undefined && /\.ya?ml$/i.test(path)) return undefined;
  const own = posix.join(folderOf(path), built ?? '').replace(/\/$/, '');
  if (own.startsWith('..')) return undefined;
  // A Dockerfile may sit in a folder of its own, beside the code that it is for.
  if (own === ROOT || readers.some((reader) => isWithin(reader.path, own))) return own;
  return /(?:^|\/)\.?(?:docker|deploy\w*|infra|ops|config|env|build|ci)(?:\/|$)/.test(own) ? ROOT : own;
}

function endsOf(party: Party<ConfigDetail>, role: 'provides' | 'consumes'): ConfigEnd[] {
  return party.contacts.filter((contact) => contact.role === role).map((contact) => endOf(party, contact));
}

function keyName({ contact }: ConfigEnd): string {
  return contact.name;
}

/** `acme/Orders_Service` and the map `orders-config` both give `orders`. */
function serviceName(name: string): string {
  return posix
    .basename(name)
    .toLowerCase()
    .replaceAll('_', '-')
    .replace(/(?:-(?:service|svc|config|configmap|env|secrets?|deployment))+$/, '');
}
