import type { DocumentReader } from '../framework.ts';
import { option } from './routers.ts';

/** `services` in `codeatlas.yaml`: for each folder, the hosts, config keys and other names that its service goes by. */
export const serviceNames: DocumentReader = {
  fileName: /^codeatlas\.yaml$/,
  async read(text) {
    if (!text.includes('services')) return [];
    const { parse } = (await import('yaml')).default;
    const services: unknown = parse(text)?.services ?? {};
    const entries = Object.entries(services as object).map(([folder, names]): [string, unknown[]] => [
      folder,
      [names].flat(),
    ]);
    if (
      typeof services !== 'object' ||
      Array.isArray(services) ||
      entries.some(([, names]) => names.some((name) => typeof name !== 'string'))
    ) {
      throw new Error('`services` must give a list of names for each folder, as in `.: [orders, orders.example.com]`');
    }
    return entries.flatMap(([folder, names]) => names.map((name) => option('name', name as string, folder)));
  },
};
