/** What a browser is told before it signs in, by `GET /session`. */
export type SignInWays =
  /** `codeatlas ui`: the key in the address that it printed. Only on a terminal is there a code. */
  | { place: 'local'; has_terminal: boolean; needs_code: string[] }
  /** `serve all` indexes folders too, and a platform only remotes. */
  | { place: 'server' | 'platform'; has_oidc: boolean };

/** The browser keeps `state` and `verifier` while the user is at the provider. */
export interface SignInStart {
  url: string;
  state: string;
  verifier: string;
}

export interface ProviderTokens {
  token: string;
  refresh_token?: string;
}
