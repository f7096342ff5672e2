import type { DocumentReader } from '../framework.ts';
import { option } from './routers.ts';

/** `services` in `codeatlas.yaml`: for each folder, the hosts, config keys and other names that its service goes by. */
export const serviceNames: DocumentReader = {
  fileName: /^codeatlas\.yaml$/,
  async read(text) {
    if (!text.includes('services')) return [];
    const { settings, mistakes } = (await import('../../repository-settings.ts')).readSettingsFile(text);
    if (!settings.services && mistakes[0]) throw new Error(mistakes[0].message);
    return Object.entries(settings.services ?? {}).flatMap(([folder, names]) =>
      names.map((name) => option('name', name, folder)),
    );
  },
};
