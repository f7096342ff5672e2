import { createRemoteJWKSet, customFetch, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import { type Actor, oauthScopeOf, type Scope, SCOPES } from '../../../contracts/operation.ts';
import { discoverEndpoint, PATIENCE_MILLISECONDS } from './oidc-discovery.ts';

/** None with a shared secret, which a public key could be passed off as. */
const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA'];
const CLOCK_TOLERANCE_SECONDS = 30;
/** An unknown key makes it ask the provider again, at most this often. */
const COOLDOWN_MILLISECONDS = 10_000;
/** How long a key that the provider has withdrawn is still taken. */
const KEYS_MILLISECONDS = 300_000;

export interface OidcOptions {
  issuer: string;
  audience: string;
  groupsClaim: string;
  /** The clients that people sign in to themselves. The JWTs of any other are agents'. */
  peopleClients: readonly string[];
  fetch: typeof fetch;
}

export type VerifyJwt = (
  jwt: string,
) => Promise<{ subject: string; actor: Actor; groups: string[]; scope: Scope; expiresAt: string }>;

/** Asks the provider on first use, so the service starts, and issued tokens work, while that is down. */
export function jwtVerifier(options: OidcOptions): VerifyJwt {
  const { issuer, audience, groupsClaim, peopleClients } = options;
  let discovering: Promise<JWTVerifyGetKey> | undefined;

  const keyFor: JWTVerifyGetKey = async (header, jws) => {
    discovering ??= discoverKeys(options).catch((error: unknown) => {
      setTimeout(() => (discovering = undefined), COOLDOWN_MILLISECONDS / 10).unref();
      throw error;
    });
    try {
      return await (
        await discovering
      )(header, jws);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys) throw error;
      const cause = messageOf((error as Error).cause ?? error);
      throw new CodeatlasError('unavailable', `The keys of ${issuer} cannot be read: ${cause}`, { cause: error });
    }
  };

  return async (jwt) => {
    const { payload } = await jwtVerify(jwt, keyFor, {
      issuer,
      audience,
      algorithms: ALGORITHMS,
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
      requiredClaims: ['exp', 'sub'],
    }).catch((error: unknown) => {
      if (error instanceof CodeatlasError) throw error;
      throw new CodeatlasError('unauthorized', `The JWT is not valid: ${messageOf(error)}`);
    });
    const subject = String(payload.sub);
    const [client = ''] = texts(payload.azp ?? payload.client_id ?? payload.cid);
    const scopes = texts(payload.scope ?? payload.scp).flatMap((each) => each.split(' '));
    return {
      subject,
      actor: { kind: peopleClients.includes(client) ? 'person' : 'agent', name: nameIn(payload) ?? subject },
      groups: texts(claimAt(payload, groupsClaim)),
      scope: SCOPES.findLast((scope) => scopes.includes(oauthScopeOf(scope))) ?? 'read',
      expiresAt: new Date(payload.exp! * 1000).toISOString(),
    };
  };
}

async function discoverKeys(options: OidcOptions): Promise<JWTVerifyGetKey> {
  return createRemoteJWKSet(await discoverEndpoint(options, 'jwks_uri'), {
    timeoutDuration: PATIENCE_MILLISECONDS,
    cooldownDuration: COOLDOWN_MILLISECONDS,
    cacheMaxAge: KEYS_MILLISECONDS,
    [customFetch]: options.fetch,
  });
}

/** A claim's own name may hold dots, as a URL does. Otherwise they lead into objects: `realm_access.roles`. */
function claimAt(payload: JWTPayload, name: string): unknown {
  return payload[name] ?? name.split('.').reduce<unknown>((value, key) => (value as JWTPayload)?.[key], payload);
}

function nameIn({ email, preferred_username }: JWTPayload): string | undefined {
  return texts(email ?? preferred_username)[0];
}

function texts(claim: unknown): string[] {
  return [claim].flat().filter((each) => typeof each === 'string');
}
