import { createReadStream } from 'node:fs';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { MAX_ISSUE_CHARACTERS } from '../../contracts/pages.ts';
import { withPlainEnds } from '../../contracts/text.ts';
import { boundedText } from '../bounded-text.ts';
import { wordsIn } from './html.ts';

/** How to ask for an issue. */
export interface IssueRequest {
  url: URL;
  /** It is set when the URL is an API's. */
  host?: 'github' | 'gitlab';
  token?: string;
}

const LARGEST_MEGABYTES = 2;
const SECONDS = 15;

/** The text of an issue in a file, on standard input (`-`) or at a URL. Only this machine ever fetches one. */
export async function readIssue(source: string, seconds = SECONDS): Promise<string> {
  const isUrl = /^https?:\/\//i.test(source);
  try {
    const text = await (isUrl
      ? fetchIssue(new URL(source), seconds)
      : boundedText(source === '-' ? process.stdin : createReadStream(source), LARGEST_MEGABYTES));
    if (!text.trim()) throw new Error('it is empty');
    return withPlainEnds(text).trim().slice(0, MAX_ISSUE_CHARACTERS);
  } catch (error) {
    const { name, cause } = error as Error;
    const why = name === 'TimeoutError' ? `no answer within ${seconds} s` : messageOf(cause ?? error);
    // A URL may hold a password, or a token in its query.
    const shown = isUrl ? source.replace(/(?<=\/\/)[^/]*@|[?#].*/gs, '') : source;
    throw new CodeatlasError('invalid_input', `cannot read the issue from ${shown}: ${why}`);
  }
}

/** A token goes only over HTTPS, and only to the host that it is known to be for. */
export function requestFor(url: URL, env: NodeJS.ProcessEnv): IssueRequest {
  const isAt = (host: string): boolean =>
    url.protocol === 'https:' && url.host === host.replace(/^https:\/\/|\/$/g, '');
  const gitlab = /^\/(.+)\/-\/(issues|work_items|merge_requests)\/(\d+)(?:\/|$)/.exec(url.pathname);
  if (gitlab) {
    const [, project, kind, number] = gitlab;
    const path = `/api/v4/projects/${encodeURIComponent(project!)}/${kind === 'work_items' ? 'issues' : kind}/${number}`;
    const token = isAt(env.GITLAB_HOST || 'gitlab.com') ? env.GITLAB_TOKEN : undefined;
    return { url: new URL(path, url.origin), host: 'gitlab', token };
  }
  const github = /^\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)(?:\/|$)/.exec(url.pathname);
  if (!github) return { url };
  const path = `/repos/${github[1]}/issues/${github[2]}`;
  if (/^(?:www\.)?github\.com$/.test(url.host)) {
    return { url: new URL(path, 'https://api.github.com'), host: 'github', token: env.GH_TOKEN || env.GITHUB_TOKEN };
  }
  const token = env.GH_HOST && isAt(env.GH_HOST) ? env.GH_ENTERPRISE_TOKEN : undefined;
  return { url: new URL(`/api/v3${path}`, url.origin), host: 'github', token };
}

async function fetchIssue(page: URL, seconds: number): Promise<string> {
  if (page.username || page.password) throw new Error('a URL with a user or password is not fetched');
  // Node's own `fetch` ignores HTTPS_PROXY and NO_PROXY.
  const { Agent, EnvHttpProxyAgent, fetch } = await import('undici');
  const { url, host, token } = requestFor(page, process.env);
  const dispatcher = url.protocol === 'https:' ? new EnvHttpProxyAgent() : new Agent();
  try {
    // A redirect to another origin loses this header, as it would not lose GitLab's own.
    const headers = { 'user-agent': 'codeatlas', ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(url, { headers, dispatcher, signal: AbortSignal.timeout(seconds * 1000) });
    if (!response.ok) {
      const advice = host ? `. Save it to a file, or see the docs for a token for the ${host} API` : '';
      throw new Error(`${url.host} answered ${response.status}${advice}`);
    }
    const type = response.headers.get('content-type') ?? 'text/plain';
    if (!/^text\/|json|xml/i.test(type)) throw new Error(`it is ${type}, not text`);
    const text = response.body ? await boundedText(response.body, LARGEST_MEGABYTES) : '';
    return host ? issueIn(text) : /html/i.test(type) ? wordsIn(text) : text;
  } finally {
    await dispatcher.destroy();
  }
}

function issueIn(json: string): string {
  const { title, body, description } = (json.trimStart().startsWith('{') ? JSON.parse(json) : {}) as Record<
    string,
    unknown
  >;
  if (typeof title !== 'string') throw new Error('the API did not answer with an issue');
  return [title, body, description].filter((part) => typeof part === 'string').join('\n\n');
}
