import type { Extraction } from '../../contracts/parsing.ts';
import { tidyDoc } from '../facts/outline.ts';
import type { Extractor } from '../language.ts';
import { addAnchors, mayHaveAnchors } from '../marks/anchors.ts';
import { type CommentLine, commentParagraphs } from '../marks/comment-lines.ts';
import { deprecatedTag, markDeprecated } from '../marks/deprecations.ts';
import { type FileOutline, outlineWithTreeSitter } from '../tree-sitter/outline.ts';
import type { OutlineTable } from '../tree-sitter/outline-table.ts';
import type { OutlineFacts } from './language.ts';

/** Lines that speak to a tool, and rows of dashes. */
const NO_PROSE =
  /^(?:!\s*\/|-\*-|frozen_string_literal:|(?:en)?coding:|typed:|rubocop:|shellcheck |NOLINT|:nodoc:|[-=*#/_~]{3,}$)/;
const LEGAL = /copyright|licen[sc]e|©|\(c\)|spdx/i;
/** A file's own comment stands above its code, but may follow an opening tag or a licence. */
const BEFORE_CODE = /^\s*(?:<\?php\b.*|#pragma once)?$/;

export function outlineExtractor(table: OutlineTable): Extractor {
  return async (text) => extractionOf(await outlineWithTreeSitter(table, text), text);
}

export function extractionOf(outline: FileOutline, text: string, contacts?: OutlineFacts['contacts']): Extraction {
  const { symbols, comments, namespace, imports, calls, unreadLine } = outline;
  const facts: OutlineFacts = {
    namespace,
    names: namespace ? symbols.filter(({ parent }) => !parent).map(({ name }) => name) : [],
    imports,
    calls: calls.map(({ owner, name, line }) => [owner?.qualifiedName ?? '', name, line]),
    contacts,
  };
  const extraction: Extraction = {
    symbols,
    facts: Buffer.from(JSON.stringify(facts)),
    problem: unreadLine ? `the grammar could not read the lines from ${unreadLine}` : outline.tooDeep,
  };
  addDocs(extraction, outline, text);
  if (mayHaveAnchors(text)) addAnchors(extraction, text, comments);
  return extraction;
}

/** A doc is the comment that ends on the line above a definition. */
function addDocs(extraction: Extraction, { heads, comments }: FileOutline, text: string): void {
  const paragraphs = commentParagraphs(text, comments).filter((lines) => !lines.some(({ hasCode }) => hasCode));
  const byNextLine = new Map(paragraphs.map((lines) => [lines.at(-1)!.line + 1, lines]));
  for (const { symbol, line } of heads) {
    const doc = proseOf(byNextLine.get(line));
    byNextLine.delete(line);
    if (!doc || symbol.doc) continue;
    symbol.doc = tidyDoc(doc);
    markDeprecated(symbol, deprecatedTag(doc));
  }
  const commented = new Set(paragraphs.flat().map(({ line }) => line));
  const firstCode = text.split('\n', 200).findIndex((row, at) => !commented.has(at + 1) && !BEFORE_CODE.test(row)) + 1;
  // One line right above the code speaks of that code.
  const own = [...byNextLine]
    .filter(([next, lines]) => next < firstCode + Number(lines.length > 1))
    .map(([, lines]) => proseOf(lines));
  const doc = own.find((prose) => prose && !LEGAL.test(prose));
  if (doc) extraction.doc = tidyDoc(doc);
}

function proseOf(lines: readonly CommentLine[] = []): string {
  return lines
    .map(({ text }) => text.replace(/^[@\\](?:brief|file)\b\s*/, ''))
    .filter((text) => !NO_PROSE.test(text))
    .join('\n')
    .trim();
}
