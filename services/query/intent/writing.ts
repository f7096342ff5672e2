import { hash } from 'node:crypto';
import { OPERATOR } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Session } from '../../../contracts/operation.ts';
import type { Answer, Header, MissAnswer } from '../../../contracts/operations/answer.ts';
import type { Provenance } from '../../../contracts/pins.ts';
import { type Call, orMiss } from '../../../graph/answers/call.ts';
import type { Context } from '../../../graph/answers/context.ts';

/** Stores something, and gives what makes the answer from the graph. */
type Commit<Body> = () => Promise<(context: Context) => Promise<Body>>;

/** A read may run again, so `plan` only looks. What it gives runs once, outside any read, and must not use the graph. */
export async function writing<Body>(
  call: Call,
  plan: (context: Context) => Promise<Commit<Body>>,
): Promise<(Answer & Body) | MissAnswer> {
  const located = await call.locate(call.input.repo);
  const commit = await call.read(located, (context) => orMiss(context, plan(context)));
  if (typeof commit !== 'function') return commit;
  const bodyIn = await commit();
  return call.read(located, async (context) => ({
    repository: context.header,
    ...(await bodyIn(context)),
    page: { total: 1, offset: 0, count: 1 },
  }));
}

/** Any program can run a command, or read the token that a local server keeps. The operator's names nobody. */
export function isProvenPerson({ actor, credential }: Session): boolean {
  return actor?.kind === 'person' && credential !== undefined && credential.id !== OPERATOR;
}

export function provenanceOf({ call, header }: { call: Call; header?: Header }): Provenance {
  const { kind, name } = call.session.actor ?? { kind: 'agent', name: 'agent' };
  return { kind, name, at: new Date().toISOString(), revision: header?.revision };
}

/** Made from content: a counter would tell a caller how many are hidden from it, and a repeated call finds its own. */
export function newId(letter: string, content: unknown, taken: readonly { id: string }[]): string {
  for (let salt = 0; ; salt++) {
    const id = `${letter}-${hash('sha256', JSON.stringify([content, salt])).slice(0, 10)}`;
    if (!taken.some((each) => each.id === id)) return id;
  }
}

export function withId<Item extends { id: string }>(items: readonly Item[], id: string, noun: string): Item {
  const item = items.find((each) => each.id.toLowerCase() === id.toLowerCase());
  if (!item) throw new CodeatlasError('not_found', `No ${noun} has the id ${JSON.stringify(id)}.`);
  return item;
}

export function forbidden(message: string): CodeatlasError {
  return new CodeatlasError('forbidden', message);
}
