import type { Comment } from 'oxc-parser';
import { tidyDoc } from '../../facts/outline.ts';

/** Enough source for the longest doc that is kept, with its markers. */
const LONGEST_COMMENT = 1500;
const DIRECTIVE =
  /^[\s/*]*(?:eslint|oxlint|tslint|biome-|prettier-|istanbul |[cv]8 |global |@ts-|@flow|@jsx|[#@]__|#(?:end)?region|<reference)/;
const LICENCE = /copyright|@license|@preserve|spdx-license|licensed under|\blicen[cs]e\b.*\b(?:file|found)|\(c\) \d/i;
export const FILE_TAG = /@(?:file(?:overview)?|overview|module|packageDocumentation)\b/;

/** Finds the comment that documents a definition or the file. */
export class Comments {
  /** From the offset of whatever follows a comment to that comment's position in the list. */
  private readonly positions = new Map<number, number>();

  constructor(
    private readonly text: string,
    readonly all: readonly Comment[],
  ) {
    for (let position = 0; position < all.length; position++) {
      this.positions.set(this.skipSpace(all[position]!.end), position);
    }
  }

  /** The JSDoc block before an offset. Line comments, such as a linter's directives, may stand between. */
  blockBefore(offset: number): Comment | undefined {
    let comment = this.before(offset);
    while (comment?.type === 'Line') comment = this.before(comment.start);
    return comment && isJsDoc(comment) ? comment : undefined;
  }

  docBefore(offset: number): string | undefined {
    let comment = this.before(offset);
    while (comment && DIRECTIVE.test(comment.value)) comment = this.before((offset = comment.start));
    if (!comment || !this.startsLine(comment)) return undefined;
    const isHeader = comment.start === this.all[0]!.start;
    if ((isHeader || !isJsDoc(comment)) && this.hasBlankLine(comment.end, offset)) return undefined;
    const doc = this.textEndingWith(comment);
    return isHeader && (LICENCE.test(doc) || FILE_TAG.test(doc)) ? undefined : doc;
  }

  /** The first comment above all code that is no licence, no directive and not the doc of the first definition. */
  fileDoc(codeStart: number, startsWithDefinition: boolean): string | undefined {
    for (const [position, comment] of this.all.entries()) {
      if (comment.start > codeStart) break;
      const next = this.all[position + 1];
      if ((next && this.continues(comment, next)) || DIRECTIVE.test(comment.value)) continue;
      const doc = this.textEndingWith(comment);
      if (FILE_TAG.test(doc)) {
        const prose = doc.replace(/@(?:file(?:overview)?|overview)\b/, '').replace(/^\s*@\w+.*$/gm, '');
        return tidyDoc(prose) || undefined;
      }
      const isAttached = this.skipSpace(comment.end) === codeStart && !this.hasBlankLine(comment.end, codeStart);
      if (doc && !LICENCE.test(doc) && !(isAttached && startsWithDefinition)) return tidyDoc(doc);
    }
    return undefined;
  }

  private before(offset: number): Comment | undefined {
    const position = this.positions.get(offset);
    return position === undefined ? undefined : this.all[position];
  }

  private textEndingWith(last: Comment): string {
    if (last.type === 'Block') return withoutStars(last.value.slice(0, LONGEST_COMMENT)).trim();
    const lines: string[] = [];
    for (let line: Comment | undefined = last; line;) {
      // A row of dashes or slashes only decorates.
      if (!/^\s*[-=/*#_]{3,}\s*$/.test(line.value)) lines.push(line.value.replace(/^\/? ?/, ''));
      const previous = this.before(line.start);
      line = previous && this.continues(previous, line) ? previous : undefined;
    }
    return lines.reverse().join('\n').trim();
  }

  private continues(first: Comment, second: Comment): boolean {
    if (first.type !== 'Line' || second.type !== 'Line' || this.skipSpace(first.end) !== second.start) return false;
    return this.startsLine(first) && !this.hasBlankLine(first.end, second.start) && !DIRECTIVE.test(first.value);
  }

  /** A comment that follows code on its line speaks of that code, unless it is JSDoc. */
  private startsLine(comment: Comment): boolean {
    if (isJsDoc(comment)) return true;
    let offset = comment.start - 1;
    while (this.text[offset] === ' ' || this.text[offset] === '\t') offset--;
    return offset < 0 || this.text[offset] === '\n';
  }

  private hasBlankLine(start: number, end: number): boolean {
    const gap = this.text.slice(start, end);
    return gap.indexOf('\n') !== gap.lastIndexOf('\n');
  }

  private skipSpace(offset: number): number {
    while (this.text.charCodeAt(offset) <= 32) offset++;
    return offset;
  }
}

export function isJsDoc(comment: Comment): boolean {
  return comment.type === 'Block' && comment.value[0] === '*';
}

/** Removes the star that starts each line of a block comment, and keeps the line breaks. */
export function withoutStars(block: string): string {
  return block.replace(/^[ \t]*\*+ ?/gm, '');
}
