import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { buffer } from 'node:stream/consumers';
import { createGzip } from 'node:zlib';
import {
  BACKUP_FORMAT,
  BACKUP_MEGABYTES,
  BACKUP_VERSION,
  type BackupHeader,
  backupHeaderSchema,
  backupRecordSchema,
  BULKY_PARTS,
} from '../../../contracts/backups.ts';
import { BUNDLE_LIMITS } from '../../../contracts/bundles.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { type RawRecord, RECORDS_FORMAT } from '../../../contracts/records.ts';
import { batchesOf } from '../../../graph/collections.ts';
import { fitted, type PackedFormat, packedLinesOf, refusalOf } from '../bundles/packed-lines.ts';

const BACKUP: PackedFormat = {
  noun: 'backup',
  format: BACKUP_FORMAT,
  version: BACKUP_VERSION,
  unpackedMegabytes: BACKUP_MEGABYTES,
};
const LINES_IN_A_WRITE = 200;
const MEGABYTE = 2 ** 20;

export interface Entry {
  kind: string;
  id: string;
  value: unknown;
}

export interface Backup {
  header: BackupHeader;
  entries: Entry[];
}

/** It never makes a file that `readBackup` would refuse for its size. */
export async function packBackup(header: BackupHeader, records: readonly RawRecord[]): Promise<Buffer> {
  const { megabytes, rowMegabytes } = BUNDLE_LIMITS;
  function* texts(): Generator<string> {
    const checksum = createHash('sha256');
    let unpacked = 0;
    const measured = (text: string): string => {
      refuseBeyond((unpacked += Buffer.byteLength(text)), BACKUP_MEGABYTES, 'The records have');
      return text;
    };
    const counted = (text: string): string => {
      checksum.update(text);
      return measured(text);
    };
    yield counted(`${JSON.stringify(header)}\n`);
    for (const batch of batchesOf(records, LINES_IN_A_WRITE)) {
      const lines = batch.map(({ kind, id, format, value }) => {
        const line = `{"record":${JSON.stringify(kind)},"id":${JSON.stringify(id)},"format":${format},"value":${value}}\n`;
        refuseBeyond(Buffer.byteLength(line), rowMegabytes, `The record ${kind} ${id} has`);
        return line;
      });
      yield counted(lines.join(''));
    }
    yield measured(`${JSON.stringify({ kind: 'end', sha256: checksum.digest('hex') })}\n`);
  }
  const bytes = await pipeline(texts, createGzip(), buffer);
  refuseBeyond(bytes.length, megabytes, 'The packed records have');
  return bytes;
}

/** Gives nothing of a file unless all of it is sound. */
export async function readBackup(pieces: AsyncIterable<Buffer>): Promise<Backup> {
  let header: BackupHeader | undefined;
  const entries: Entry[] = [];
  for await (const line of packedLinesOf(pieces, BACKUP)) {
    if (!header) {
      header = fitted(backupHeaderSchema, line, BACKUP);
      continue;
    }
    const { record: kind, id, format, value } = fitted(backupRecordSchema, line, BACKUP);
    if (format > RECORDS_FORMAT)
      throw refusal(`a record of the kind ${kind} has format ${format}, and this Codeatlas knows ${RECORDS_FORMAT}`);
    entries.push({ kind, id, value });
  }
  return { header: header!, entries };
}

export function refusal(cause: string): CodeatlasError {
  return refusalOf(BACKUP, cause);
}

export function refuseBeyond(bytes: number, megabytes: number, subject: string): void {
  if (bytes <= megabytes * MEGABYTE) return;
  const instead = `--without leaves out any of ${BULKY_PARTS.join(', ')}`;
  throw new CodeatlasError(
    'limit_exceeded',
    `${subject} more than ${megabytes} MB, which no restore takes. ${instead}.`,
  );
}
