import { randomUUID } from 'node:crypto';
import { PIECE_BYTES } from '../../../contracts/bundles.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Records } from '../../../contracts/records.ts';
import { awaitImport, withinPatience } from './long-imports.ts';

// Pieces wait in the store, because each may reach another replica.

const ABANDONED_MILLISECONDS = 3_600_000;

export interface Kept {
  upload: string;
  pieces: number;
}

interface Importer<Report> {
  /** The most that the file may have. */
  megabytes: number;
  /** The caller waits for as long as it takes. */
  isPatient?: boolean;
  /** Each call of `pieces` gives the whole file anew. */
  run(pieces: () => AsyncIterable<Buffer>): Promise<Report>;
}

/** One call of an import: it keeps a piece, imports the file with its last piece, or waits for that to end. */
export async function takePiece<Report extends object>(
  records: Records,
  { data, upload, more, running }: { data?: string; upload?: string; more?: boolean; running?: string },
  { megabytes, isPatient, run }: Importer<Report>,
): Promise<Report | Kept | { running: string }> {
  if (running !== undefined) return awaitImport<Report>(records, running);
  if (data === undefined)
    throw new CodeatlasError('invalid_input', 'Give data, or the id of an import that is running.');
  if (more) return keepPiece(records, upload, data, megabytes);
  const importing = run(() => piecesOf(records, upload, data)).finally(() => upload && dropUpload(records, upload));
  return isPatient ? importing : withinPatience(records, importing);
}

/** Without an id, it starts an upload. */
export async function keepPiece(
  records: Records,
  upload: string | undefined,
  base64: string,
  megabytes: number,
): Promise<Kept> {
  if (upload === undefined) await dropAbandoned(records);
  const id = upload ?? randomUUID();
  const { pieces } = await records.update('bundle_upload', id, (held) => {
    if (!held && upload !== undefined) throw unknownUpload();
    return { id, pieces: (held?.pieces ?? 0) + 1, at: new Date().toISOString() };
  });
  if (pieces * PIECE_BYTES >= megabytes * 2 ** 20) {
    await dropUpload(records, id);
    throw new CodeatlasError('limit_exceeded', `The file has more than ${megabytes} MB. Nothing was changed.`);
  }
  await records.update('bundle_piece', `${id}/${pieces}`, () => ({ base64 }));
  return { upload: id, pieces };
}

/** Those that were kept, and then the last. */
async function* piecesOf(records: Records, upload: string | undefined, last: string): AsyncGenerator<Buffer> {
  const held = upload === undefined ? { pieces: 0 } : await records.get('bundle_upload', upload);
  if (!held) throw unknownUpload();
  for (let number = 1; number <= held.pieces; number++)
    yield Buffer.from(await keptPiece(records, upload!, number), 'base64');
  yield Buffer.from(last, 'base64');
}

export async function keptPiece(records: Records, upload: string, number: number): Promise<string> {
  const piece = await records.get('bundle_piece', `${upload}/${number}`);
  if (!piece) throw unknownUpload();
  return piece.base64;
}

export async function dropUpload(records: Records, id: string): Promise<void> {
  const { pieces = 0 } = (await records.get('bundle_upload', id)) ?? {};
  for (let number = 1; number <= pieces; number++)
    await records.update('bundle_piece', `${id}/${number}`, () => undefined);
  await records.update('bundle_upload', id, () => undefined);
}

async function dropAbandoned(records: Records): Promise<void> {
  for (const { id, at } of await records.list('bundle_upload')) {
    if (Date.now() - Date.parse(at) > ABANDONED_MILLISECONDS) await dropUpload(records, id);
  }
}

function unknownUpload(): CodeatlasError {
  return new CodeatlasError('not_found', 'The upload is unknown, or was left for more than an hour. Start again.');
}
