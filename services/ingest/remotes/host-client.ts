import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch, type Headers } from 'undici';
import * as z from 'zod';
import { type Credential, withoutSecrets } from '../../../adapters/git/access.ts';
import { CodeatlasError, type ErrorCode, messageOf } from '../../../contracts/errors.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { nextLinkIn } from './link-header.ts';

const MOST_PAGES = 100;
// Together these stay under the 28 seconds that a platform gives a call, so that the caller learns the cause.
const REQUEST_SECONDS = 15;
const TOTAL_WAIT_SECONDS = 10;
const ATTEMPTS = 3;
const LONGEST_REASON = 300;

const words = z.string().optional().catch(undefined);
const reasonSchema = z.object({ message: words, error_description: words, error: words });

export class HostFailure extends CodeatlasError {
  status?: number;
  /** Only for a rate limit. */
  retryAfterSeconds?: number;
}

/** Speaks to the API of one code host. It follows no redirect, and no link to another server. */
export class HostClient {
  private readonly dispatcher = new EnvHttpProxyAgent();
  private waitedSeconds = 0;

  /** `purpose` starts the message of each failure. */
  constructor(
    private readonly purpose: string,
    private readonly credential: Credential | undefined,
    private readonly signal: AbortSignal,
  ) {}

  /** The body of each page. */
  async *pages(url: string): AsyncGenerator<unknown> {
    const first = new URL(url);
    for (let page: URL | undefined = first, count = 1; page; count++) {
      if (page.origin !== first.origin) throw this.failure('invalid_input', 'its next page is on another server');
      if (count > MOST_PAGES) throw this.failure('limit_exceeded', `it has more than ${MOST_PAGES} pages`);
      const { body, next } = await this.request('GET', page.href);
      yield body;
      page = next === undefined ? undefined : new URL(next, page);
    }
  }

  async request(method: string, url: string, json?: object): Promise<{ body: unknown; next?: string }> {
    const { dispatcher, credential, signal } = this;
    const unreachable = (error: Error): never => {
      throw this.failure('unavailable', messageOf(error.cause ?? error));
    };
    for (let attempt = 1; ; attempt++) {
      const response = await fetch(url, {
        method,
        body: json && JSON.stringify(json),
        dispatcher,
        redirect: 'manual',
        signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_SECONDS * 1000)]),
        headers: {
          accept: 'application/json',
          'user-agent': 'codeatlas',
          ...(json && { 'content-type': 'application/json' }),
          ...(credential && { authorization: `Bearer ${credential.token}` }),
        },
      }).catch(unreachable);
      const { status, headers } = response;
      if (response.ok) {
        const next = nextLinkIn(headers.get('link') ?? '');
        const body = await response
          .json()
          .catch((error) => (error instanceof SyntaxError ? undefined : unreachable(error)));
        return { body, next };
      }
      const reason = reasonIn(await response.json().catch(() => undefined), credential);
      const limited = secondsOfRateLimit(status, headers, reason);
      if (limited === undefined && status < 500) {
        // Only the host knows whether a token has expired, lacks a scope or needs single sign-on.
        const said = reason && status !== 404 ? `. It says: ${reason}` : '';
        throw Object.assign(this.failure('invalid_input', refusalOf(status, method, credential) + said), { status });
      }
      const seconds = limited ?? attempt;
      // A server that failed on a POST may have stored it all the same.
      const mayRepeat = attempt < ATTEMPTS && (method !== 'POST' || limited !== undefined);
      if (!mayRepeat || (this.waitedSeconds += seconds) > TOTAL_WAIT_SECONDS) {
        const problem =
          limited === undefined ? `status ${status}` : `its rate limit is used up; try again in ${seconds} s`;
        throw Object.assign(this.failure('unavailable', problem), { status, retryAfterSeconds: limited });
      }
      await sleep(seconds * 1000, undefined, { signal });
    }
  }

  failure(code: ErrorCode, problem: string): HostFailure {
    return new HostFailure(code, withoutSecrets(`${this.purpose}: ${problem}`, this.credential));
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}

/** Where the API of a host is, by the address of its pages. */
export const API_ROOTS = {
  github: (base: string): string =>
    /^https:\/\/(?:github\.com|[^./]+\.ghe\.com)$/.test(base) ? base.replace('//', '//api.') : `${base}/api/v3`,
  gitlab: (base: string): string => `${base}/api/v4`,
};

function reasonIn(body: unknown, credential: Credential | undefined): string {
  const { message, error_description, error } = reasonSchema.safeParse(body).data ?? {};
  // A secret that was cut short would not be found.
  return oneLine(withoutSecrets(message ?? error_description ?? error ?? '', credential), LONGEST_REASON);
}

function secondsOfRateLimit(status: number, headers: Headers, reason: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const asked = parseInt(headers.get('retry-after') ?? '');
  if (asked >= 0) return asked;
  const reset = headers.get('x-ratelimit-remaining') === '0' && Number(headers.get('x-ratelimit-reset'));
  if (reset) return Math.max(1, Math.ceil(reset - Date.now() / 1000));
  // GitHub's limit on new comments may come without any header.
  return status === 429 || reason.includes('secondary rate limit') ? 60 : undefined;
}

function refusalOf(status: number, method: string, credential: Credential | undefined): string {
  if (status < 400) return 'it redirects elsewhere, which is never followed';
  const token = credential
    ? `the token in CODEATLAS_GIT_CREDENTIALS may not ${method === 'GET' ? 'read' : 'write'} it`
    : 'it needs a token in CODEATLAS_GIT_CREDENTIALS';
  if (status === 404) return `it does not exist, or ${token}`;
  return method === 'GET' || status === 401 || status === 403 ? `status ${status}; ${token}` : `status ${status}`;
}
