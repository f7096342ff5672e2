import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import type { BlindSpots } from '../../../contracts/operations/answer.ts';
import type { searchText } from '../../../contracts/operations/search-text.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import { batchesOf, distinct, groupBy } from '../../../graph/collections.ts';
import { innermostAt, symbolsIn } from '../../../graph/nodes.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { hasContent } from '../../../graph/tree.ts';
import { blindSpotsOf } from '../../../graph/answers/blind-spots.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { pathFilter } from '../../../graph/answers/targets.ts';
import { firstTooSlow } from './time-limit.ts';

const FILES_IN_BATCH = 200;
const MAX_SHOWN = 160;
const SHOWN_BEFORE_MATCH = 50;
/** RE2 takes time in proportion to the text times the size of the compiled pattern, so both are limited. */
const MAX_REGEX_LINES = 3_000_000;
const MAX_REGEX_PROGRAM = 2000;
/** Below both, a pattern can still take minutes. */
const MAX_REGEX_SECONDS = { file: 5, call: 20 };

type Input = InputOf<typeof searchText>;
/** Prepares a text, and then gives the start of the first match at or after a position, or -1. */
type Finder = (text: string) => (from: number) => number;

export async function answerTextSearch(context: Context, input: Input): Promise<FoundOf<typeof searchText>> {
  const { offset, budget } = context.pager;
  const part = { skip: offset, take: budget / 40, linesSearched: 0, startedAt: Date.now() };
  const { total, shown, fileCount, blindSpots } = await matchesIn(context, input, part);
  return context.answer(total, shown, (matches) => ({ file_count: fileCount, matches, blind_spots: blindSpots }));
}

interface Matches {
  total: number;
  fileCount: number;
  /** How many lines were searched. */
  lineCount: number;
  shown: { path: string; line: number; text: string; symbol?: string }[];
  blindSpots?: BlindSpots;
}

/** Counts every match, and gives `take` of them. `linesSearched` are those that the same call searched elsewhere. */
export async function matchesIn(
  context: Context,
  input: Input,
  { skip, take, linesSearched, startedAt }: { skip: number; take: number; linesSearched: number; startedAt: number },
): Promise<Matches> {
  const { graph, tree } = context;
  const includes = await pathFilter(context, input.path);
  const files = includes ? tree.files.filter((file) => includes(file.path)) : tree.files;
  const lineCount = files.reduce((sum, file) => sum + file.lineCount, 0);
  if (input.regex && linesSearched + lineCount > MAX_REGEX_LINES) {
    throw new CodeatlasError(
      'limit_exceeded',
      `A regular expression searches at most ${MAX_REGEX_LINES} lines. Narrow it with path.`,
    );
  }
  const finder = input.regex ? await regexFinder(input) : textFinder(input);
  const ignoreCase = input.ignore_case ?? false;
  // The store folds the case of ASCII letters only.
  const narrowable = !input.regex && !(ignoreCase && /\P{ASCII}/u.test(input.pattern));
  const holding = narrowable ? new Set(await graph.filesContaining(input.pattern, { ignoreCase })) : undefined;
  const paths = files
    .filter((file) => hasContent(file) && (holding?.has(file.path) ?? true))
    .map((file) => file.path)
    .sort((a, b) => Number(isTestPath(a)) - Number(isTestPath(b)));

  const window: { path: string; line: number; text: string }[] = [];
  let [total, fileCount] = [0, 0];
  for (const batch of batchesOf(paths, FILES_IN_BATCH)) {
    const sources = await graph.sources(batch);
    const search = (path: string): void => {
      context.call.session.signal?.throwIfAborted();
      const before = total;
      for (const { line, text, column } of matchingLines(sources.get(path) ?? '', finder)) {
        if (total++ >= skip && window.length < take) window.push({ path, line, text: around(text, column) });
      }
      if (total > before) fileCount++;
    };
    if (input.regex) await inTime(batch, startedAt, search);
    else batch.forEach(search);
  }

  const nodes = await symbolsIn(graph, distinct(window.map((match) => match.path)));
  // A field on one line encloses nothing: the class or method around it says more.
  const symbols = groupBy(
    nodes.filter(({ type, start, end }) => type !== 'Property' || end > start),
    (node) => node.path,
  );
  const shown = window.map((match) => ({
    ...match,
    symbol: innermostAt(symbols.get(match.path) ?? [], match.line)?.id,
  }));
  const blindSpots = blindSpotsOf(files.filter((file) => !hasContent(file) && !isBinary(file)));
  return { total, fileCount, lineCount, shown, blindSpots };
}

/** Text in a wide encoding is skipped for the same reason, so the name has to tell them apart. */
function isBinary({ path, language, reason = '' }: FileRecord): boolean {
  return reason.startsWith('binary') && language === 'text' && !path.endsWith('.txt');
}

async function inTime(paths: string[], startedAt: number, search: (path: string) => void): Promise<void> {
  const tooCostly = (cause: string): CodeatlasError =>
    new CodeatlasError('limit_exceeded', `The regular expression ${cause}. Simplify it, or narrow it with path.`);
  const { file, call } = MAX_REGEX_SECONDS;
  const slow = await firstTooSlow(paths, file * 1000, (path) => {
    if (Date.now() > startedAt + call * 1000) throw tooCostly(`did not finish in ${call} s`);
    search(path);
  });
  if (slow !== undefined) throw tooCostly(`took more than ${file} s in ${slow}`);
}

function textFinder({ pattern, ignore_case }: Input): Finder {
  if (!ignore_case) return (text) => (from) => text.indexOf(pattern, from);
  const expression = new RegExp(pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'giu');
  return (text) => (from) => {
    expression.lastIndex = from;
    return expression.exec(text)?.index ?? -1;
  };
}

async function regexFinder({ pattern, ignore_case }: Input): Promise<Finder> {
  const { RE2JS } = await import('re2js');
  let expression: InstanceType<typeof RE2JS>;
  try {
    expression = RE2JS.compile(pattern, RE2JS.MULTILINE | (ignore_case ? RE2JS.CASE_INSENSITIVE : 0));
  } catch (error) {
    throw new CodeatlasError(
      'invalid_input',
      `The pattern is not valid RE2: ${messageOf(error).replaceAll('\n', ' ')}`,
      { cause: error },
    );
  }
  if (expression.programSize() > MAX_REGEX_PROGRAM) {
    throw new CodeatlasError('limit_exceeded', 'The regular expression is too large. Use smaller repeat counts.');
  }
  return (text) => {
    // Telling whether there is a match is far quicker than telling where.
    if (!expression.test(text)) return () => -1;
    const matcher = expression.matcher(text);
    return (from) => (matcher.find(from) ? matcher.start() : -1);
  };
}

function* matchingLines(source: string, finder: Finder): Generator<{ line: number; text: string; column: number }> {
  const find = finder(source);
  let [line, start] = [1, 0];
  while (start < source.length) {
    const match = find(start);
    if (match < 0) return;
    let end = source.indexOf('\n', start);
    for (; end >= 0 && end < match; end = source.indexOf('\n', start)) [line, start] = [line + 1, end + 1];
    if (start === source.length) return;
    if (end < 0) end = source.length;
    yield { line, text: source.slice(start, end), column: match - start };
    [line, start] = [line + 1, end + 1];
  }
}

function around(text: string, column: number): string {
  if (text.trim().length <= MAX_SHOWN) return text.trim();
  const start = Math.max(0, column - SHOWN_BEFORE_MATCH);
  const part = text
    .slice(start, start + MAX_SHOWN)
    .replace(/\p{Cs}/gu, '')
    .trim();
  return `${start > 0 ? '…' : ''}${part}${start + MAX_SHOWN < text.length ? '…' : ''}`;
}
