import type { Header } from '../../contracts/operations/answer.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Context } from '../answers/context.ts';
import { isTestPath } from '../search/path-roles.ts';
import type { Contact, ContactType } from './contacts.ts';

/** How the contacts of one type are put together within a repository, and matched across repositories. */
export interface ContactKind<Detail = unknown, Learnt = unknown> {
  type: ContactType;
  /** Joins what no single file shows, such as a route and its prefix. It also runs when there are no contacts. */
  compose?(contacts: Contact<Detail>[], context: Context): Promise<{ contacts: Contact<Detail>[]; learnt?: Learnt }>;
  /** Both ends may lie in one repository. It runs again whenever any party changes, so it should be about linear. */
  connect(parties: Party<Detail, Learnt>[]): Connection<Detail>[];
}

/** A repository, with its contacts of one type. */
export interface Party<Detail = unknown, Learnt = unknown> {
  repository: Repository;
  header: Header;
  contacts: Contact<Detail>[];
  learnt?: Learnt;
}

export interface Connection<Detail = unknown> {
  type: ContactType;
  /** The name of the key, as its provider has it. */
  name: string;
  consumer: End<Detail>;
  provider: End<Detail>;
  /** Otherwise it is heuristic, and answers list it apart. */
  certain: boolean;
  /** Why the two ends are taken to meet, or what is in doubt. A phrase without a full stop. */
  reason: string;
  /** The provider is only the declaration that the consumer's code is generated from. No request goes there. */
  isToDeclaration?: true;
}

export interface End<Detail = unknown> {
  /** The repository's name. */
  repository: string;
  symbol: string;
  path: string;
  line: number;
  contact: Contact<Detail>;
}

export function endOf<Detail>({ repository }: Pick<Party, 'repository'>, contact: Contact<Detail>): End<Detail> {
  return { repository: repository.name, symbol: contact.symbol, path: contact.path, line: contact.lines[0]!, contact };
}

/** A test meets the code of its own repository, and no other. */
export function mayMeet(provider: End, consumer: End): boolean {
  return provider.repository === consumer.repository || !(isTestPath(provider.path) || isTestPath(consumer.path));
}
