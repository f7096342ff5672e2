import { readFile, stat } from 'node:fs/promises';
import * as z from 'zod';
import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import { textOfBytes } from '../../../contracts/text.ts';
import type { Hits } from '../../../graph/evidence/mapping/hits.ts';
import { hitsOfIstanbul, istanbulSchema } from './istanbul.ts';
import { readJunit, type ReportedCase } from './junit.ts';
import { readLcov } from './lcov.ts';

const LARGEST_MEGABYTES = 400;
const FORMATS = "coverage.py's JSON, Istanbul's coverage-final.json, LCOV or JUnit XML";

const coveragePySchema = z.object({
  files: z.record(
    z.string(),
    z.object({
      executed_lines: z.array(z.int()),
      contexts: z.record(z.string().regex(/^-?\d+$/), z.array(z.string())).optional(),
    }),
  ),
});

/** A report as it was written, with the paths of the machine that wrote it. */
export interface Report {
  file: string;
  writtenAt: number;
  /** By the name of a test. What belongs to none is under the empty name. */
  contexts: Map<string, Hits>;
  cases: ReportedCase[];
}

/** The content tells the format. */
export async function readReport(file: string): Promise<Report> {
  try {
    const { size, mtimeMs } = await stat(file);
    if (size > LARGEST_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${LARGEST_MEGABYTES} MB`);
    const bytes = await readFile(file);
    if (bytes.toString('latin1', 0, 6) === 'SQLite')
      throw new Error('it is a data file: make a report of it with `coverage json --show-contexts`');
    const text = textOfBytes(bytes).trimStart();
    const report = { file, writtenAt: mtimeMs, contexts: new Map<string, Hits>(), cases: [] };
    if (text.startsWith('<')) return { ...report, cases: readJunit(text) };
    if (text.startsWith('{')) return { ...report, contexts: readJson(JSON.parse(text)) };
    if (/^[^\S\n]*SF:/m.test(text)) return { ...report, contexts: readLcov(text) };
    throw new Error(text ? `it is not ${FORMATS}` : 'it is empty');
  } catch (error) {
    throw unreadable(file, error);
  }
}

export function unreadable(file: string, error: unknown): CodeatlasError {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  const cause = issue ? `it is not ${FORMATS}: ${issue.path.join('.')}: ${issue.message}` : messageOf(error);
  return new CodeatlasError('invalid_input', `Cannot read ${file}: ${cause.replace(/\s+/g, ' ')}`);
}

function readJson(json: object): Map<string, Hits> {
  if (!('files' in json)) return new Map([['', hitsOfIstanbul(istanbulSchema.parse(json), (path) => path)]]);
  const contexts = new Map<string, Hits>([['', new Map()]]);
  for (const [path, { executed_lines, contexts: byLine = {} }] of Object.entries(coveragePySchema.parse(json).files)) {
    const lines = Object.entries(byLine);
    contexts.get('')!.set(path, { lines: lines.length > 0 ? [] : executed_lines });
    for (const [line, names] of lines) {
      for (const name of names) {
        const hits = contexts.get(name) ?? contexts.set(name, new Map()).get(name)!;
        (hits.get(path) ?? hits.set(path, { lines: [] }).get(path)!).lines!.push(Number(line));
      }
    }
  }
  return contexts;
}
