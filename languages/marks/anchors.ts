import { type Anchor, ANCHOR_KINDS } from '../../contracts/marks.ts';
import type { Extraction, OutlineSymbol } from '../../contracts/parsing.ts';
import { tidyDoc } from '../facts/outline.ts';
import { type CommentLine, type CommentSpan, commentParagraphs } from './comment-lines.ts';

const PREFIX = '@memory:';
/** It starts its line, so a sentence that only mentions an anchor declares nothing. */
const ANCHOR = new RegExp(`^(?:=+ *)?${PREFIX}(${ANCHOR_KINDS.join('|')}):(.*)`);
const ANCHOR_LINES = new RegExp(`^[ \\t]*${ANCHOR.source.slice(1)}\\n?`, 'gm');
/** Tags, tools' directives and rows of dashes are no notes. */
const NOT_PLAIN = /^(?:@|(?:eslint|oxlint|prettier|biome)-|noqa\b|(?:type|pylint|pyright|fmt|go):|[-=*#/_~]{3,}$)/;

interface Found {
  anchor: Anchor;
  comment: CommentLine;
}

/** Reading comments is worth it only for a text that passes this. */
export function mayHaveAnchors(text: string): boolean {
  return text.includes(PREFIX);
}

/** Marks the symbols and the file of `extraction` with the anchors in `comments`, which come in order. */
export function addAnchors(extraction: Extraction, text: string, comments: readonly CommentSpan[]): void {
  const paragraphs = commentParagraphs(text, comments);
  const ownerOf = ownerFinder(extraction.symbols, text, paragraphs.flat());
  for (const { anchor, comment } of paragraphs.flatMap(anchorsIn)) {
    const owner = (anchor.kind !== 'module' && ownerOf(comment)) || extraction;
    ((owner.marks ??= {}).anchors ??= []).push(anchor);
  }
  for (const documented of [extraction, ...extraction.symbols]) {
    if (documented.marks?.anchors || documented === extraction) {
      documented.doc &&= documented.doc.replace(ANCHOR_LINES, '').trim() || undefined;
    }
  }
}

function anchorsIn(paragraph: readonly CommentLine[]): Found[] {
  const found: Found[] = [];
  let isExample = false;
  for (const [index, comment] of paragraph.entries()) {
    if (/^(?:```|~~~)[^`~]*$/.test(comment.text)) isExample = !isExample;
    const [, kind, rest] = (!isExample && ANCHOR.exec(comment.text)) || [];
    if (rest === undefined) continue;
    const written = comment.text[0] === '=' ? rest.replace(/(?<!=)=+$/, '') : rest;
    const notes = notesAfter(paragraph, index);
    for (const name of kind === 'connects' ? written.split(',') : [written]) {
      const anchor = { kind: kind as Anchor['kind'], text: tidyDoc(name), line: comment.line, ...(notes && { notes }) };
      if (anchor.text) found.push({ anchor, comment });
    }
  }
  return found;
}

function notesAfter(paragraph: readonly CommentLine[], index: number): string {
  const notes: string[] = [];
  for (let next = index + 1; next < paragraph.length; next++) {
    const { text } = paragraph[next]!;
    if (NOT_PLAIN.test(text) || ANCHOR.test(text)) break;
    notes.push(text);
  }
  return tidyDoc(notes.join('\n'));
}

/**
 * An anchor goes to the next definition. One that stands inside a definition never leaves it: it goes to the
 * definition right below it, or else to the one around it.
 */
function ownerFinder(
  symbols: readonly OutlineSymbol[],
  text: string,
  comments: readonly CommentLine[],
): (comment: CommentLine) => OutlineSymbol | undefined {
  const ordered = symbols.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const lines = text.split('\n');
  const withoutCode = new Set(comments.filter(({ hasCode }) => !hasCode).map(({ line }) => line));
  const codeLines = [...lines.keys()].map((index) => index + 1);
  for (let line = lines.length - 1; line > 0; line--) {
    if (withoutCode.has(line) || !lines[line - 1]!.trim()) codeLines[line - 1] = codeLines[line]!;
  }
  return ({ line }) => {
    const next = ordered.find(({ start }) => start >= line);
    if (next?.start === codeLines[line - 1]) return next;
    return ordered.findLast(({ start, end }) => start <= line && line <= end) ?? next;
  };
}
