import * as z from 'zod';
import type { Access, Credential } from '../../../adapters/git/access.ts';
import { type Address, isUnder, parseAddress } from '../../../contracts/address.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { PullHost } from '../../../contracts/pulls.ts';
import { API_ROOTS, HostClient, HostFailure } from '../remotes/host-client.ts';

export type Visibility = 'private' | 'internal' | 'public';

export interface Pull {
  title: string;
  isOpen: boolean;
  isDraft: boolean;
  head: string;
  /** The branch that it is to be merged into. */
  target: string;
}

export interface Comment {
  id: number;
  /** Absent for an account that is gone. */
  author?: number;
  body: string;
}

/** Where a repository's API is. All of it follows from what an administrator registered. */
export interface Site {
  base: Address;
  /** The repository's path below `base`. */
  parts: string[];
  credential: Credential;
}

interface Dialect {
  repository(parts: string[]): string;
  pull(number: number): string;
  comments(number: number): string;
  comment(number: number, id: number): string;
  edit: 'PATCH' | 'PUT';
  /** A comment that is edited meanwhile must not move between pages. */
  order: string;
  pullSchema: z.ZodType<Pull>;
  commentSchema: z.ZodType<Comment>;
}

const commit = z.string().regex(/^[\da-f]{40,64}$/);
const user = z.object({ id: z.number() });
const repositorySchema = z.object({
  visibility: z.enum(['private', 'internal', 'public']).optional().catch(undefined),
  private: z.boolean().optional(),
  repository_access_level: z.string().optional(),
});

const DIALECTS: Record<PullHost, Dialect> = {
  github: {
    repository: (parts) => `repos/${parts.join('/')}`,
    pull: (number) => `pulls/${number}`,
    comments: (number) => `issues/${number}/comments`,
    comment: (_, id) => `issues/comments/${id}`,
    edit: 'PATCH',
    order: '',
    pullSchema: z
      .object({
        title: z.string(),
        state: z.string(),
        draft: z.boolean().optional(),
        head: z.object({ sha: commit }),
        base: z.object({ ref: z.string() }),
      })
      .transform(({ title, state, draft = false, head, base }) => ({
        title,
        isOpen: state === 'open',
        isDraft: draft,
        head: head.sha,
        target: base.ref,
      })),
    commentSchema: z
      .object({ id: z.number(), body: z.string().default(''), user: user.nullable() })
      .transform(({ id, body, user: author }) => ({ id, body, author: author?.id })),
  },
  gitlab: {
    repository: (parts) => `projects/${parts.join('%2F')}`,
    pull: (number) => `merge_requests/${number}`,
    comments: (number) => `merge_requests/${number}/notes`,
    comment: (number, id) => `merge_requests/${number}/notes/${id}`,
    edit: 'PUT',
    order: '&order_by=created_at&sort=asc',
    pullSchema: z
      .object({
        title: z.string(),
        state: z.string(),
        draft: z.boolean().optional(),
        sha: commit,
        target_branch: z.string(),
      })
      .transform(({ title, state, draft = false, sha, target_branch }) => ({
        title,
        isOpen: state === 'opened',
        isDraft: draft,
        head: sha,
        target: target_branch,
      })),
    commentSchema: z
      .object({ id: z.number(), body: z.string(), author: user.nullable() })
      .transform(({ id, body, author }) => ({ id, body, author: author?.id })),
  },
};

/** Fails with the reason when the repository at `url` has no API that may be written to. */
export function siteOf(access: Access, url: string, baseUrl: string | undefined): Site {
  const address = parseAddress(url);
  const { scheme, hostname, port } = address;
  const refusal = (problem: string): CodeatlasError =>
    new CodeatlasError('invalid_input', `${url} cannot be reviewed on its host: ${problem}`);
  if (scheme === 'file') throw refusal('it has none');
  const base = parseAddress(
    baseUrl ?? (scheme === 'ssh' ? `https://${hostname}` : `${scheme}://${hostname}${port && `:${port}`}`),
  );
  const isOwn =
    scheme === 'ssh' ? base.hostname === hostname && base.scheme.startsWith('http') : isUnder(address, base);
  if (!isOwn) throw refusal('base_url is not on that host');
  const parts = scheme === 'ssh' ? address.parts : address.parts.slice(base.parts.length);
  const page = `${base.url}/${parts.join('/')}`;
  const { credential } = access.endpointOf(page);
  if (!credential) throw refusal(`CODEATLAS_GIT_CREDENTIALS has no token for ${page}`);
  return { base, parts, credential };
}

/** One pull request or merge request, as its host has it now. */
export class HostedPull {
  private readonly client: HostClient;
  private readonly dialect: Dialect;
  private readonly api: string;

  constructor(
    host: PullHost,
    readonly site: Site,
    private readonly number: number,
    signal: AbortSignal,
  ) {
    this.dialect = DIALECTS[host];
    this.api = API_ROOTS[host](site.base.url);
    const purpose = `Cannot reach pull request ${number} of ${site.base.url}/${site.parts.join('/')}`;
    this.client = new HostClient(purpose, site.credential, signal);
  }

  read(): Promise<Pull> {
    return this.ask(this.dialect.pullSchema, 'GET', this.urlOf(this.dialect.pull(this.number)));
  }

  /** Who may read the comments of this repository. A host that does not say counts as public. */
  async audience(): Promise<Visibility> {
    const told = await this.ask(repositorySchema, 'GET', this.urlOf());
    return told.visibility ?? (told.private ? 'private' : 'public');
  }

  /** Who may read the code of another repository of this host. In doubt, it is private. */
  async visibilityOf(parts: string[]): Promise<Visibility> {
    const told = await this.ask(repositorySchema, 'GET', `${this.api}/${this.dialect.repository(parts)}`).catch(
      unlessRefused,
    );
    if (!told || (told.repository_access_level ?? 'enabled') !== 'enabled') return 'private';
    return told.visibility ?? (told.private === false ? 'public' : 'private');
  }

  /** The token's account. That of a GitHub App may not ask. */
  async self(): Promise<number | undefined> {
    return (await this.ask(user, 'GET', `${this.api}/user`).catch(unlessRefused))?.id;
  }

  /** Oldest first. */
  async comments(): Promise<Comment[]> {
    const { comments, order, commentSchema } = this.dialect;
    const all: Comment[] = [];
    for await (const page of this.client.pages(`${this.urlOf(comments(this.number))}?per_page=100${order}`))
      all.push(...this.parsed(z.array(commentSchema), page));
    return all;
  }

  create(body: string): Promise<Comment> {
    return this.ask(this.dialect.commentSchema, 'POST', this.urlOf(this.dialect.comments(this.number)), { body });
  }

  /** Gives nothing when the comment is gone. */
  edit(id: number, body: string): Promise<Comment | undefined> {
    const { commentSchema, edit, comment } = this.dialect;
    return this.ask(commentSchema, edit, this.urlOf(comment(this.number, id)), { body }).catch(unlessGone);
  }

  async delete(id: number): Promise<void> {
    await this.client.request('DELETE', this.urlOf(this.dialect.comment(this.number, id))).catch(unlessGone);
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private urlOf(...below: string[]): string {
    return [this.api, this.dialect.repository(this.site.parts), ...below].join('/');
  }

  private async ask<Value>(schema: z.ZodType<Value>, method: string, url: string, json?: object): Promise<Value> {
    return this.parsed(schema, (await this.client.request(method, url, json)).body);
  }

  private parsed<Value>(schema: z.ZodType<Value>, body: unknown): Value {
    const { data } = schema.safeParse(body);
    // GitLab announces a merge request before it has its commit, so a later attempt may do better.
    if (data === undefined) throw this.client.failure('unavailable', 'the answer is not what its API promises');
    return data;
  }
}

function unlessGone(error: unknown): undefined {
  if (!(error instanceof HostFailure && error.status === 404)) throw error;
}

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof HostFailure && error.code === 'invalid_input')) throw error;
}
