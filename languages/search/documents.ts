import type { OutlineSymbol } from '../../contracts/parsing.ts';
import { entry, type Field, type SearchDocuments, token } from '../../contracts/search.ts';
import { Vocabulary } from './vocabulary.ts';

const LARGEST_VOCABULARY = 500_000;

/** The search terms of a file and of each of its symbols. A line belongs to the innermost symbol around it, and a doc comment to the symbol below it. */
export function searchDocuments(text: string, symbols: readonly OutlineSymbol[]): SearchDocuments {
  if (vocabulary.size > LARGEST_VOCABULARY) vocabulary = new Vocabulary();
  // One line for each node, and the file's own is empty.
  const names = vocabulary.scan(symbols.map(({ name }) => `\n${name.replaceAll('\n', ' ')}`).join(''));
  const nameTerms = names.terms.slice();
  const { terms, lineStarts, wordCount } = vocabulary.scan(text);
  for (const counter of [inName, inNode, inNames, inFile]) counter.reserve(vocabulary.terms.length);

  const lines = linesOfNodes(symbols, text, lineStarts.length - 1);
  const entries = new Uint32Array(terms.length + nameTerms.length + lines.length);
  let written = 0;
  for (let node = 0; node < lines.length; node++) {
    inName.addAll(nameTerms, names.lineStarts[node]!, names.lineStarts[node + 1]!);
    for (const line of lines[node]!) inNode.addAll(terms, lineStarts[line]!, lineStarts[line + 1]!);
    written = writeEntries(entries, written) + 1;
  }
  const tokens = [...takeTokens('text', inFile), ...takeTokens('symbolName', inNames)];
  return { tokens: tokens.join(' '), length: wordCount, entries: entries.slice(0, written) };
}

/** Counts terms by number. Reading and clearing cost only as much as was counted. */
class Counter {
  counts = new Int32Array(0);
  /** The terms that have a count, up to `size`. */
  terms = new Int32Array(0);
  size = 0;

  reserve(termCount: number): void {
    if (this.counts.length >= termCount) return;
    this.counts = new Int32Array(termCount * 2);
    this.terms = new Int32Array(termCount * 2);
  }

  add(term: number, count: number): void {
    if (this.counts[term] === 0) this.terms[this.size++] = term;
    this.counts[term]! += count;
  }

  addAll(terms: Int32Array, start: number, end: number): void {
    for (let index = start; index < end; index++) this.add(terms[index]!, 1);
  }

  clear(): void {
    while (this.size > 0) this.counts[this.terms[--this.size]!] = 0;
  }
}

let vocabulary = new Vocabulary();
// These are empty between calls.
const inName = new Counter();
const inNode = new Counter();
const inNames = new Counter();
const inFile = new Counter();

/** Moves what is counted for one node into its entries, and into the counts of the file. */
function writeEntries(entries: Uint32Array, start: number): number {
  const { keys } = vocabulary;
  let written = start;
  for (let index = 0; index < inName.size; index++) {
    const term = inName.terms[index]!;
    entries[written++] = entry(keys[term]!, true, inNode.counts[term]!);
    inNames.add(term, 1);
  }
  for (let index = 0; index < inNode.size; index++) {
    const term = inNode.terms[index]!;
    if (inName.counts[term] === 0) entries[written++] = entry(keys[term]!, false, inNode.counts[term]!);
    inFile.add(term, inNode.counts[term]!);
  }
  inName.clear();
  inNode.clear();
  return written;
}

function takeTokens(field: Field, counter: Counter): string[] {
  const tokens: string[] = [];
  for (let index = 0; index < counter.size; index++) {
    const term = counter.terms[index]!;
    tokens.push(token(field, vocabulary.terms[term]!, counter.counts[term]!));
  }
  counter.clear();
  return tokens;
}

/** The own lines, counted from 0, of the file and then of each symbol. */
function linesOfNodes(symbols: readonly OutlineSymbol[], text: string, lineCount: number): number[][] {
  const owners = new Uint32Array(lineCount);
  let rows: string[] | undefined;
  const hasHashComments = symbols.length > 0 && text.includes('# ');
  const span = (index: number): number => symbols[index]!.end - symbols[index]!.start;
  // Of symbols on the same lines, the first is the outer one or the main one, so it is filled in last.
  for (const index of [...symbols.keys()].sort((a, b) => span(b) - span(a) || b - a)) {
    const { start, end, doc } = symbols[index]!;
    const first =
      doc || hasHashComments ? commentStart((rows ??= text.split('\n')), start - 1, Boolean(doc)) : start - 1;
    owners.fill(index + 1, first, end);
  }
  const lines: number[][] = [[], ...symbols.map(() => [])];
  for (let line = 0; line < lineCount; line++) lines[owners[line]!]!.push(line);
  return lines;
}

/** Where the comment that ends just above a line starts. One of `#` lines counts though it is nobody's doc. */
function commentStart(rows: readonly string[], line: number, hasDoc: boolean): number {
  let start = line;
  while (start > 0 && /^\s*#(?:\s|$)/.test(rows[start - 1]!)) start--;
  if (start < line || !hasDoc) return start;
  while (start > 0 && /^\s*(?:\*|\/[*/])/.test(rows[start - 1]!)) if (/^\s*\/\*/.test(rows[--start]!)) break;
  return start;
}
