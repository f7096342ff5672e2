import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch, type Headers } from 'undici';
import * as z from 'zod';
import { type Credential, withoutSecrets } from '../../../adapters/git/access.ts';
import { parseAddress } from '../../../contracts/address.ts';
import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import type { RemoteContext } from './context.ts';

const MOST_PAGES = 100;
// Together these stay under the 28 seconds that a platform gives a call, so that the caller learns the cause.
const REQUEST_SECONDS = 15;
const TOTAL_WAIT_SECONDS = 10;
const ATTEMPTS = 3;

interface Search {
  github?: string;
  gitlab?: string;
  base_url?: string;
  archived: boolean;
  forks: boolean;
}

interface CodeHost {
  home: string;
  firstPage(base: string, owner: string): string;
  entry: z.ZodType<{ url: string; path: string; isArchived?: boolean; isFork?: boolean }>;
}

// Both list the oldest first, so a repository that is made meanwhile shifts no page.
const GITHUB: CodeHost = {
  home: 'https://github.com',
  firstPage(base, owner) {
    const isHosted = /^https:\/\/(?:github\.com|[^./]+\.ghe\.com)$/.test(base);
    const api = isHosted ? base.replace('//', '//api.') : `${base}/api/v3`;
    return `${api}/orgs/${encodeURIComponent(owner)}/repos?type=all&sort=created&direction=asc&per_page=100`;
  },
  entry: z
    .object({ clone_url: z.string(), full_name: z.string(), archived: z.boolean().optional(), fork: z.boolean() })
    .transform((repo) => ({ url: repo.clone_url, path: repo.full_name, isArchived: repo.archived, isFork: repo.fork })),
};
const GITLAB: CodeHost = {
  home: 'https://gitlab.com',
  firstPage: (base, owner) =>
    `${base}/api/v4/groups/${encodeURIComponent(owner)}/projects` +
    '?include_subgroups=true&with_shared=false&order_by=id&sort=asc&per_page=100',
  entry: z
    .object({
      http_url_to_repo: z.string(),
      path_with_namespace: z.string(),
      archived: z.boolean().optional(),
      forked_from_project: z.object({}).nullish(),
    })
    .transform((project) => ({
      url: project.http_url_to_repo,
      path: project.path_with_namespace,
      isArchived: project.archived,
      isFork: Boolean(project.forked_from_project),
    })),
};

/** Lists the repositories of a GitHub organisation or a GitLab group, completely or not at all. */
export async function discover(
  { access, signal }: RemoteContext,
  { github, gitlab, base_url, archived, forks }: Search,
): Promise<{ urls: { url: string; path: string }[]; leftOut: number }> {
  const [host, owner] = github === undefined ? [GITLAB, gitlab!] : [GITHUB, github];
  const base = parseAddress(base_url ?? host.home);
  if (!base.scheme.startsWith('http') || /[:@]/.test(owner)) {
    throw new CodeatlasError(
      'invalid_input',
      'Give the organisation or group by name, and its server as an https base_url',
    );
  }
  // The owner's own address decides whether the API may be asked, and with which token.
  const { address, credential } = access.endpointOf(`${base.url}/${owner}`);
  const client = { dispatcher: new EnvHttpProxyAgent(), credential, signal, subject: address.url, waitedSeconds: 0 };
  const all = [];
  try {
    const first = new URL(host.firstPage(base.url, owner));
    for (let page: URL | undefined = first, count = 1; page; count++) {
      if (page.origin !== first.origin) throw failure(client, 'invalid_input', 'its next page is on another server');
      if (count > MOST_PAGES) throw failure(client, 'limit_exceeded', `it has more than ${MOST_PAGES} pages`);
      const { body, next } = await readPage(client, page);
      const entries = z.array(host.entry).safeParse(body).data;
      if (!entries) throw failure(client, 'invalid_input', 'the answer is not a list of repositories; check base_url');
      all.push(...entries);
      page = next === undefined ? undefined : new URL(next, page);
    }
  } finally {
    await client.dispatcher.destroy();
  }
  const urls = all.filter(({ isArchived, isFork }) => (archived || !isArchived) && (forks || !isFork));
  return { urls, leftOut: all.length - urls.length };
}

interface Client {
  dispatcher: EnvHttpProxyAgent;
  credential?: Credential;
  signal: AbortSignal;
  subject: string;
  waitedSeconds: number;
}

async function readPage(client: Client, url: URL): Promise<{ body: unknown; next?: string }> {
  const { dispatcher, credential, signal } = client;
  const unreachable = (error: Error): never => {
    throw failure(client, 'unavailable', messageOf(error.cause ?? error));
  };
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(url, {
      dispatcher,
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_SECONDS * 1000)]),
      headers: {
        accept: 'application/json',
        'user-agent': 'codeatlas',
        ...(credential && { authorization: `Bearer ${credential.token}` }),
      },
    }).catch(unreachable);
    const { status, headers } = response;
    if (response.ok) {
      const next = /<([^>]*)>\s*;\s*rel="next"/.exec(headers.get('link') ?? '')?.[1];
      const body = await response
        .json()
        .catch((error) => (error instanceof SyntaxError ? undefined : unreachable(error)));
      return { body, next };
    }
    await response.body?.cancel();
    const limited = secondsOfRateLimit(status, headers);
    if (limited === undefined && status < 500) throw failure(client, 'invalid_input', refusalOf(status, credential));
    const seconds = limited ?? attempt;
    if (attempt === ATTEMPTS || (client.waitedSeconds += seconds) > TOTAL_WAIT_SECONDS) {
      const problem =
        limited === undefined ? `status ${status}` : `its rate limit is used up; try again in ${seconds} s`;
      throw failure(client, 'unavailable', problem);
    }
    await sleep(seconds * 1000, undefined, { signal });
  }
}

function secondsOfRateLimit(status: number, headers: Headers): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const asked = parseInt(headers.get('retry-after') ?? '');
  if (asked >= 0) return asked;
  const reset = headers.get('x-ratelimit-remaining') === '0' && Number(headers.get('x-ratelimit-reset'));
  if (reset) return Math.max(1, Math.ceil(reset - Date.now() / 1000));
  return status === 429 ? 60 : undefined;
}

function refusalOf(status: number, credential: Credential | undefined): string {
  if (status < 400) return 'it redirects elsewhere, which is never followed';
  const token = credential
    ? 'the token in CODEATLAS_GIT_CREDENTIALS may not read it'
    : 'it needs a token in CODEATLAS_GIT_CREDENTIALS';
  return status === 404 ? `it does not exist, or ${token}` : `status ${status}; ${token}`;
}

function failure({ subject, credential }: Client, code: CodeatlasError['code'], problem: string): CodeatlasError {
  return new CodeatlasError(code, withoutSecrets(`Cannot list the repositories of ${subject}: ${problem}`, credential));
}
