import { Lines } from '../facts/lines.ts';

/** The offsets of a comment, with its markers. */
export interface CommentSpan {
  start: number;
  end: number;
}

export interface CommentLine {
  line: number;
  /** Without markers and the space around them. */
  text: string;
  /** Whether code shares the line. */
  hasCode: boolean;
}

const BLOCK = /^(?:\/\*[*!]*([^]*?)(?:(?<!\*)\*+\/)?|<!--([^]*?)(?:-->)?)$/;
const LINE_MARKER = /^(?:\/\/[/!]*|#+|--+|;+)/;

/** A block comment is one paragraph, and so is a run of line comments with neither code nor a blank line in it. */
export function commentParagraphs(text: string, comments: readonly CommentSpan[]): CommentLine[][] {
  const lines = new Lines(text);
  const paragraphs: CommentLine[][] = [];
  let lineToContinue = 0;
  for (const { start, end } of comments) {
    const line = lines.at(start);
    const followsCode = hasCodeBeside(text, start - 1, -1);
    const written = text.slice(start, end);
    const block = BLOCK.exec(written);
    if (block) {
      const rows = (block[1]?.replace(/^[ \t]*\*+/gm, '') ?? block[2]!).split('\n');
      const hasCode = (index: number): boolean =>
        (index === 0 && followsCode) || (index === rows.length - 1 && hasCodeBeside(text, end, 1));
      paragraphs.push(rows.map((row, index) => ({ line: line + index, text: row.trim(), hasCode: hasCode(index) })));
    } else {
      if (followsCode || line !== lineToContinue) paragraphs.push([]);
      paragraphs.at(-1)!.push({ line, text: written.replace(LINE_MARKER, '').trim(), hasCode: followsCode });
    }
    lineToContinue = block || followsCode ? 0 : line + 1;
  }
  return paragraphs;
}

function hasCodeBeside(text: string, offset: number, step: 1 | -1): boolean {
  while (text[offset] === ' ' || text[offset] === '\t') offset += step;
  return (text[offset] ?? '\n') !== '\n';
}
