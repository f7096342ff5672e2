import { isIP } from 'node:net';
import type { RequestHandler } from 'express';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Caller, Rights } from '../../../contracts/operation.ts';

/** Fails with `unauthorized` for a token that is not valid. */
export type RightsOf = (token: string) => Promise<Rights>;

/**
 * Keeps web pages out. A page on another site gives itself away by its Origin, and one that points its own domain at
 * this machine by its Host. An IP address cannot be repointed, so any is accepted.
 */
export function requireOwnOrigin(ownHost: string, publicHosts: string[]): RequestHandler {
  const publicUrls = publicUrlsOf(publicHosts);
  const names = ['localhost', ownHost.toLowerCase(), ...publicUrls.map(({ hostname }) => hostname)];
  const origins = publicUrls.map(({ origin }) => origin);
  return ({ hostname = '', headers: { host, origin } }, _response, next) => {
    if (!names.includes(hostname.toLowerCase()) && !isIP(hostname.replace(/^\[(.*)\]$/, '$1'))) {
      throw new CodeatlasError(
        'forbidden',
        `Host ${host} is not this server; CODEATLAS_PUBLIC_HOSTS names the hosts that are`,
      );
    }
    if (origin !== undefined && origin !== `http://${host}` && !origins.includes(origin)) {
      throw new CodeatlasError('forbidden', `Origin ${origin} may not call this server`);
    }
    next();
  };
}

export function requireToken(rightsOf: RightsOf): RequestHandler {
  return async ({ headers }, response, next) => {
    const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    if (!token) throw new CodeatlasError('unauthorized', 'Send the token as "Authorization: Bearer <token>"');
    response.locals.caller = { token, rights: await rightsOf(token) } satisfies Caller;
    next();
  };
}

/** A load balancer ends TLS, so the origin of a public name is not the one that this server sees. */
export function publicUrlsOf(publicHosts: string[]): URL[] {
  return publicHosts.map((host) => new URL(host.includes('://') ? host : `https://${host}`));
}
