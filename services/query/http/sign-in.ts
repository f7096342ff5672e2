import express, { type Request, type Router } from 'express';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { OPERATIONS } from '../../../contracts/operations/registry.ts';
import type { SignInWays } from '../../../contracts/sign-in.ts';
import type { CodeFlow } from '../access/code-flow.ts';
import type { TerminalSessions } from '../access/terminal-sessions.ts';
import { requireToken, type RightsOf } from './guards.ts';

const readBody = express.json({ limit: 32_000, type: () => true });

/** For `codeatlas ui`. Guessing at the code takes a token, so another user of the machine cannot use up the tries. */
export function terminalSignIn(sessions: TerminalSessions, rightsOf: RightsOf): Router {
  const forPeople = OPERATIONS.filter(({ isForPeople }) => isForPeople).map(({ name }) => name);
  return telling({ place: 'local', has_terminal: sessions.hasTerminal, needs_code: forPeople })
    .post('/session', requireToken(rightsOf), readBody, (request, response) => {
      response.json(sessions.exchange(textIn(request, 'code')));
    })
    .delete('/session', requireToken(rightsOf), (_request, response) => {
      sessions.end(response.locals.caller.token);
      response.json({});
    });
}

/**
 * For a server. The page may connect to nothing but this server, so its requests to the provider pass through here.
 * Nothing is kept between them, so any replica can take each.
 */
export function serverSignIn(place: 'server' | 'platform', flow: CodeFlow | undefined): Router {
  const router = telling({ place, has_oidc: flow !== undefined });
  if (!flow) return router;
  return router
    .post('/session/start', async (request, response) => response.json(await flow.start(returnAddress(request))))
    .post('/session/finish', readBody, async (request, response) => {
      response.json(await flow.finish(returnAddress(request), textIn(request, 'code'), textIn(request, 'verifier')));
    })
    .post('/session/renew', readBody, async (request, response) => {
      response.json(await flow.renew(textIn(request, 'refresh_token')));
    });
}

function telling(ways: SignInWays): Router {
  return express.Router().get('/session', (_request, response) => response.json(ways));
}

/** The guards have checked that the origin is this server's. */
function returnAddress({ headers: { origin } }: Request): string {
  if (!origin) throw new CodeatlasError('invalid_input', 'Only a browser signs in this way: send the Origin header.');
  return `${origin}/`;
}

function textIn({ body }: Request, field: string): string {
  const value: unknown = body?.[field];
  if (typeof value !== 'string') throw new CodeatlasError('invalid_input', `Send {"${field}": "..."}.`);
  return value;
}
