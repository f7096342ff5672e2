import type * as z from 'zod';
import { BACKUP_FORMAT, BACKUP_LIMITS, BACKUP_VERSION } from '../../../contracts/backups.ts';
import { PIECE_BYTES } from '../../../contracts/bundles.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Session } from '../../../contracts/operation.ts';
import type { exportBackup, MadeBackup } from '../../../contracts/operations/backups/export-backup.ts';
import { type RawRecord, type Records, RECORDS_FORMAT } from '../../../contracts/records.ts';
import type { Store } from '../../../contracts/store.ts';
import { batchesOf, compareText } from '../../../graph/collections.ts';
import { awaitImport, withinPatience } from '../bundles/long-imports.ts';
import { dropUpload, keepPiece, type Kept, keptPiece } from '../bundles/uploads.ts';
import { slotsByAge } from './audit-pages.ts';
import { type Catalogue, catalogueOf } from './catalogue.ts';
import { packBackup, requireHoldable } from './file.ts';
import { BULKY_KINDS, isBookkeeping, PASSING_KINDS, STREAMED_KINDS } from './kinds.ts';
import { isDirect, requireOperator } from './operator.ts';
import { misfitOf } from './shapes.ts';

const RECORDS_IN_A_BATCH = 100;
/** A file of up to this size needs no write to the store, which may be full or read-only. */
const DIRECT_BYTES = 128 * 2 ** 20;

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
  if (download === undefined) {
    if (isDirect(session)) return backUp(store, leftOut, DIRECT_BYTES);
    return withinPatience(records, backUp(store, leftOut, PIECE_BYTES));
  }
  const data = await keptPiece(records, download, piece!);
  if (piece === (await records.get('bundle_upload', download))?.pieces) await dropUpload(records, download);
  return { data };
}

/** The answer has the first bytes of the file, and the rest waits in the store. */
async function backUp(store: Store, leftOut: string[], firstBytes: number): Promise<MadeBackup> {
  const { records } = store;
  requireHoldable(await records.size([...leftOut, ...STREAMED_KINDS]));
  const { repositories, lineages } = await catalogueOf(store);
  const createdAt = new Date().toISOString();
  const header = { format: BACKUP_FORMAT, version: BACKUP_VERSION, created_at: createdAt, repositories } as const;
  const made: Pick<MadeBackup, 'holds' | 'damaged'> = { holds: {}, damaged: [] };
  async function* sound(): AsyncGenerator<RawRecord[]> {
    for await (const batch of allRecords(records, leftOut, lineages)) {
      yield batch.filter((record) => {
        const { kind, id } = record;
        const fits = isSound(record);
        if (!fits) made.damaged.push(`${kind} ${id}`);
        else if (!isBookkeeping(kind)) made.holds[kind] = (made.holds[kind] ?? 0) + 1;
        return fits;
      });
    }
  }
  let data: string | undefined;
  let kept: Kept | undefined;
  try {
    for await (const piece of inPieces(packBackup(header, sound()), firstBytes)) {
      if (data === undefined) data = piece.toString('base64');
      else kept = await keepPiece(records, kept?.upload, piece.toString('base64'), BACKUP_LIMITS.megabytes);
    }
  } catch (error) {
    // Otherwise they are dropped as abandoned.
    if (kept) await dropUpload(records, kept.upload).catch(() => {});
    throw error;
  }
  return { ...made, data: data!, ...(kept && { download: kept.upload, pieces: kept.pieces }) };
}

/** The streamed ones come first, so that whatever they refer to is in the snapshot. */
async function* allRecords(
  records: Records,
  leftOut: string[],
  lineages: Catalogue['lineages'],
): AsyncGenerator<RawRecord[]> {
  for (const kind of STREAMED_KINDS.filter((each) => !leftOut.includes(each))) {
    const ids = kind === 'audit_page' ? await slotsByAge(records) : (await records.ids(kind)).sort();
    for (const batch of batchesOf(ids, RECORDS_IN_A_BATCH)) yield await records.getRaw(kind, batch);
  }
  const stored = await records.snapshot([...leftOut, ...STREAMED_KINDS]);
  const held = [
    ...stored.filter(({ kind, id }) => !(kind === 'lineage' && lineages.has(id))),
    ...[...lineages].map(([id, each]) => ({
      kind: 'lineage',
      id,
      format: RECORDS_FORMAT,
      value: JSON.stringify(each),
    })),
  ].sort((a, b) => compareText(a.kind, b.kind) || compareText(a.id, b.id));
  yield* batchesOf(held, RECORDS_IN_A_BATCH);
}

/** A restore would refuse the whole file for a record that is not. */
function isSound({ kind, id, format, value }: RawRecord): boolean {
  try {
    const parsed: unknown = JSON.parse(value);
    return format > RECORDS_FORMAT || !misfitOf(kind, id, parsed);
  } catch {
    return false;
  }
}

async function* inPieces(chunks: AsyncIterable<Buffer>, firstBytes: number): AsyncGenerator<Buffer> {
  let [held, size, wanted]: [Buffer[], number, number] = [[], 0, firstBytes];
  for await (const chunk of chunks) {
    if (size + chunk.length > wanted) {
      yield Buffer.concat(held);
      [held, size, wanted] = [[], 0, PIECE_BYTES];
    }
    held.push(chunk);
    size += chunk.length;
  }
  yield Buffer.concat(held);
}
