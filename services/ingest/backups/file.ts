import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import { BACKUP_FORMAT, BACKUP_LIMITS, BACKUP_VERSION, BULKY_PARTS } from '../../../contracts/backups.ts';
import { BUNDLE_LIMITS } from '../../../contracts/bundles.ts';
import type { CodeatlasError } from '../../../contracts/errors.ts';
import { refuseBeyond } from '../../../contracts/limits.ts';
import { type RawRecord, type RecordKinds, RECORDS_FORMAT } from '../../../contracts/records.ts';
import { fitted, type PackedFormat, packedLinesOf, refusalOf } from '../bundles/packed-lines.ts';
import { startOf } from './audit-pages.ts';
import { isBookkeeping, isStreamed, PASSING_KINDS, type PassingKind } from './kinds.ts';
import { misfitOf } from './shapes.ts';
import { type BackupHeader, backupHeaderSchema, backupRecordSchema } from './lines.ts';

const BACKUP: PackedFormat = {
  noun: 'backup',
  format: BACKUP_FORMAT,
  version: BACKUP_VERSION,
  unpackedMegabytes: BACKUP_LIMITS.unpackedMegabytes,
};
const BATCH_BYTES = 4 * 2 ** 20;
const WITHOUT = `--without leaves out any of ${BULKY_PARTS.join(', ')}`;
const COPY = 'Copy the database instead; see docs/backups.md';

export interface Entry {
  kind: string;
  id: string;
  value: unknown;
}

export interface Backup {
  header: BackupHeader;
  /** Those that are not streamed. */
  entries: Entry[];
  /** The others, which are read from the file anew. */
  batches(): AsyncIterable<Entry[]>;
  /** Of the pages of its audit log. */
  pageStarts: string[];
  /** The identities that have records. */
  owners: Set<string>;
}

/** It never makes a file that `readBackup` would refuse for its size. */
export async function* packBackup(header: BackupHeader, batches: AsyncIterable<RawRecord[]>): AsyncGenerator<Buffer> {
  let [unpacked, held, packed] = [0, 0, 0];
  function lineOf({ kind, id, format, value }: RawRecord): string {
    const line = `{"record":${JSON.stringify(kind)},"id":${JSON.stringify(id)},"format":${format},"value":${value}}\n`;
    const bytes = Buffer.byteLength(line);
    refuseBeyond(bytes, BUNDLE_LIMITS.rowMegabytes, tooLarge(`The record ${kind} ${id} has`));
    if (!isStreamed(kind)) requireHoldable((held += bytes));
    return line;
  }
  async function* texts(): AsyncGenerator<Buffer> {
    const checksum = createHash('sha256');
    const measured = (text: string): Buffer => {
      const bytes = Buffer.from(text);
      refuseBeyond((unpacked += bytes.length), BACKUP_LIMITS.unpackedMegabytes, tooLarge('The records have', WITHOUT));
      return bytes;
    };
    const counted = (text: string): Buffer => {
      const bytes = measured(text);
      checksum.update(bytes);
      return bytes;
    };
    yield counted(`${JSON.stringify(header)}\n`);
    for await (const batch of batches) if (batch.length > 0) yield counted(batch.map(lineOf).join(''));
    yield measured(`${JSON.stringify({ kind: 'end', sha256: checksum.digest('hex') })}\n`);
  }
  // A failure shows in the reading.
  for await (const chunk of pipeline(texts, createGzip(), () => {}) as AsyncIterable<Buffer>) {
    refuseBeyond((packed += chunk.length), BACKUP_LIMITS.megabytes, tooLarge('The packed records have', WITHOUT));
    yield chunk;
  }
}

/** Gives nothing of a file unless all of it is sound. */
export async function readBackup(pieces: () => AsyncIterable<Buffer>): Promise<Backup> {
  let header: BackupHeader | undefined;
  let [held, streams] = [0, false];
  const entries: Entry[] = [];
  const pageStarts: string[] = [];
  const owners = new Set<string>();
  for await (const line of packedLinesOf(pieces(), BACKUP)) {
    if (!header) {
      header = fitted(backupHeaderSchema, line, BACKUP);
      continue;
    }
    const [, number, bytes] = line;
    const { record: kind, id, format, value } = fitted(backupRecordSchema, line, BACKUP);
    if (format > RECORDS_FORMAT)
      throw refusal(`a record of the kind ${kind} has format ${format}, and this Codeatlas knows ${RECORDS_FORMAT}`);
    const misfit = misfitOf(kind, id, value);
    if (misfit)
      throw refusal(`on line ${number}, the record ${kind} ${id} does not have the shape of its kind (${misfit})`);
    if (PASSING_KINDS.includes(kind as PassingKind) || kind === 'audit_head') continue;
    if (!isBookkeeping(kind)) owners.add(id.split(/[/:]/, 1)[0]!);
    if (kind === 'audit_page') pageStarts.push(startOf(value as RecordKinds['audit_page']));
    if (isStreamed(kind)) streams = true;
    else {
      requireHoldable((held += bytes));
      entries.push({ kind, id, value });
    }
  }
  return { header: header!, entries, pageStarts, owners, batches: () => streamedIn(streams && pieces()) };
}

export function refusal(cause: string): CodeatlasError {
  return refusalOf(BACKUP, cause);
}

export function requireHoldable(bytes: number): void {
  refuseBeyond(
    bytes,
    BACKUP_LIMITS.heldMegabytes,
    tooLarge('Notes, decisions and the other records that people write have'),
  );
}

/** Of a file that was found sound. */
async function* streamedIn(pieces: AsyncIterable<Buffer> | false): AsyncGenerator<Entry[]> {
  if (!pieces) return;
  let [batch, size]: [Entry[], number] = [[], 0];
  for await (const [line, number, bytes] of packedLinesOf(pieces, BACKUP)) {
    const { record: kind, id, value } = line as { record: string; id: string; value: unknown };
    if (number === 1 || !isStreamed(kind)) continue;
    batch.push({ kind, id, value });
    if ((size += bytes) < BATCH_BYTES) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function tooLarge(subject: string, instead = COPY): (excess: string) => string {
  return (excess) => `${subject} ${excess}, which no restore takes. ${instead}.`;
}
