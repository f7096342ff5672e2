import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { RequestHandler } from 'express';
import { errorBodyOf } from '../../../contracts/error-body.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';

/**
 * Keeps web pages out. A page on another site gives itself away by its Origin, and one that points its own domain at
 * this machine by its Host. An IP address cannot be repointed, so any is accepted.
 */
export function requireOwnOrigin(ownHostname: string): RequestHandler {
  const names = ['localhost', ownHostname.toLowerCase()];
  return ({ hostname = '', headers: { host, origin } }, response, next) => {
    const refuse = (message: string): void => {
      response.status(403).json(errorBodyOf(new CodeatlasError('unauthorized', message)));
    };
    const known = names.includes(hostname.toLowerCase()) || isIP(hostname.replace(/^\[(.*)\]$/, '$1'));
    if (!known) refuse(`Host ${host} is not this server`);
    else if (origin !== undefined && origin !== `http://${host}`) refuse(`Origin ${origin} may not call this server`);
    else next();
  };
}

export function requireToken(token: string): RequestHandler {
  const expected = digest(token);
  return ({ headers }, _response, next) => {
    const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    if (!given) throw new CodeatlasError('unauthorized', 'Send the token as "Authorization: Bearer <token>"');
    if (!timingSafeEqual(digest(given), expected)) throw new CodeatlasError('unauthorized', 'The token is wrong');
    next();
  };
}

/** Digests have one length, which comparing in constant time needs. */
function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
