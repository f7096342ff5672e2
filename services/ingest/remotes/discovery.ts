import * as z from 'zod';
import { parseAddress } from '../../../contracts/address.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { RemoteContext } from './context.ts';
import { API_ROOTS, HostClient } from './host-client.ts';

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
  /** The code of one that `isGone` cannot be fetched, or not for long. */
  entry: z.ZodType<{ url: string; path: string; isArchived?: boolean; isFork?: boolean; isGone?: boolean }>;
}

// Both list the oldest first, so a repository that is made meanwhile shifts no page.
const GITHUB: CodeHost = {
  home: 'https://github.com',
  firstPage: (base, owner) =>
    `${API_ROOTS.github(base)}/orgs/${encodeURIComponent(owner)}/repos?type=all&sort=created&direction=asc&per_page=100`,
  entry: z
    .object({
      clone_url: z.string(),
      full_name: z.string(),
      archived: z.boolean().optional(),
      fork: z.boolean(),
      disabled: z.boolean().optional(),
    })
    .transform((repo) => ({
      url: repo.clone_url,
      path: repo.full_name,
      isArchived: repo.archived,
      isFork: repo.fork,
      isGone: repo.disabled,
    })),
};
const GITLAB: CodeHost = {
  home: 'https://gitlab.com',
  firstPage: (base, owner) =>
    `${API_ROOTS.gitlab(base)}/groups/${encodeURIComponent(owner)}/projects` +
    '?include_subgroups=true&with_shared=false&order_by=id&sort=asc&per_page=100',
  entry: z
    .object({
      http_url_to_repo: z.string(),
      path_with_namespace: z.string(),
      archived: z.boolean().optional(),
      forked_from_project: z.object({}).nullish(),
      marked_for_deletion_on: z.string().nullish(),
      repository_access_level: z.string().nullish(),
    })
    .transform((project) => ({
      url: project.http_url_to_repo,
      path: project.path_with_namespace,
      isArchived: project.archived,
      isFork: Boolean(project.forked_from_project),
      isGone: Boolean(project.marked_for_deletion_on) || project.repository_access_level === 'disabled',
    })),
};

/** Lists the repositories of a GitHub organisation or a GitLab group, completely or not at all. */
export async function discover(
  { access, signal }: RemoteContext,
  { github, gitlab, base_url, archived, forks }: Search,
): Promise<{ urls: { url: string; path: string }[]; leftOut: number }> {
  const host = github === undefined ? GITLAB : GITHUB;
  const owner = (github ?? gitlab!).replace(/^\/|\/$/g, '');
  const base = parseAddress(base_url ?? host.home);
  if (!base.scheme.startsWith('http') || /[:@]/.test(owner)) {
    throw new CodeatlasError(
      'invalid_input',
      'Give the organisation or group by name, and its server as an https base_url',
    );
  }
  // The owner's own address decides whether the API may be asked, and with which token.
  const { address, credential } = access.endpointOf(`${base.url}/${owner}`);
  const client = new HostClient(`Cannot list the repositories of ${address.url}`, credential, signal);
  const all = [];
  try {
    for await (const page of client.pages(host.firstPage(base.url, owner))) {
      const entries = z.array(host.entry).safeParse(page).data;
      if (!entries) throw client.failure('invalid_input', 'the answer is not a list of repositories; check base_url');
      all.push(...entries);
    }
  } finally {
    await client.close();
  }
  const urls = all.filter(
    ({ isArchived, isFork, isGone }) => !isGone && (archived || !isArchived) && (forks || !isFork),
  );
  return { urls, leftOut: all.length - urls.length };
}
