import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../../../contracts/repository.ts';
import { SETTINGS_FILE } from '../../../contracts/repository-settings.ts';
import type { Store } from '../../../contracts/store.ts';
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
  if (isExcluded(settings.modelExcludedRepos, repository)) return `${kept} by the setting model_excluded_repos.`;
  const unreadable = `${kept}, because its ${SETTINGS_FILE} cannot be read.`;
  const text = await (repository.isRemote ? storedSettings(store, repository) : settingsOnDisk(repository));
  if (text === undefined) return unreadable;
  if (!text) return undefined;
  const file = (await import('../../../languages/repository-settings.ts')).readSettingsFile(text);
  if (file.mistakes.length > 0) return unreadable;
  const { models = 'on' } = file.settings;
  return models === 'on' || models === true ? undefined : `${kept} by its ${SETTINGS_FILE}.`;
}

/** From the disk, so that it counts at once, and also where the file is ignored. */
function settingsOnDisk({ root }: Repository): Promise<string | undefined> {
  return readFile(join(root, SETTINGS_FILE), 'utf8').catch(({ code }: NodeJS.ErrnoException) =>
    code === 'ENOENT' ? '' : undefined,
  );
}

function storedSettings(store: Store, { id }: Repository): Promise<string | undefined> {
  return store.read(id, async (graph) => {
    const [record] = await graph.files([SETTINGS_FILE]);
    return record ? (await graph.sources([SETTINGS_FILE])).get(SETTINGS_FILE) : '';
  });
}
