import { CodeatlasError } from '../../contracts/errors.ts';
import { finishGit, type GitCall, GitFailure } from './process.ts';
import type { Endpoint } from './access.ts';
import { isBranchName } from '../../contracts/address.ts';

const LISTING_SECONDS = 60;
const REDIRECT = /returned error: 30[12378]/;
const REFUSAL = /could not read (?:Username|Password)|Authentication failed|returned error: 40[13]/;

export type RemoteCall = GitCall & { endpoint: Endpoint };

/** Where a branch points. An empty repository has neither. */
export interface Tip {
  revision?: string;
  branch?: string;
}

/** Asks the remote for a branch, or for its default branch. Fails with `not_found` when that does not exist. */
export async function findTip(call: RemoteCall, branch: string | undefined): Promise<Tip> {
  const { url } = call.endpoint.address;
  const reference = branch === undefined ? 'HEAD' : `refs/heads/${branch}`;
  const { revisions, head } = await listReferences(call, [reference]);
  const revision = revisions.get(reference);
  if (revision) return { revision, branch: branch ?? head };
  if (branch !== undefined) throw new CodeatlasError('not_found', `${url} has no branch ${branch}`);
  if ((await listReferences(call, ['refs/heads/*'])).revisions.size === 0) return {};
  throw new CodeatlasError('not_found', `${url} has no default branch. Remove it, and add it with a branch`);
}

export async function listReferences(
  call: RemoteCall,
  patterns: string[],
): Promise<{ revisions: Map<string, string>; head?: string }> {
  // With `--heads`, the server leaves out the many references of pull requests.
  const only = patterns.every((pattern) => pattern.startsWith('refs/heads/')) ? ['--heads'] : [];
  // Outside any repository, damage to a mirror cannot be taken for a fault of the remote.
  const outside = { ...call, folder: `${call.folder}/none` };
  const output = await reachRemote(outside, ['ls-remote', '--symref', ...only], patterns, LISTING_SECONDS);
  const head = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(output)?.[1];
  return {
    revisions: new Map(Array.from(output.matchAll(/^([\da-f]{40,64})\t(.+)$/gm), (line) => [line[2]!, line[1]!])),
    head: head !== undefined && isBranchName(head) ? head : undefined,
  };
}

/** Runs `command -- URL references`. */
export async function reachRemote(
  call: RemoteCall,
  command: string[],
  references: string[],
  seconds: number,
): Promise<string> {
  const { url } = call.endpoint.address;
  const attempt = (target: string): Promise<Buffer> =>
    finishGit(call, [...command, '--', target, ...references], seconds);
  try {
    const output = await attempt(url).catch((error: unknown) => {
      // GitLab redirects to the name with its ending.
      if (error instanceof GitFailure && REDIRECT.test(error.message) && !url.endsWith('.git'))
        return attempt(`${url}.git`);
      throw error;
    });
    return output.toString();
  } catch (error) {
    throw error instanceof GitFailure ? new GitFailure(explain(error.message, call.endpoint)) : error;
  }
}

function explain(complaint: string, { address, credential }: Endpoint): string {
  if (REDIRECT.test(complaint)) return `${address.url} redirects elsewhere, which is never followed. Add its new URL`;
  if (!REFUSAL.test(complaint)) return `git cannot read ${address.url}: ${complaint}`;
  return credential
    ? `${address.url} refused the token in CODEATLAS_GIT_CREDENTIALS`
    : `${address.url} does not exist, or needs a token in CODEATLAS_GIT_CREDENTIALS`;
}
