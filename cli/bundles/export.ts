import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type * as z from 'zod';
import { BUNDLE_LIMITS, type BundleRow } from '../../contracts/bundles.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { headerLine, renderLines } from '../../contracts/operations/answer.ts';
import { exportBundle } from '../../contracts/operations/bundles/export-bundle.ts';
import { holdingsLabel, type ImportReport } from '../../contracts/operations/bundles/import-bundle.ts';
import { print } from '../output.ts';
import type { Flags } from '../settings.ts';
import { type Ask, calling } from './calling.ts';

const PAGE_BYTES = 4_000_000;
const MEGABYTE = 2 ** 20;

type Page = z.output<typeof exportBundle.output>;
type Wish = { repo?: string; source?: boolean; records?: boolean };

export async function exportToFile(named: string | undefined, flags: Flags & Wish): Promise<void> {
  const { repo, source, records } = flags;
  const written = await calling(flags, (ask) =>
    writeBundle(ask, { repo, source, records }, named, Boolean(flags.force)),
  );
  const { repository, file, bytes, holds } = written;
  const size = bytes < MEGABYTE ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / MEGABYTE).toFixed(1)} MB`;
  const lines = [
    headerLine(repository),
    `Wrote ${file} (${size}): ${holdingsLabel(holds)}.`,
    source
      ? 'It holds the text of the files, with known kinds of secret masked.'
      : 'It holds names, places and summaries, and no text of the files; --source adds that.',
  ];
  await print(flags.json ? JSON.stringify(written) : renderLines(lines));
}

/** The file gets its name only once it is whole. */
export async function writeBundle(
  ask: Ask,
  wish: Wish,
  named: string | undefined,
  overwrites: boolean,
): Promise<{ repository: Page['repository']; file: string; bytes: number; holds: ImportReport['holds'] }> {
  const pageAt = (cursor?: string): Promise<Page> =>
    ask(exportBundle.name, { ...wish, budget: PAGE_BYTES, cursor }) as Promise<Page>;
  const first = await pageAt();
  const file = named ?? `${first.repository.name.replace(/[^\w.@-]/g, '-')}.codeatlas`;
  if (!overwrites && existsSync(file))
    throw new CodeatlasError('invalid_input', `${file} exists; --force overwrites it.`);

  const holds = { files: 0, symbols: 0, edges: 0, summaries: 0, records: 0 };
  async function* texts(): AsyncGenerator<Buffer> {
    const checksum = createHash('sha256');
    let unpacked = 0;
    for (let page = first; ; page = await pageAt(page.next_cursor)) {
      for (const row of page.rows) count(holds, row);
      const bytes = Buffer.from(page.rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
      refuseBeyond((unpacked += bytes.length), BUNDLE_LIMITS.unpackedMegabytes, ' unpacked');
      checksum.update(bytes);
      yield bytes;
      if (!page.next_cursor) break;
    }
    yield Buffer.from(`${JSON.stringify({ kind: 'end', sha256: checksum.digest('hex') })}\n`);
  }

  const partial = `${file}.${randomUUID()}.tmp`;
  try {
    await pipeline(texts, createGzip(), createWriteStream(partial, { flags: 'wx' }));
    const { size } = await stat(partial);
    refuseBeyond(size, BUNDLE_LIMITS.megabytes, '');
    await rename(partial, file);
    return { repository: first.repository, file, bytes: size, holds };
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? new CodeatlasError('invalid_input', `cannot write ${file}: ${message.split(',')[0]}`) : error;
  }
}

function count(holds: ImportReport['holds'], row: BundleRow): void {
  if (row.kind === 'file') {
    holds.files++;
    holds.symbols += row.symbols.length;
    if (row.summary) holds.summaries++;
  } else if (row.kind === 'links') holds.edges += row.edges.length;
  else if (row.kind === 'group_summary') holds.summaries++;
  else if (row.kind !== 'header') holds.records++;
}

function refuseBeyond(bytes: number, megabytes: number, state: string): void {
  if (bytes <= megabytes * MEGABYTE) return;
  throw new CodeatlasError(
    'limit_exceeded',
    `The bundle has more than ${megabytes} MB${state}, which no import takes.`,
  );
}
