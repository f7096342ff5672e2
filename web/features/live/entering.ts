import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import type { SignInWays } from '../../../contracts/sign-in.ts';
import { client, clientWith, lapseOf } from './client.ts';
import { personToken, storeCredentials, storedCredentials, storePersonToken } from './credentials.ts';
import { returnFromProvider } from './oidc.ts';
import { countAs, entry } from './session.ts';
import { sessionRequest } from './session-request.ts';

/** Finds out whether this browser is signed in, and if not, how it can. */
export async function enter(): Promise<void> {
  let problem: string | undefined;
  try {
    const view = await returnFromProvider();
    if (view) return location.replace(view);
  } catch (error) {
    problem = messageOf(error);
  }
  const lapsed = (error: Error): undefined => {
    if (!(error instanceof CodeatlasError && error.code === 'unauthorized')) throw error;
    problem = lapseOf(error);
  };
  try {
    const [ways, rights] = await Promise.all([
      sessionRequest<SignInWays>('GET'),
      storedCredentials() && client.rights().catch(lapsed),
    ]);
    entry.set(rights ? { state: 'in', session: { ...ways, rights } } : { state: 'out', ways, problem });
  } catch (error) {
    entry.set({ state: 'unreachable', error });
  }
}

export async function signInWith(typed: string): Promise<void> {
  const token = typed.trim();
  if (!/^[!-~]+$/.test(token)) throw new Error('A token is one word of plain letters, digits and signs.');
  await clientWith(token).rights();
  storeCredentials({ token });
  await enter();
}

/** The other tabs follow. */
export function signOut(): Promise<void> {
  storeCredentials(undefined);
  return enter();
}

export async function giveCode(code: string): Promise<void> {
  const request = { body: { code }, token: storedCredentials()?.token };
  storePersonToken((await sessionRequest<{ token: string }>('POST', '', request)).token);
  countAs('person');
}

export async function lock(): Promise<void> {
  const token = personToken();
  storePersonToken(undefined);
  countAs('agent');
  await sessionRequest('DELETE', '', { token });
}
