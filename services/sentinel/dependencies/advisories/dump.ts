import { readFileSync, readSync } from 'node:fs';
import { open, readdir, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { inflateRawSync } from 'node:zlib';
import { parse as parseYaml } from 'yaml';
import { fromRandomAccessReaderPromise, RandomAccessReader } from 'yauzl';
import { type Ecosystem, ECOSYSTEMS } from '../../../../contracts/dependencies.ts';
import { CodeatlasError, messageOf } from '../../../../contracts/errors.ts';
import { counted } from '../../../../contracts/operations/answer.ts';
import { textOfBytes } from '../../../../contracts/text.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { groupBy } from '../../../../graph/collections.ts';
import { type Advisory, advisorySchema, type Lookup, type Query } from './advisory.ts';
import { affectedIn, isAffected, packageKey } from './ranges.ts';

const RECORD = /(?:^|\/)[^./][^/]*\.(?:json|ya?ml)$/;
/** Only root can read the `lost+found` of a mounted volume. */
const HIDDEN = /^\.|^lost\+found$/;
const LARGEST_RECORD_BYTES = 64 * 2 ** 20;
const RECORDS_BETWEEN_BREATHS = 200;

export interface DumpLookups {
  lookups: Lookup[];
  /** The newest change for each ecosystem. A file's own date would only tell when it was copied. */
  dates: Partial<Record<Ecosystem, string>>;
  damage?: string;
}

interface DumpFile {
  name: string;
  read(): Buffer | Promise<Buffer>;
}

/** Reads a published zip file, or a folder of those or of single records. Only the records that are asked for are kept. */
export async function lookUpOffline(path: string, queries: Query[], signal: AbortSignal): Promise<DumpLookups> {
  const wanted = groupBy(queries, ({ ecosystem, name }) => packageKey(ecosystem, name));
  const unwanted = ECOSYSTEMS.filter((each) => !queries.some(({ ecosystem }) => ecosystem === each));
  const dates: Record<string, string> = {};
  const kept = new Map<string, Advisory>();
  const damaged: string[] = [];
  let count = 0;

  await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw new CodeatlasError('invalid_input', `The dump that osv_dump names cannot be read (${error.code})`);
  });
  for await (const { name, read } of filesAt(path, unwanted, new Set())) {
    if (++count % RECORDS_BETWEEN_BREATHS === 0) await breathe(undefined, { signal });
    try {
      const text = textOfBytes(await read());
      const record = name.endsWith('.json') ? JSON.parse(text) : parseYaml(text, { schema: 'failsafe' });
      // A checkout of a database holds other files too.
      if (typeof record?.id !== 'string' || !(record.affected || record.withdrawn)) continue;
      // Go's own repository leaves it at the year 1.
      const modified = Date.parse(record.modified) > 0 ? new Date(record.modified).toISOString() : '';
      let isWanted = kept.has(record.id) || Boolean(record.withdrawn);
      for (const { package: named } of record.affected ?? []) {
        if (!named) continue;
        if (modified >= (dates[named.ecosystem] ?? '')) dates[named.ecosystem] = modified;
        isWanted ||= wanted.has(packageKey(named.ecosystem, named.name));
      }
      // Two files may hold the same record, and the later change counts.
      if (isWanted && modified >= (kept.get(record.id)?.modified ?? ''))
        kept.set(record.id, { ...advisorySchema.parse(record), modified });
    } catch (error) {
      damaged.push(`${basename(name)}: ${oneLine((error as NodeJS.ErrnoException).code ?? messageOf(error), 100)}`);
    }
  }

  const byPackage = groupBy(
    [...kept.values()].flatMap((advisory) => {
      const keys = advisory.affected.map(
        (each) => each.package && packageKey(each.package.ecosystem, each.package.name),
      );
      return advisory.withdrawn ? [] : [...new Set(keys)].map((key) => ({ key, advisory }));
    }),
    ({ key }) => key,
  );
  const lookups: Lookup[] = [];
  for (const query of queries) {
    const about = (byPackage.get(packageKey(query.ecosystem, query.name)) ?? []).map(({ advisory }) => advisory);
    const reason = `the dump has no advisories for ${query.ecosystem}`;
    lookups.push(
      query.ecosystem in dates ? matching(query, about) : { advisories: [], problem: { kind: 'not_in_dump', reason } },
    );
    if (about.length > 0) await breathe(undefined, { signal });
  }
  return {
    lookups,
    dates: Object.fromEntries(ECOSYSTEMS.flatMap((each) => (each in dates ? [[each, dates[each]]] : []))),
    damage: damaged[0] && `${counted(damaged.length, 'file')} of the dump cannot be read, such as ${damaged[0]}`,
  };
}

function matching(query: Query, about: Advisory[]): Lookup {
  const verdicts = about.map((advisory) => isAffected(affectedIn(advisory, query), query.ecosystem, query.version));
  const unsure = about[verdicts.indexOf(undefined)];
  return {
    advisories: about.filter((_, at) => verdicts[at]),
    problem: unsure && { kind: 'unknown_version', reason: `its version cannot be compared with those of ${unsure.id}` },
  };
}

/** What cannot be listed is given as a file that fails to be read. */
async function* filesAt(path: string, unwanted: readonly string[], entered: Set<string>): AsyncGenerator<DumpFile> {
  try {
    if (!(await stat(path)).isDirectory()) {
      if (RECORD.test(basename(path))) yield { name: path, read: () => readFileSync(path) };
      else if (path.endsWith('.zip') || entered.size === 0) yield* filesInZip(path);
      return;
    }
    const real = await realpath(path);
    if (entered.has(real)) return;
    entered.add(real);
    for (const entry of await readdir(path, { withFileTypes: true })) {
      const inside = join(path, entry.name);
      // The published layout has a folder for each ecosystem, and npm's is by far the largest.
      if (HIDDEN.test(entry.name) || unwanted.includes(entry.name)) continue;
      if (entry.isFile() && RECORD.test(entry.name)) yield { name: inside, read: () => readFileSync(inside) };
      else yield* filesAt(inside, unwanted, entered);
    }
  } catch (error) {
    yield { name: path, read: () => Promise.reject(error) };
  }
}

/** Three trips through the thread pool for each record would cost more than reading it. */
class DirectReader extends RandomAccessReader {
  constructor(private readonly descriptor: number) {
    super();
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, count?: number) => void,
  ): void {
    Promise.resolve()
      .then(() => readSync(this.descriptor, buffer, offset, length, position))
      .then((count) => done(null, count), done);
  }
}

/** A stream for each of some hundred thousand small records would take most of the time, so each is read whole. */
async function* filesInZip(path: string): AsyncGenerator<DumpFile> {
  const file = await open(path);
  try {
    const zip = await fromRandomAccessReaderPromise(new DirectReader(file.fd), (await file.stat()).size, {
      autoClose: false,
    });
    for await (const entry of zip.eachEntry()) {
      if (!RECORD.test(entry.fileName)) continue;
      const read = async (): Promise<Buffer> => {
        const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
        const bytes = Buffer.allocUnsafe(Math.min(entry.compressedSize, LARGEST_RECORD_BYTES));
        const stored = bytes.subarray(0, readSync(file.fd, bytes, 0, bytes.length, fileDataStart));
        return entry.compressionMethod === 0
          ? stored
          : inflateRawSync(stored, { maxOutputLength: LARGEST_RECORD_BYTES });
      };
      yield { name: entry.fileName, read };
    }
  } finally {
    await file.close();
  }
}
