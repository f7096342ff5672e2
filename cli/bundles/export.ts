import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import type * as z from 'zod';
import { BUNDLE_LIMITS, type BundleRow } from '../../contracts/bundles.ts';
import { refuseBeyond } from '../../contracts/limits.ts';
import { headerLine, renderLines } from '../../contracts/operations/answer.ts';
import { exportBundle } from '../../contracts/operations/bundles/export-bundle.ts';
import { holdingsLabel, type ImportReport } from '../../contracts/operations/bundles/import-bundle.ts';
import { print } from '../output.ts';
import type { Flags } from '../settings.ts';
import { type Ask, calling } from './calling.ts';
import { requireFreeName, saveFile } from './saving.ts';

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
  requireFreeName(file, overwrites);

  const holds = { files: 0, symbols: 0, edges: 0, summaries: 0, records: 0 };
  async function* texts(): AsyncGenerator<Buffer> {
    const checksum = createHash('sha256');
    let unpacked = 0;
    for (let page = first; ; page = await pageAt(page.next_cursor)) {
      for (const row of page.rows) count(holds, row);
      const bytes = Buffer.from(page.rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
      refuseBeyond((unpacked += bytes.length), BUNDLE_LIMITS.unpackedMegabytes, (excess) =>
        tooLarge(`${excess} unpacked`),
      );
      checksum.update(bytes);
      yield bytes;
      if (!page.next_cursor) break;
    }
    yield Buffer.from(`${JSON.stringify({ kind: 'end', sha256: checksum.digest('hex') })}\n`);
  }

  async function* packed(): AsyncGenerator<Buffer> {
    let size = 0;
    // A failure shows in the reading.
    for await (const chunk of pipeline(texts, createGzip(), () => {}) as AsyncIterable<Buffer>) {
      refuseBeyond((size += chunk.length), BUNDLE_LIMITS.megabytes, tooLarge);
      yield chunk;
    }
  }

  const bytes = await saveFile(file, packed());
  return { repository: first.repository, file, bytes, holds };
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

function tooLarge(excess: string): string {
  return `The bundle has ${excess}, which no import takes.`;
}
