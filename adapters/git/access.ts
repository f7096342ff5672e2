import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { type Address, isUnder, parseAddress } from '../../contracts/address.ts';

export interface Credential {
  user: string;
  token: string;
}

/** A remote that may be reached, and how. */
export interface Endpoint {
  address: Address;
  credential?: Credential;
}

/** GitHub and GitLab take any user name with a token. */
const DEFAULT_USER = 'oauth2';
/** It does not cover `file` URLs. */
const ANY_HOST = '*';

/** Which remotes may be reached, and with which credentials. */
export class Access {
  private readonly allowed: Address[];
  private readonly allowsAnyHost: boolean;
  private readonly credentials: (Credential & { prefix: Address })[] = [];

  /** `credentials` are lines of `URL-PREFIX [USER] TOKEN`. */
  constructor(entries: readonly string[], credentials = '') {
    this.allowsAnyHost = entries.includes(ANY_HOST);
    this.allowed = entries.flatMap((text, index) =>
      text === ANY_HOST ? [] : prefixOf(text, `CODEATLAS_ALLOWED_REMOTES, entry ${index + 1}`),
    );
    for (const { number, words } of wordsByLine(credentials)) {
      const origin = `CODEATLAS_GIT_CREDENTIALS, line ${number}`;
      if (words.length < 2 || words.length > 3 || !/^[!-~]+$/.test(words.at(-1)!)) {
        throw new CodeatlasError('invalid_input', `${origin}: expected URL-PREFIX [USER] TOKEN`);
      }
      const prefix = prefixOf(words[0]!, origin);
      if (!prefix.scheme.startsWith('http')) {
        throw new CodeatlasError('invalid_input', `${origin}: tokens work only over https and http; ssh uses its keys`);
      }
      this.credentials.push({ prefix, user: words.length === 3 ? words[1]! : DEFAULT_USER, token: words.at(-1)! });
    }
    this.credentials.sort((a, b) => b.prefix.parts.length - a.prefix.parts.length);
  }

  /** Fails with `invalid_input` unless the URL is allowed. */
  endpointOf(url: string): Endpoint {
    const address = parseAddress(url);
    if (!(
      (this.allowsAnyHost && address.scheme !== 'file') ||
      this.allowed.some((prefix) => isUnder(address, prefix))
    )) {
      throw new CodeatlasError(
        'invalid_input',
        `${address.url} is not an allowed remote. Add a prefix of it to CODEATLAS_ALLOWED_REMOTES`,
      );
    }
    return { address, credential: this.credentials.find(({ prefix }) => isUnder(address, prefix)) };
  }
}

/** The words of each line that has any. A word that starts with `#` starts a comment. */
export function wordsByLine(text: string): { number: number; words: string[] }[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const words = line.replace(/(?:^|\s)#.*/, '').match(/\S+/g);
    return words ? [{ number: index + 1, words }] : [];
  });
}

export function basicAuthOf({ user, token }: Credential): string {
  return Buffer.from(`${user}:${token}`).toString('base64');
}

/** A server can quote what it was sent. */
export function withoutSecrets(text: string, credential: Credential | undefined): string {
  return credential ? text.replaceAll(basicAuthOf(credential), '***').replaceAll(credential.token, '***') : text;
}

function prefixOf(text: string, origin: string): Address {
  try {
    return parseAddress(text);
  } catch (error) {
    throw new CodeatlasError('invalid_input', `${origin}: ${messageOf(error)}`);
  }
}
