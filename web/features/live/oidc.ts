import { CodeatlasError } from '../../../contracts/errors.ts';
import type { ProviderTokens, SignInStart } from '../../../contracts/sign-in.ts';
import { storeCredentials, storedCredentials } from './credentials.ts';
import { sessionRequest } from './session-request.ts';

const ATTEMPT_KEY = 'codeatlas.sign-in';

export async function leaveForProvider(): Promise<void> {
  const { url, ...attempt } = await sessionRequest<SignInStart>('POST', '/start');
  sessionStorage.setItem(ATTEMPT_KEY, JSON.stringify({ ...attempt, view: location.href }));
  location.assign(url);
}

/** If the provider has just sent the user back: stores the tokens, and gives the view that they had asked for. */
export async function returnFromProvider(): Promise<string | undefined> {
  const reply = new URLSearchParams(location.search);
  if (!reply.has('state') || !(reply.has('code') || reply.has('error'))) return undefined;
  const { state, verifier, view } = JSON.parse(sessionStorage.getItem(ATTEMPT_KEY) ?? '{}');
  sessionStorage.removeItem(ATTEMPT_KEY);
  history.replaceState(null, '', '/');
  if (state !== reply.get('state'))
    throw new CodeatlasError('unauthorized', 'That sign-in was not begun in this tab. Sign in again.');
  const refusal = reply.get('error_description') ?? reply.get('error');
  if (refusal) throw new CodeatlasError('unauthorized', `The provider refused: ${refusal}`);
  const body = { code: reply.get('code'), verifier };
  storeCredentials(await sessionRequest<ProviderTokens>('POST', '/finish', { body }));
  return view;
}

/** Says whether there is now another token than the refused one. A refresh token may work only once, so tabs take turns. */
export function renewed(refused: string): Promise<boolean> {
  const renew = async (): Promise<boolean> => {
    const { token, refresh_token } = storedCredentials() ?? {};
    if (token && token !== refused) return true;
    if (!refresh_token) return false;
    try {
      storeCredentials({
        refresh_token,
        ...(await sessionRequest<ProviderTokens>('POST', '/renew', { body: { refresh_token } })),
      });
      return true;
    } catch (error) {
      // An outage of the provider must not sign anybody out.
      if (error instanceof CodeatlasError && error.code === 'unauthorized') return false;
      throw error;
    }
  };
  return isSecureContext ? navigator.locks.request('codeatlas.renew', renew) : renew();
}
