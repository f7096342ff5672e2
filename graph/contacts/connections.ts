import type { Call } from '../answers/call.ts';
import { acrossRepositories, type Member, type MemberResult } from '../organisation/members.ts';
import { type Contacts, contactsOf } from './contacts.ts';
import type { HttpSurface } from './endpoints/model.ts';
import type { Connection } from './kind.ts';
import { KINDS } from './kinds.ts';
import { withDeclaredNames } from './rpcs/connect.ts';
import { withPackageConstants } from './topics/constants.ts';

/** One for each project and set of rights that was asked about lately. */
const MOST_KEPT = 16;

export interface Network {
  /** Every repository that was looked at, with its contacts. */
  parties: MemberResult<Contacts>[];
  /** Shared: the same list comes back for as long as no party changes. */
  connections: readonly Connection[];
}

const contactsAcross = acrossRepositories(contactsOf);
let kept: { written: Network['parties']; contacts: Contacts[]; connections: Connection[] }[] = [];

/** Where consumers meet providers, between repositories and within each. */
export async function connectionsAmong(call: Call, members: readonly Member[]): Promise<Network> {
  const written = await contactsAcross(call, members);
  let known = kept.find((each) => areSame(each.written, written));
  if (!known) {
    const resolved = await withWholeNames(call, written);
    known = { written, contacts: resolved.map(({ result }) => result), connections: connect(resolved) };
  }
  const { contacts, connections } = known;
  kept = [known, ...kept.filter((other) => other !== known)].slice(0, MOST_KEPT);
  return { parties: written.map((party, index) => ({ ...party, result: contacts[index]! })), connections };
}

/** Completes the names that only another party can tell. */
export async function withWholeNames(call: Call, parties: Network['parties']): Promise<Network['parties']> {
  return withWholeRpcNames(await withPackageConstants(call, parties));
}

function withWholeRpcNames(parties: Network['parties']): Network['parties'] {
  const httpOf = ({ learnt }: Contacts): HttpSurface => learnt.Endpoint as HttpSurface;
  const lists = withDeclaredNames(
    parties.map(({ result }) => ({ contacts: result.all, guessed: httpOf(result).guessedRpcs })),
  );
  return parties.map(({ result, ...party }, at) => ({
    ...party,
    result: { all: lists[at]!, learnt: { ...result.learnt, Endpoint: { ...httpOf(result), guessedRpcs: [] } } },
  }));
}

/** Contacts are one object for as long as their generation and sight last. */
function areSame(some: Network['parties'], others: Network['parties']): boolean {
  return (
    some.length === others.length &&
    some.every(
      ({ result, header }, index) => result === others[index]!.result && header.name === others[index]!.header.name,
    )
  );
}

export function connect(parties: Network['parties']): Connection[] {
  return KINDS.flatMap((kind) =>
    kind.connect(
      parties.map(({ member, header, result }) => ({
        repository: member.repository,
        header,
        contacts: result.all.filter(({ type }) => type === kind.type),
        learnt: result.learnt[kind.type],
      })),
    ),
  );
}
