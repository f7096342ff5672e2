import { distinct, groupBy } from '../../collections.ts';
import type { Contact } from '../contacts.ts';
import type { Endpoint, HttpSurface } from '../endpoints/model.ts';
import { type Connection, type End, endOf, mayMeet, type Party } from '../kind.ts';
import { Declarations, plainKey } from './declarations.ts';
import { isDeclaration, isRpc, type Rpc, type RpcContact } from './model.ts';

/** An RPC that more servers than these answer, such as a health check, says nothing of where a call goes. */
const MOST_GUESSES = 8;

type Verdict = Pick<Connection, 'certain' | 'reason'>;

/** Matches calls with servers, and both with each copy of their declaration. */
export function connectRpcs(parties: readonly Party<Endpoint, HttpSurface>[]): Connection<Endpoint>[] {
  const lists = withDeclaredNames(parties.map(({ contacts, learnt }) => ({ contacts, guessed: learnt?.guessedRpcs })));
  const ends = parties.flatMap((party, at) =>
    lists[at]!.filter(isRpc).map((contact) => endOf<Endpoint>(party, contact)),
  );
  return [...groupBy(ends, (end) => plainKey(rpcAt(end).service, rpcAt(end).method)).values()].flatMap((namesakes) => {
    const declarations = namesakes.filter(({ contact }) => isDeclaration(contact));
    const code = namesakes.filter(({ contact }) => !isDeclaration(contact));
    const servers = code.filter((end) => rpcAt(end).use === 'served');
    return code.flatMap((consumer) => {
      const fits = (provider: End<Endpoint>): boolean => mayMeet(provider, consumer) && mayBeSame(provider, consumer);
      const isCall = consumer.contact.role === 'consumes';
      const served = isCall ? toServers(consumer, servers.filter(fits)) : [];
      const copies = declarations.filter(fits);
      const nearest = copies.find(({ repository }) => repository === consumer.repository) ?? copies[0];
      return [
        ...served,
        ...copies.map((copy) => ({
          ...connection(copy, consumer, verdictOn(consumer)),
          // Where no server is seen, one copy stands for it.
          ...(!(isCall && served.length === 0 && copy === nearest) && { isToDeclaration: true as const }),
        })),
      ];
    });
  });
}

/** Each repository's contacts, with the RPCs that another one declares under their whole names. */
export function withDeclaredNames<Each extends Contact>(
  repositories: readonly { contacts: Each[]; guessed?: readonly RpcContact[] }[],
): (Each | RpcContact)[][] {
  const rpcs = repositories.flatMap(({ contacts }): Contact[] => contacts).filter(isRpc);
  if (rpcs.length === 0) return repositories.map(({ contacts }) => contacts);
  const declarations = new Declarations(rpcs.filter(isDeclaration));
  const keyOf = ({ detail: { rpc } }: RpcContact): string => plainKey(rpc.service, rpc.method);
  const served = new Set(rpcs.filter(({ detail }) => detail.rpc.use === 'served').map(keyOf));
  const isAnswered = (guess: RpcContact): boolean => guess.role === 'consumes' && served.has(keyOf(guess));
  const renamed = (contact: Contact): RpcContact | undefined => {
    const isOpen = isRpc(contact) && !isDeclaration(contact) && !contact.detail.rpc.tie && !contact.written;
    const resolved = isOpen ? declarations.resolve(contact) : undefined;
    return resolved && { ...resolved, written: contact.name };
  };
  return repositories.map(({ contacts, guessed = [] }) => [
    ...contacts.map((contact) => renamed(contact) ?? contact),
    ...guessed.flatMap((contact) => renamed(contact) ?? (isAnswered(contact) ? contact : [])),
  ]);
}

function toServers(call: End<Endpoint>, servers: End<Endpoint>[]): Connection<Endpoint>[] {
  const count = distinct(servers.map(({ repository, contact }) => `${repository}\n${contact.detail!.service}`)).length;
  const likely = count > MOST_GUESSES ? servers.filter(({ repository }) => repository === call.repository) : servers;
  return likely.map((server) => {
    if (count > 1) return connection(server, call, { certain: false, reason: `${count} services implement it` });
    const isShared = isSameModule(rpcAt(server).homes, rpcAt(call).homes);
    if (isShared) return connection(server, call, { certain: true, reason: 'both use the same generated package' });
    return connection(server, call, rpcAt(server).tie ? verdictOn(call) : verdictOn(server));
  });
}

function verdictOn(end: End<Endpoint>): Verdict {
  const { tie } = rpcAt(end);
  return {
    certain: tie !== undefined,
    reason: tie ? `tied by ${tie}` : 'only the names of the service and method match',
  };
}

/** Only a name that is unique in the world counts: one that starts with a domain, either way round. */
function isSameModule([one, ...more]: readonly string[], [other, ...further]: readonly string[]): boolean {
  if (!one || !other || more.length + further.length > 0) return false;
  const moduleOf = (path: string): string => path.replace(/\.[A-Z][\w.]*$/, '');
  return /^(?:[\w-]+\.[a-z.]+\/|(?:com|org|io|net)\.)/.test(one) && moduleOf(one) === moduleOf(other);
}

/** Two whole names must agree. */
function mayBeSame(one: End<Endpoint>, other: End<Endpoint>): boolean {
  const isWhole = ({ contact }: End<Endpoint>): boolean =>
    Boolean(isDeclaration(contact) || contact.detail!.rpc!.tie || contact.written);
  return one.contact.name === other.contact.name || !isWhole(one) || !isWhole(other);
}

function connection(provider: End<Endpoint>, consumer: End<Endpoint>, verdict: Verdict): Connection<Endpoint> {
  return { type: 'Endpoint', name: provider.contact.name, provider, consumer, ...verdict };
}

function rpcAt({ contact }: End<Endpoint>): Rpc {
  return contact.detail!.rpc!;
}
