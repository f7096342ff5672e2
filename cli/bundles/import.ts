import { importBundle, type ImportReport } from '../../contracts/operations/bundles/import-bundle.ts';
import { print } from '../output.ts';
import type { Flags } from '../settings.ts';
import { type Ask, calling } from './calling.ts';
import { sendFile } from './sending.ts';

type Wish = { name?: string; replace?: boolean; into?: string; records?: boolean; check?: boolean };

export async function importFromFile(file: string, flags: Flags & Wish): Promise<void> {
  const { name, replace, into, records, check } = flags;
  const report = await calling(flags, (ask) => sendBundle(ask, file, { name, replace, into, records, check }));
  await print(flags.json ? JSON.stringify(report) : importBundle.render(report));
}

export function sendBundle(ask: Ask, file: string, wish: Wish): Promise<ImportReport> {
  return sendFile(ask, importBundle.name, file, wish);
}
