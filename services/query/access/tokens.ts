import { OPERATOR, stateOfToken, type Token } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type * as operations from '../../../contracts/operations/access/tokens.ts';
import type { Records } from '../../../contracts/records.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { compareText } from '../../../graph/collections.ts';
import { paged, unknown } from './listing.ts';
import { hashOfSecret, idOfSecret, newSecret } from './secrets.ts';

const DAY_MILLISECONDS = 86_400_000;

export async function issueToken(
  { store: { records }, session }: Call,
  { person, kind, scope, days, note, calls_per_minute, max_bytes }: InputOf<typeof operations.issueToken>,
): Promise<FoundOf<typeof operations.issueToken>> {
  if (!(await records.get('person', person))) throw unknown('person', person);
  const { id, secret } = newSecret();
  const token: Token = {
    id,
    hash: hashOfSecret(secret),
    person,
    kind,
    scope,
    note,
    limits: { callsPerMinute: calls_per_minute, maxBytes: max_bytes },
    issuedBy: session.actor?.name ?? OPERATOR,
    ...(session.actor?.kind === 'person' && !session.credential && { isFromTerminal: true }),
    issuedAt: new Date().toISOString(),
    expiresAt: new Date(Date.now() + days * DAY_MILLISECONDS).toISOString(),
  };
  await records.update('token', id, () => token);
  return { secret, token: viewOf(token) };
}

export async function listTokens(
  call: Call,
  { person, all }: InputOf<typeof operations.listTokens>,
): Promise<FoundOf<typeof operations.listTokens>> {
  const views = (await call.store.records.list('token'))
    .map(viewOf)
    .filter((token) => (all || token.state === 'active') && (!person || token.person === person))
    .sort((a, b) => compareText(b.issued_at, a.issued_at) || compareText(a.id, b.id));
  return paged(call, views, (tokens) => ({ tokens }));
}

export async function revokeToken(
  { store }: Call,
  { id }: InputOf<typeof operations.revokeToken>,
): Promise<FoundOf<typeof operations.revokeToken>> {
  return { token: viewOf(await revoke(store.records, idOfSecret(id) ?? id)) };
}

export function revoke(records: Records, id: string): Promise<Token> {
  return records.update('token', id, (token) => {
    // What was given may be a mistyped secret, so it is not quoted.
    if (!token) throw new CodeatlasError('not_found', 'No token has that id. `codeatlas token list` shows them.');
    return { ...token, revokedAt: token.revokedAt ?? new Date().toISOString() };
  });
}

function viewOf(token: Token): operations.TokenView {
  const { id, person, kind, scope, note, limits } = token;
  return {
    id,
    person,
    kind,
    scope,
    state: stateOfToken(token),
    note,
    calls_per_minute: limits.callsPerMinute,
    max_bytes: limits.maxBytes,
    issued_by: token.issuedBy,
    issued_at: token.issuedAt,
    expires_at: token.expiresAt,
    revoked_at: token.revokedAt,
  };
}
