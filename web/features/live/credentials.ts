import type { ProviderTokens } from '../../../contracts/sign-in.ts';

// Unlike a cookie, web storage reaches no other port of this machine, where another user's server may listen.
export const CREDENTIALS_KEY = 'codeatlas.credentials';
const PERSON_KEY = 'codeatlas.person';

/**
 * Takes the key out of the address, so that a copied link does not give it away. It runs in the head of the page, since
 * the router would write back the address that it started with.
 */
export const KEY_SCRIPT = `{
  const adopt = () => {
    const token = /^#key=([\\w-]+)$/.exec(location.hash)?.[1];
    if (!token) return;
    localStorage.setItem('${CREDENTIALS_KEY}', JSON.stringify({ token }));
    history.replaceState(null, '', location.pathname + location.search);
  };
  adopt();
  addEventListener('hashchange', adopt);
}`;

/** What all tabs share: the key of `codeatlas ui`, a pasted token, or the provider's tokens. */
export function storedCredentials(): ProviderTokens | undefined {
  return JSON.parse(localStorage.getItem(CREDENTIALS_KEY) ?? 'null') ?? undefined;
}

export function storeCredentials(credentials: ProviderTokens | undefined): void {
  if (credentials) localStorage.setItem(CREDENTIALS_KEY, JSON.stringify(credentials));
  else localStorage.removeItem(CREDENTIALS_KEY);
}

/** What the terminal's code was spent on. It stays in the tab where the code was typed. */
export function personToken(): string | undefined {
  return sessionStorage.getItem(PERSON_KEY) ?? undefined;
}

export function storePersonToken(token: string | undefined): void {
  if (token) sessionStorage.setItem(PERSON_KEY, token);
  else sessionStorage.removeItem(PERSON_KEY);
}
