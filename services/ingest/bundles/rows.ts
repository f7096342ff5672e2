import { createHash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import {
  BUNDLE_FORMAT,
  BUNDLE_LIMITS,
  BUNDLE_VERSION,
  bundleEndSchema,
  type BundleRow,
  bundleRowSchema,
} from '../../../contracts/bundles.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';

const MEGABYTE = 2 ** 20;
const NEWLINE = 10;
const FOREIGN = 'it is not a Codeatlas bundle';

/** The rows of a bundle, each of a valid shape. Only when they end without a failure is the whole known to be sound. */
export async function* rowsOf(pieces: AsyncIterable<Buffer>): AsyncGenerator<BundleRow> {
  const checksum = createHash('sha256');
  let [number, hasEnded] = [0, false];
  for await (const line of linesOf(pieces)) {
    if (hasEnded) throw refusal('something follows its end');
    const value = parsed(line, ++number);
    if (number === 1) requireKnownFormat(value);
    if (value?.kind === 'end') {
      if (bundleEndSchema.safeParse(value).data?.sha256 !== checksum.digest('hex'))
        throw refusal('its checksum does not match, so it was altered');
      hasEnded = true;
      continue;
    }
    checksum.update(line);
    const { data, error } = bundleRowSchema.safeParse(value);
    if (data) yield data;
    else {
      const { path, message } = error.issues[0]!;
      throw refusal(
        `line ${number} does not fit the format (${[...path, ` ${message}`].join(':').slice(0, 200).trim()})`,
      );
    }
  }
  if (!hasEnded) throw refusal(number === 0 ? FOREIGN : 'it is cut short');
}

export function refusal(cause: string, code: 'invalid_input' | 'limit_exceeded' = 'invalid_input'): CodeatlasError {
  // The cause may quote the bundle.
  const printable = cause.replace(/\p{Cc}/gu, '\uFFFD').slice(0, 400);
  return new CodeatlasError(code, `The bundle is refused: ${printable}. Nothing was changed.`);
}

function parsed(line: Buffer, number: number): Record<string, unknown> | null {
  try {
    return JSON.parse(line.toString());
  } catch {
    throw refusal(number === 1 ? FOREIGN : `line ${number} is damaged`);
  }
}

function requireKnownFormat(first: Record<string, unknown> | null): void {
  if (first?.format !== BUNDLE_FORMAT) throw refusal(FOREIGN);
  if (first.version === BUNDLE_VERSION) return;
  throw refusal(
    `it has the format version ${JSON.stringify(first.version)}, and this Codeatlas reads ${BUNDLE_VERSION}`,
  );
}

/** With their line feeds. It never holds more than one row's worth, however well the bytes were packed. */
async function* linesOf(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { rowMegabytes, unpackedMegabytes } = BUNDLE_LIMITS;
  // A failure shows in the reading below.
  const unpacked = pipeline(Readable.from(pieces), createGunzip({ chunkSize: 256 * 1024 }), () => {});
  let [held, heldBytes, total] = [[] as Buffer[], 0, 0];
  try {
    for await (const chunk of unpacked as AsyncIterable<Buffer>) {
      if ((total += chunk.length) > unpackedMegabytes * MEGABYTE)
        throw refusal(`it unpacks to more than ${unpackedMegabytes} MB`, 'limit_exceeded');
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start) + 1); start = end) {
        yield Buffer.concat([...held, chunk.subarray(start, end)]);
        [held, heldBytes] = [[], 0];
      }
      held.push(chunk.subarray(start));
      if ((heldBytes += chunk.length - start) > rowMegabytes * MEGABYTE)
        throw refusal(`a line has more than ${rowMegabytes} MB`, 'limit_exceeded');
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw error;
    if (code === 'Z_BUF_ERROR') throw refusal('it is cut short');
    throw refusal(message === 'incorrect header check' ? FOREIGN : 'it is damaged');
  }
  if (heldBytes > 0) yield Buffer.concat(held);
}
