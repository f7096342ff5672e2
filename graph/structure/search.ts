import { CodeatlasError } from '../../contracts/errors.ts';
import type { GraphNode } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { GraphReader } from '../../contracts/store.ts';
import type { Grammar, MatchJob, Span, StructureLanguage } from '../../contracts/structure.ts';
import { doubtAbout } from '../answers/blind-spots.ts';
import type { Context } from '../answers/context.ts';
import { batchesOf, distinct, groupBy } from '../collections.ts';
import { innermostAt, symbolsIn } from '../nodes.ts';
import { hasContent } from '../tree.ts';

export interface StructureMatch {
  path: string;
  start: number;
  end: number;
  text: string;
}

export interface StructureResult {
  /** In the order of the files that were given, and then of their text. */
  matches: StructureMatch[];
  /** The files in a language that the pattern is valid in. */
  searched: number;
  /** Those that it is not valid in, of the files that were given. */
  invalidIn: StructureLanguage[];
  /** Files in which a match may have been missed. */
  doubts: { path: string; reason: string }[];
}

const MOST_SEQUENCES = 10;
const MOST_MEGABYTES = 30;
const MOST_MATCHES = 50_000;
const MOST_SECONDS = 20;
const FILES_READ_AT_ONCE = 200;
const BATCH_BYTES = 400_000;

/** Finds an ast-grep pattern in the stored source of these files. A bad or costly pattern is refused. */
export async function searchStructure(
  context: Context,
  pattern: string,
  files: readonly FileRecord[],
  signal?: AbortSignal,
): Promise<StructureResult> {
  const code = files.filter(grammarOf);
  const valid = await grammarsFor(context, pattern, code);
  const searched = code.filter((file) => valid.includes(grammarOf(file)!));
  const words = literalWords(pattern);
  const jobs = await jobsFor(context, searched.filter(hasContent), words, pattern);
  const result: StructureResult = {
    matches: [],
    searched: searched.length,
    invalidIn: distinct(code.map(({ language }) => language as StructureLanguage)).filter(
      (language) => !searched.some((file) => file.language === language),
    ),
    doubts: searched.filter((file) => !hasContent(file)).map((file) => ({ path: file.path, reason: doubtAbout(file) })),
  };
  const deadline = Date.now() + MOST_SECONDS * 1000;
  for (const batch of bySize(jobs)) {
    signal?.throwIfAborted();
    if (Date.now() > deadline) throw tooCostly(`The search did not finish in ${MOST_SECONDS} s.`);
    const replies = await context.call.bus.request(
      'parser.match',
      batch.map(({ job }) => job),
    );
    for (const [index, reply] of replies.entries()) {
      const { path, job } = batch[index]!;
      if ('failure' in reply) {
        if (reply.isTooSlow) throw tooCostly(`The pattern is too costly for ${path}: ${reply.failure}.`);
        result.doubts.push({ path, reason: reply.failure });
        continue;
      }
      for (const [from, to, start, end] of reply.matches) {
        result.matches.push({ path, start, end, text: job.text.slice(from, to) });
      }
      const unread = reply.unread.find((span) => mayHide(job.text, span, words));
      if (unread) result.doubts.push({ path, reason: `ast-grep cannot read the syntax at line ${unread[2]}` });
    }
    if (result.matches.length > MOST_MATCHES) throw tooCostly(`The pattern has more than ${MOST_MATCHES} matches.`);
  }
  return result;
}

/** Adds the innermost symbol around each match. A field on one line says less than what is around it. */
export async function withSymbols(
  graph: GraphReader,
  matches: readonly StructureMatch[],
): Promise<(StructureMatch & { symbol?: GraphNode })[]> {
  const nodes = await symbolsIn(graph, distinct(matches.map(({ path }) => path)));
  const symbols = groupBy(
    nodes.filter(({ type, start, end }) => type !== 'Property' || end > start),
    ({ path }) => path,
  );
  return matches.map((match) => ({ ...match, symbol: innermostAt(symbols.get(match.path) ?? [], match.start) }));
}

export function grammarOf({ path, language }: FileRecord): Grammar | undefined {
  if (language === 'typescript') return /\.tsx$/i.test(path) ? 'tsx' : language;
  return language === 'javascript' || language === 'python' ? language : undefined;
}

async function grammarsFor({ call }: Context, pattern: string, files: readonly FileRecord[]): Promise<Grammar[]> {
  if (pattern.split('$$$').length > MOST_SEQUENCES + 1) {
    throw new CodeatlasError('limit_exceeded', `A pattern can have $$$ at most ${MOST_SEQUENCES} times.`);
  }
  const grammars = distinct(files.map((file) => grammarOf(file)!)).sort();
  if (grammars.length === 0) return [];
  const faults = await call.bus.request('parser.pattern', { pattern, grammars });
  if (!faults.every(Boolean)) return grammars.filter((_, index) => !faults[index]);
  const languages = distinct(files.map(({ language }) => language)).sort();
  throw new CodeatlasError(
    'invalid_input',
    `The pattern is not valid in ${languages.join(' or ')}: ${faults[0]!.replace(/\.$/, '')}. ` +
      'Write it as code, with $NAME for any one node and $$$ for any number, as in fetch($URL, $$$).',
  );
}

/** Every match holds each of them. The longest is first, since it is likely the rarest. */
function literalWords(pattern: string): string[] {
  const words = (pattern.match(/[\p{ID_Continue}$]+/gu) ?? []).filter((word) => !word.includes('$'));
  return distinct(words).sort((a, b) => b.length - a.length);
}

interface FileJob {
  path: string;
  job: MatchJob;
}

async function jobsFor(
  { graph }: Context,
  files: readonly FileRecord[],
  words: readonly string[],
  pattern: string,
): Promise<FileJob[]> {
  const isWorthAsking = words[0] !== undefined && files.length > FILES_READ_AT_ONCE;
  const holding = isWorthAsking ? new Set(await graph.filesContaining(words[0]!, { ignoreCase: false })) : undefined;
  const candidates = files.filter(({ path }) => holding?.has(path) ?? true);
  const jobs: FileJob[] = [];
  let size = 0;
  for (const batch of batchesOf(candidates, FILES_READ_AT_ONCE)) {
    const sources = await graph.sources(batch.map(({ path }) => path));
    for (const file of batch) {
      const text = sources.get(file.path) ?? '';
      if (!words.every((word) => text.includes(word))) continue;
      jobs.push({ path: file.path, job: { grammar: grammarOf(file)!, text, pattern } });
      size += text.length;
    }
    if (size > MOST_MEGABYTES * 2 ** 20) throw tooCostly(`The pattern would parse more than ${MOST_MEGABYTES} MB.`);
  }
  return jobs;
}

function* bySize(jobs: readonly FileJob[]): Generator<FileJob[]> {
  for (let start = 0, end = 0; start < jobs.length; start = end) {
    for (let size = 0; end < jobs.length && size < BATCH_BYTES; end++) size += jobs[end]!.job.text.length;
    yield jobs.slice(start, end);
  }
}

/** The grammars reject some valid code. That matters only where the lines could hold a match. */
function mayHide(text: string, [start, end]: Span, words: readonly string[]): boolean {
  const lines = text.slice(text.lastIndexOf('\n', start) + 1, text.indexOf('\n', end) + 1 || text.length);
  return words[0] === undefined || lines.includes(words[0]);
}

function tooCostly(cause: string): CodeatlasError {
  return new CodeatlasError('limit_exceeded', `${cause} Give it more literal code, or narrow the paths.`);
}
