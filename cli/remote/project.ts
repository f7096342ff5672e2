import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { originOf } from '../../adapters/git/checkout.ts';
import { gitValue } from '../../adapters/git/run.ts';
import type { Client, Output } from '../../client/index.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { splitOrganisationId } from '../../contracts/operations/organisation/span.ts';
import type { Platform } from '../../contracts/platform.ts';

/** A git checkout on this machine, and the caller's folder in it. */
export interface Checkout {
  root: string;
  folder: string;
}

/** What the platform has of a checkout. */
interface Copy {
  origin: string;
  entry?: Entry;
}

type Entry = Output<'list_repos'>['repositories'][number];
type Input = Record<string, unknown>;

/** The fields that may hold a path or an id. */
const PLACES = ['path', 'target', 'function'];

export function checkoutAround(given: string): Checkout | undefined {
  if (!existsSync(given)) throw new CodeatlasError('not_found', `The folder ${given} does not exist`);
  const folder = realpathSync.native(given);
  const root = checkoutRootOf(folder);
  return root === undefined ? undefined : { root, folder };
}

export async function copyOf(client: Pick<Client, 'call'>, { root }: Checkout): Promise<Copy> {
  const origin = await originOf(root);

  const originUrl = isAbsolute(origin) ? pathToFileURL(origin).href : origin;
  let entries = origin ? await listed(client, originUrl) : [];
  if (!entries.length) entries = await listed(client, pathToFileURL(root).href);
  for (const head of entries.length > 1 ? ['HEAD', 'refs/remotes/origin/HEAD'] : []) {
    const branch = (await gitValue(root, 'symbolic-ref', head))?.replace(/^refs\/(heads|remotes\/origin)\//, '');
    const onBranch = entries.filter((entry) => branch && entry.branch === branch);
    if (onBranch.length) entries = onBranch;
  }
  return { origin, entry: entries.length ? theOne(entries) : undefined };
}

/** The answer to a switch to one of the platform's repositories. */
export async function projectNamed(client: Client, given: string): Promise<Output<'switch_project'>> {
  const entries = await listed(client, given);
  if (!entries.length)
    throw new CodeatlasError('not_found', `${given} is no repository of the platform, nor a folder of a checkout`);
  const { name, root, stale_reason } = theOne(entries);
  return { repository: { name, root }, pending: stale_reason };
}

/** The repository that a call names, by `repo` or in an id. */
export function namedIn(input: Input): string | undefined {
  return typeof input.repo === 'string' ? input.repo : PLACES.map((field) => partsOf(input[field])?.repo).find(Boolean);
}

/** The input for this machine's services, unless it names another repository than the checkout's. */
export async function aboutCheckout(checkout: Checkout, input: Input, platform: Platform): Promise<Input | undefined> {
  const named = namedIn(input);
  if (named === undefined) return input;
  const isPath = isAbsolute(named) || /^\.\.?([\\/]|$)/.test(named);
  if (isPath ? checkoutAround(resolve(checkout.folder, named))?.root !== checkout.root : !(await isNamed())) {
    return undefined;
  }
  const result: Input = { ...input, repo: checkout.root };
  for (const field of PLACES) {
    const parts = partsOf(input[field]);
    if (parts?.repo === named) result[field] = parts.id;
  }
  return result;

  /** Answers call it by its folder's name, which counts unless the platform has given that to another repository. */
  async function isNamed(): Promise<boolean> {
    const isFolderName = named === basename(checkout.root);
    try {
      if ((await platform.copy())?.name === named) return true;
      return isFolderName && (await listed(platform as Pick<Client, 'call'>, named!)).length === 0;
    } catch {
      return isFolderName;
    }
  }
}

/** Names the copy, and turns paths of this machine into paths in it. No other repository may answer in its place. */
export function withinCopy(checkout: Checkout, { origin, entry }: Copy, input: Input): Input {
  if (!entry) {
    const ways = 'Name a repository with repo (--repo), or add this one';
    const unknown = origin ? `${origin}, this checkout's origin` : checkout.root;
    throw new CodeatlasError('not_found', `The platform does not index ${unknown}. ${ways}.`);
  }
  const result: Input = { ...input, repo: entry.name };
  for (const field of PLACES) {
    const text = input[field];
    if (typeof text !== 'string' || !(isAbsolute(text) || /^\.\.?([\\/]|$)/.test(text))) continue;
    const path = relative(checkout.root, resolve(checkout.folder, text)).replaceAll(sep, '/');
    if (!isAbsolute(path) && path.split('/')[0] !== '..') result[field] = path || '.';
  }
  return result;
}

function partsOf(value: unknown): ReturnType<typeof splitOrganisationId> {
  return typeof value === 'string' ? splitOrganisationId(value) : undefined;
}

function theOne(entries: Entry[]): Entry {
  if (entries.length === 1) return entries[0]!;
  const names = entries.map((entry) => entry.name).join(', ');
  const message = `The platform has ${entries[0]!.root} as ${names}. Name one with repo (--repo).`;
  throw new CodeatlasError('invalid_input', message);
}

async function listed(client: Pick<Client, 'call'>, repo: string): Promise<Entry[]> {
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
