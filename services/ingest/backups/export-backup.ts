import type * as z from 'zod';
import { BACKUP_FORMAT, BACKUP_MEGABYTES, BACKUP_VERSION } from '../../../contracts/backups.ts';
import { PIECE_BYTES } from '../../../contracts/bundles.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Session } from '../../../contracts/operation.ts';
import type { exportBackup, MadeBackup } from '../../../contracts/operations/backups/export-backup.ts';
import { type RawRecord, RECORDS_FORMAT } from '../../../contracts/records.ts';
import type { Store } from '../../../contracts/store.ts';
import { compareText } from '../../../graph/collections.ts';
import { awaitImport } from '../bundles/long-imports.ts';
import { dropUpload, keepPiece, keptPiece } from '../bundles/uploads.ts';
import { catalogueOf } from './catalogue.ts';
import { packBackup, refuseBeyond } from './file.ts';
import { BULKY_KINDS, isBookkeeping, PASSING_KINDS } from './kinds.ts';
import { inTime, requireOperator } from './operator.ts';

export async function runExport(
  { store, session }: { store: Store; session: Session },
  { without = [], running, download, piece }: z.output<typeof exportBackup.input>,
): Promise<z.output<typeof exportBackup.output>> {
  const { records } = store;
  requireOperator(session);
  if (running !== undefined) return awaitImport<MadeBackup>(records, running);
  if ((download === undefined) !== (piece === undefined))
    throw new CodeatlasError('invalid_input', 'Give download and piece together.');
  const leftOut = [...PASSING_KINDS, ...without.flatMap((part) => BULKY_KINDS[part])];
  if (download === undefined) return inTime(session, records, backUp(store, leftOut, Boolean(session.credential)));
  const data = await keptPiece(records, download, piece!);
  if (piece === (await records.get('bundle_upload', download))?.pieces) await dropUpload(records, download);
  return { data };
}

async function backUp(store: Store, leftOut: string[], goesInPieces: boolean): Promise<MadeBackup> {
  const sizes = [...(await store.records.sizes())].filter(([kind]) => !leftOut.includes(kind));
  refuseBeyond(
    sizes.reduce((sum, [, size]) => sum + size, 0),
    BACKUP_MEGABYTES,
    'The records have',
  );
  const { repositories, lineages } = await catalogueOf(store);
  const createdAt = new Date().toISOString();
  const stored = await store.records.snapshot(leftOut);
  const damaged = new Set(stored.filter(({ value }) => !isJson(value)));
  const records: RawRecord[] = [
    ...stored.filter((record) => !damaged.has(record) && !(record.kind === 'lineage' && lineages.has(record.id))),
    ...[...lineages].map(([id, each]) => ({
      kind: 'lineage',
      id,
      format: RECORDS_FORMAT,
      value: JSON.stringify(each),
    })),
  ].sort((a, b) => compareText(a.kind, b.kind) || compareText(a.id, b.id));
  const header = { format: BACKUP_FORMAT, version: BACKUP_VERSION, created_at: createdAt, repositories } as const;
  const bytes = await packBackup(header, records);

  const holds: MadeBackup['holds'] = {};
  for (const { kind } of records) if (!isBookkeeping(kind)) holds[kind] = (holds[kind] ?? 0) + 1;
  const made = { holds, damaged: [...damaged].map(({ kind, id }) => `${kind} ${id}`) };
  if (!goesInPieces) return { ...made, data: bytes.toString('base64') };
  let kept: { upload: string; pieces: number } | undefined;
  for (let start = PIECE_BYTES; start < bytes.length; start += PIECE_BYTES)
    kept = await keepPiece(store.records, kept?.upload, bytes.toString('base64', start, start + PIECE_BYTES));
  return { ...made, data: bytes.toString('base64', 0, PIECE_BYTES), download: kept?.upload, pieces: kept?.pieces };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
