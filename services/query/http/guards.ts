import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { RequestHandler } from 'express';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Caller, Scope } from '../../../contracts/operation.ts';
import { Forbidden } from './errors.ts';

/** Fails with `unauthorized` for a token that is not valid. */
export type ScopeOf = (token: string) => Promise<Scope>;

/**
 * Keeps web pages out. A page on another site gives itself away by its Origin, and one that points its own domain at
 * this machine by its Host. An IP address cannot be repointed, so any is accepted.
 */
export function requireOwnOrigin(ownHost: string, publicHosts: string[]): RequestHandler {
  // A load balancer ends TLS, so the origin of a public name is not the one that this server sees.
  const publicUrls = publicHosts.map((host) => new URL(host.includes('://') ? host : `https://${host}`));
  const names = ['localhost', ownHost.toLowerCase(), ...publicUrls.map(({ hostname }) => hostname)];
  const origins = publicUrls.map(({ origin }) => origin);
  return ({ hostname = '', headers: { host, origin } }, _response, next) => {
    if (!names.includes(hostname.toLowerCase()) && !isIP(hostname.replace(/^\[(.*)\]$/, '$1'))) {
      throw new Forbidden(`Host ${host} is not this server; CODEATLAS_PUBLIC_HOSTS names the hosts that are`);
    }
    if (origin !== undefined && origin !== `http://${host}` && !origins.includes(origin)) {
      throw new Forbidden(`Origin ${origin} may not call this server`);
    }
    next();
  };
}

export function requireToken(scopeOf: ScopeOf): RequestHandler {
  return async ({ headers }, response, next) => {
    const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    if (!token) throw new CodeatlasError('unauthorized', 'Send the token as "Authorization: Bearer <token>"');
    response.locals.caller = { token, scope: await scopeOf(token) } satisfies Caller;
    next();
  };
}

export function scopeAmong(operatorTokens: string[], readTokens: string[]): ScopeOf {
  if (readTokens.some((token) => operatorTokens.includes(token))) {
    throw new CodeatlasError('invalid_input', 'CODEATLAS_READ_TOKEN must differ from CODEATLAS_TOKEN');
  }
  const [operators, readers] = [operatorTokens.map(digest), readTokens.map(digest)];
  return async (token) => {
    const given = digest(token);
    const isGiven = (expected: Buffer): boolean => timingSafeEqual(given, expected);
    if (operators.some(isGiven)) return 'write';
    if (readers.some(isGiven)) return 'read';
    throw new CodeatlasError('unauthorized', 'The token is wrong');
  };
}

/** Digests have one length, which comparing in constant time needs. */
function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
