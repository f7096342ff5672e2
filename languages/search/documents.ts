import type { OutlineSymbol } from '../../contracts/parsing.ts';
import { entry, type SearchDocuments, termKey, token } from '../../contracts/search.ts';
import { termsOf } from '../../contracts/search-terms.ts';

const NEWLINE = 10;
const MOST_KNOWN_WORDS = 200_000;
/** Letters, digits and `_`. Anything beyond ASCII joins a run too, and `termsOf` takes that apart. */
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** The search terms of a file and of each of its symbols. A line belongs to the innermost symbol around it. */
export function searchDocuments(text: string, symbols: readonly OutlineSymbol[]): SearchDocuments {
  if (termsByWord.size > MOST_KNOWN_WORDS) {
    termsByWord.clear();
    termsByText.clear();
  }
  const { words, lineStarts } = scan(text);
  const lines = linesOfNodes(symbols, lineStarts.length - 1);
  const inFile: Term[] = [];
  const entries: number[] = [];
  const inNode: Term[] = [];

  for (const [node, ownLines] of lines.entries()) {
    for (const term of node > 0 ? termsOfWord(symbols[node - 1]!.name) : []) {
      if (!term.inName) inNode.push(term);
      term.inName = true;
    }
    for (const line of ownLines) {
      for (let word = lineStarts[line]!; word < lineStarts[line + 1]!; word++) {
        for (const term of words[word]!) if (term.nodeCount++ === 0 && !term.inName) inNode.push(term);
      }
    }
    for (const term of inNode) {
      entries.push(entry(term.key, term.inName, term.nodeCount));
      if (term.fileCount === 0 && term.nameCount === 0) inFile.push(term);
      term.fileCount += term.nodeCount;
      term.nameCount += Number(term.inName);
      term.nodeCount = 0;
      term.inName = false;
    }
    inNode.length = 0;
    entries.push(0);
  }

  const tokens: string[] = [];
  for (const term of inFile) {
    if (term.fileCount > 0) tokens.push(token('text', term.text, term.fileCount));
    if (term.nameCount > 0) tokens.push(token('symbolName', term.text, term.nameCount));
    term.fileCount = term.nameCount = 0;
  }
  return { tokens: tokens.join(' '), length: words.length, entries: new Uint32Array(entries) };
}

/** The counters live on the term, which spares a look-up for each occurrence. They are zero between calls. */
interface Term {
  text: string;
  key: number;
  nodeCount: number;
  inName: boolean;
  fileCount: number;
  nameCount: number;
}

// A repository says the same words over and over, so each is split and stemmed once.
const termsByWord = new Map<string, Term[]>();
const termsByText = new Map<string, Term>();

function termsOfWord(slice: string): Term[] {
  let terms = termsByWord.get(slice);
  if (!terms) {
    // A slice keeps its whole file in memory, and this copy does not.
    const word = ` ${slice}`.slice(1);
    terms = termsOf(word).map((text) => {
      let term = termsByText.get(text);
      if (!term) {
        term = { text, key: termKey(text), nodeCount: 0, inName: false, fileCount: 0, nameCount: 0 };
        termsByText.set(text, term);
      }
      return term;
    });
    termsByWord.set(word, terms);
  }
  return terms;
}

/** `lineStarts` has the index of each line's first word, and then the number of words. */
function scan(text: string): { words: Term[][]; lineStarts: number[] } {
  const words: Term[][] = [];
  const lineStarts = [0];
  let start = 0;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : NEWLINE;
    if (code >= 128 || IN_WORD[code] === 1) continue;
    if (index > start) words.push(termsOfWord(text.slice(start, index)));
    if (code === NEWLINE) lineStarts.push(words.length);
    start = index + 1;
  }
  return { words, lineStarts };
}

/** The own lines, counted from 0, of the file and then of each symbol. */
function linesOfNodes(symbols: readonly OutlineSymbol[], lineCount: number): number[][] {
  const owners = new Uint32Array(lineCount);
  const span = (index: number): number => symbols[index]!.end - symbols[index]!.start;
  // Of symbols on the same lines, the first is the outer one or the main one, so it is filled in last.
  for (const index of [...symbols.keys()].sort((a, b) => span(b) - span(a) || b - a)) {
    owners.fill(index + 1, symbols[index]!.start - 1, symbols[index]!.end);
  }
  const lines = Array.from({ length: symbols.length + 1 }, (): number[] => []);
  for (let line = 0; line < lineCount; line++) lines[owners[line]!]!.push(line);
  return lines;
}
