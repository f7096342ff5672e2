import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { lacksSource } from '../../../contracts/imported.ts';
import type { Repository } from '../../../contracts/repository.ts';
import { SETTINGS_FILE } from '../../../contracts/repository-settings.ts';
import { ifIndexed, type Store } from '../../../contracts/store.ts';
import { plainTextOf } from '../../../contracts/text.ts';
import { isExcluded } from '../../../graph/jobs/host.ts';
import type { SummarizerSettings } from '../settings.ts';

/**
 * Why nothing of this repository may go to any model, if that is so. The store must be the whole one, since a caller
 * may not see the file that opts out. A file that cannot be read counts as opting out.
 */
export async function optOutOf(
  { store, settings }: { store: Store; settings: SummarizerSettings },
  repository: Repository,
): Promise<string | undefined> {
  const kept = `${repository.name} is kept from models`;
  if (lacksSource(repository)) return `${kept}, because it was imported without source.`;
  if (await isNamedIn(settings.modelExcludedRepos, store, repository)) {
    return `${kept} by the setting model_excluded_repos.`;
  }
  const unreadable = `${kept}, because its ${SETTINGS_FILE} cannot be read.`;
  const text = await (repository.isRemote ? storedSettings(store, repository) : settingsOnDisk(repository));
  if (text === undefined) return unreadable;
  if (text) {
    const { isOff, isSound } = await choiceIn(text);
    if (!isSound) return unreadable;
    if (isOff) return `${kept} by its ${SETTINGS_FILE}.`;
  }
  // The path is not given, since the caller may not see it.
  return (await holdsOptedOut(store, repository))
    ? `${kept} by \`models: off\` in the ${SETTINGS_FILE} of a folder in it, such as a submodule. Exclude that folder to use a model on the rest.`
    : undefined;
}

/** A worktree, a second clone and another branch hold the same code under another name. */
async function isNamedIn(patterns: readonly string[], store: Store, repository: Repository): Promise<boolean> {
  if (patterns.length === 0) return false;
  const kin = (await store.repositories()).filter(({ identity }) => identity === repository.identity);
  const names = [repository, ...kin].flatMap(({ name, root, isRemote }) => (isRemote ? name : [name, basename(root)]));
  // A worktree's `.git` is a file that leads to its main checkout, which need not be indexed.
  const link = repository.isRemote ? '' : await readFile(join(repository.root, '.git'), 'utf8').catch(() => '');
  const main = /([^/]+?)\/?(?:\.git|\.bare)?\/worktrees\/[^/]+$/.exec(link)?.slice(1) ?? [];
  return [...names, ...main].some((name) => isExcluded(patterns, { ...repository, name }));
}

/** It is asked before every request, and changes only with the generation. */
const nestedOptOuts = new WeakMap<Store, Map<string, { indexedAt: string; isOff: boolean }>>();

async function holdsOptedOut(store: Store, { id }: Repository): Promise<boolean | undefined> {
  if (!nestedOptOuts.has(store)) nestedOptOuts.set(store, new Map());
  const known = nestedOptOuts.get(store)!;
  const reading = store.read(id, async (graph) => {
    const { indexedAt } = graph.generation;
    if (known.get(id)?.indexedAt === indexedAt) return known.get(id)!;
    const paths = (await graph.files()).map(({ path }) => path).filter((path) => path.endsWith(`/${SETTINGS_FILE}`));
    const choices = await Promise.all([...(await graph.sources(paths)).values()].map(choiceIn));
    return { indexedAt, isOff: choices.some(({ isOff }) => isOff) };
  });
  const found = await ifIndexed(reading);
  if (found) known.set(id, found);
  return found?.isOff;
}

export async function choiceIn(text: string): Promise<{ isOff: boolean; isSound: boolean }> {
  const { settings, mistakes } = (await import('../../../languages/repository-settings.ts')).readSettingsFile(text);
  const { models = 'on' } = settings;
  return { isOff: models !== 'on' && models !== true, isSound: mistakes.length === 0 };
}

/** From the disk, so that it counts at once, and also where the file is ignored. */
function settingsOnDisk({ root }: Repository): Promise<string | undefined> {
  return readFile(join(root, SETTINGS_FILE))
    .then(plainTextOf)
    .catch(({ code }: NodeJS.ErrnoException) => (code === 'ENOENT' ? '' : undefined));
}

function storedSettings(store: Store, { id }: Repository): Promise<string | undefined> {
  return store.read(id, async (graph) => {
    const [record] = await graph.files([SETTINGS_FILE]);
    return record ? (await graph.sources([SETTINGS_FILE])).get(SETTINGS_FILE) : '';
  });
}
