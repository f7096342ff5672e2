import { type Request, Router } from 'express';
import { oauthScopeOf, SCOPES } from '../../../contracts/operation.ts';
import { publicUrlsOf } from './guards.ts';

const WELL_KNOWN = '/.well-known/oauth-protected-resource';

/** Tells a client where to sign in, as RFC 9728 and MCP ask. `paths` are resources of their own, such as `/mcp`. */
export function protectedResource(issuer: string, publicHosts: string[], paths: string[]): Router {
  const publicUrls = publicUrlsOf(publicHosts);
  // The guards have checked the host's name, but not what follows it.
  const originOf = ({ hostname, headers }: Request): string =>
    publicUrls.find((url) => url.hostname === hostname.toLowerCase())?.origin ??
    `http://${hostname}${/:\d+$/.exec(headers.host!)?.[0] ?? ''}`;

  const router = Router();
  for (const path of ['', ...paths]) {
    router.get(WELL_KNOWN + path, (request, response) => {
      response.json({
        resource: originOf(request) + path,
        resource_name: 'Codeatlas',
        authorization_servers: [issuer],
        scopes_supported: SCOPES.map(oauthScopeOf),
        bearer_methods_supported: ['header'],
      });
    });
  }
  return router.use((request, response, next) => {
    const metadata = originOf(request) + WELL_KNOWN + (paths.includes(request.path) ? request.path : '');
    const fault = request.headers.authorization ? 'error="invalid_token", ' : '';
    response.locals.challenge = `Bearer ${fault}resource_metadata="${metadata}", scope="${oauthScopeOf('read')}"`;
    next();
  });
}
