import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runGit } from '../../adapters/git/run.ts';
import type { Client, Output } from '../../client/index.ts';
import { CodeatlasError } from '../../contracts/errors.ts';

/** The repository of a platform that calls are about when they name none. */
export interface Project {
  repository: { name: string; root: string };
  /** Why its graph is not up to date. */
  pending?: string;
  /** Its checkout on this machine, and the caller's folder in that. */
  checkout?: { root: string; folder: string };
}

type Entry = Output<'list_repos'>['repositories'][number];

/** The fields that may hold a path. */
const PLACES = ['path', 'target', 'function'];

/** Gives nothing outside a checkout. In one that comes from elsewhere, no other repository may answer in its place. */
export async function projectAround(client: Client, given: string): Promise<Project | undefined> {
  if (!existsSync(given)) throw new CodeatlasError('not_found', `The folder ${given} does not exist`);
  const folder = realpathSync.native(given);
  const root = checkoutRootOf(folder);
  if (!root) return undefined;
  const git = async (...command: string[]): Promise<string> => (await runGit(root, command)).output.trim();
  const origin = withoutCredentials(await git('remote', 'get-url', 'origin'));

  const originUrl = isAbsolute(origin) ? pathToFileURL(origin).href : origin;
  let entries = origin ? await listed(client, originUrl) : [];
  if (!entries.length) entries = await listed(client, pathToFileURL(root).href);
  if (!entries.length && !origin) return undefined;
  if (!entries.length) {
    const ways = 'Name a repository with repo (--repo), or add this one';
    throw new CodeatlasError('not_found', `The platform does not index ${origin}, this checkout's origin. ${ways}.`);
  }
  for (const head of entries.length > 1 ? ['HEAD', 'refs/remotes/origin/HEAD'] : []) {
    const branch = (await git('symbolic-ref', head)).replace(/^refs\/(heads|remotes\/origin)\//, '');
    const onBranch = entries.filter((entry) => entry.branch === branch);
    if (onBranch.length) entries = onBranch;
  }
  return { ...projectOf(entries), checkout: { root, folder } };
}

/** By its name on the platform, or by a folder of its checkout. */
export async function projectNamed(client: Client, name: string, folder: string): Promise<Project> {
  const entries = await listed(client, name);
  if (entries.length) return projectOf(entries);
  const project = /[\\/]|^\.+$/.test(name) ? await projectAround(client, resolve(folder, name)) : undefined;
  if (!project)
    throw new CodeatlasError('not_found', `${name} is no repository of the platform, nor a checkout of one`);
  return project;
}

/** Names the repository, and turns paths of this machine into paths in it. */
export function withinProject({ repository, checkout }: Project, input: Record<string, unknown>): typeof input {
  const result: typeof input = { ...input, repo: repository.name };
  for (const field of PLACES) {
    const text = input[field];
    if (!checkout || typeof text !== 'string' || !(isAbsolute(text) || /^\.\.?([\\/]|$)/.test(text))) continue;
    const path = relative(checkout.root, resolve(checkout.folder, text)).replaceAll(sep, '/');
    if (!isAbsolute(path) && path.split('/')[0] !== '..') result[field] = path || '.';
  }
  return result;
}

function projectOf(entries: Entry[]): Project {
  const [{ name, root, stale_reason }] = entries as [Entry];
  if (entries.length === 1) return { repository: { name, root }, pending: stale_reason };
  const names = entries.map((entry) => entry.name).join(', ');
  throw new CodeatlasError('invalid_input', `The platform has ${root} as ${names}. Name one with repo (--repo).`);
}

async function listed(client: Client, repo: string): Promise<Entry[]> {
  try {
    return (await client.call('list_repos', { repo })).repositories;
  } catch (error) {
    if (error instanceof CodeatlasError && error.code === 'not_found') return [];
    throw error;
  }
}

function checkoutRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : checkoutRootOf(dirname(folder));
}

function withoutCredentials(url: string): string {
  return url.replace(/^([\w+]+:\/\/)[^/]*@/, '$1');
}
