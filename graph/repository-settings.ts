import { type RepositorySettings, SETTINGS_FILE } from '../contracts/repository-settings.ts';
import type { SettingsFile } from '../languages/repository-settings.ts';
import type { Context } from './answers/context.ts';
import { remembered } from './answers/remember.ts';

const NO_FILE: SettingsFile = { settings: {}, mistakes: [], lineOf: () => 1 };

/**
 * The `codeatlas.yaml` of this generation or overlay. Its secrets are masked. A hidden file is no file, and one whose
 * text the caller cannot read has that as its mistake.
 */
export const settingsOf = remembered(async ({ graph, tree }: Pick<Context, 'graph' | 'tree'>) => {
  const file = tree.file(SETTINGS_FILE);
  if (!file) return NO_FILE;
  const text = (await graph.sources([SETTINGS_FILE])).get(SETTINGS_FILE);
  if (text !== undefined) return (await import('../languages/repository-settings.ts')).readSettingsFile(text);
  const cause =
    file.status === 'skipped' ? `is not indexed: ${file.reason}` : 'cannot be read: only names and places are seen';
  return { ...NO_FILE, mistakes: [{ message: `${SETTINGS_FILE} ${cause}` }] };
});

/** Why a key's absence from the settings proves nothing, if that is so. */
export function mistakeIn({ mistakes, settings }: SettingsFile, key: keyof RepositorySettings): string | undefined {
  return key in settings ? undefined : (mistakes.find((mistake) => mistake.key === key) ?? mistakes[0])?.message;
}
