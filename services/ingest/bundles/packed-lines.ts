import { createHash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type * as z from 'zod';
import { BUNDLE_LIMITS, bundleEndSchema } from '../../../contracts/bundles.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';

const MEGABYTE = 2 ** 20;
const NEWLINE = 10;

/** Gzipped lines of JSON. The first names the format and its version, and the last has the checksum of all before it. */
export interface PackedFormat {
  noun: 'bundle' | 'backup';
  format: string;
  version: number;
  unpackedMegabytes: number;
}

type Line = Record<string, unknown> | null;
type NumberedLine = [line: Line, number: number, bytes: number];

/** Each line but the last. Only when they end without a failure is the whole known to be sound. */
export async function* packedLinesOf(
  pieces: AsyncIterable<Buffer>,
  expected: PackedFormat,
): AsyncGenerator<NumberedLine> {
  const checksum = createHash('sha256');
  let [number, hasEnded] = [0, false];
  for await (const line of linesOf(pieces, expected)) {
    if (hasEnded) throw refusalOf(expected, 'something follows its end');
    const value = parsed(line, ++number, expected);
    if (number === 1) requireKnownFormat(value, expected);
    if (value?.kind === 'end') {
      if (bundleEndSchema.safeParse(value).data?.sha256 !== checksum.digest('hex'))
        throw refusalOf(expected, 'its checksum does not match, so it was altered');
      hasEnded = true;
      continue;
    }
    checksum.update(line);
    yield [value, number, line.length];
  }
  if (!hasEnded) throw number === 0 ? foreign(expected) : refusalOf(expected, 'it is cut short');
}

export function refusalOf(
  { noun }: PackedFormat,
  cause: string,
  code: 'invalid_input' | 'limit_exceeded' = 'invalid_input',
): CodeatlasError {
  // The cause may quote the file.
  const printable = cause.replace(/\p{Cc}/gu, '\uFFFD').slice(0, 400);
  return new CodeatlasError(code, `The ${noun} is refused: ${printable}. Nothing was changed.`);
}

export function fitted<Row>(schema: z.ZodType<Row>, [value, number]: NumberedLine, expected: PackedFormat): Row {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  const place = [...path, ` ${message}`].join(':').slice(0, 200).trim();
  throw refusalOf(expected, `line ${number} does not fit the format (${place})`);
}

function foreign(expected: PackedFormat): CodeatlasError {
  return refusalOf(expected, `it is not a Codeatlas ${expected.noun}`);
}

function parsed(line: Buffer, number: number, expected: PackedFormat): Line {
  try {
    return JSON.parse(line.toString());
  } catch {
    throw number === 1 ? foreign(expected) : refusalOf(expected, `line ${number} is damaged`);
  }
}

function requireKnownFormat(first: Line, expected: PackedFormat): void {
  if (first?.format !== expected.format) throw foreign(expected);
  if (first.version === expected.version) return;
  throw refusalOf(
    expected,
    `it has the format version ${JSON.stringify(first.version)}, and this Codeatlas reads ${expected.version}`,
  );
}

/** With their line feeds. It never holds more than one row's worth, however well the bytes were packed. */
async function* linesOf(pieces: AsyncIterable<Buffer>, expected: PackedFormat): AsyncGenerator<Buffer> {
  const { rowMegabytes } = BUNDLE_LIMITS;
  const { unpackedMegabytes } = expected;
  // A failure shows in the reading below.
  const unpacked = pipeline(Readable.from(pieces), createGunzip({ chunkSize: 256 * 1024 }), () => {});
  let [held, heldBytes, total] = [[] as Buffer[], 0, 0];
  try {
    for await (const chunk of unpacked as AsyncIterable<Buffer>) {
      if ((total += chunk.length) > unpackedMegabytes * MEGABYTE)
        throw refusalOf(expected, `it unpacks to more than ${unpackedMegabytes} MB`, 'limit_exceeded');
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start) + 1); start = end) {
        yield Buffer.concat([...held, chunk.subarray(start, end)]);
        [held, heldBytes] = [[], 0];
      }
      held.push(chunk.subarray(start));
      if ((heldBytes += chunk.length - start) > rowMegabytes * MEGABYTE)
        throw refusalOf(expected, `a line has more than ${rowMegabytes} MB`, 'limit_exceeded');
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw error;
    if (code === 'Z_BUF_ERROR') throw refusalOf(expected, 'it is cut short');
    throw message === 'incorrect header check' ? foreign(expected) : refusalOf(expected, 'it is damaged');
  }
  if (heldBytes > 0) yield Buffer.concat(held);
}
