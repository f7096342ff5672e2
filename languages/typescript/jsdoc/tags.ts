import { withoutStars } from '../read/comments.ts';

export interface Tag {
  /** Synonyms have one name: `@return` is `returns`, and `@arg` is `param`. */
  name: string;
  /** What stands between the braces. */
  type: string | undefined;
  /** What follows the type, up to the next tag. */
  rest: string;
  line: number;
}

const SYNONYMS: Readonly<Record<string, string>> = {
  return: 'returns',
  arg: 'param',
  argument: 'param',
  prop: 'property',
  augments: 'extends',
};
const TAG =
  /(?<=^|\s)@(param|arg|argument|returns?|type|typedef|callback|prop|property|template|this|extends|augments|implements|import)\b[ \t]*/g;

/** The tags that say something about types, in a JSDoc comment that starts on `firstLine`. */
export function parseTags(comment: string, firstLine: number): Tag[] {
  const text = withoutStars(comment);
  const matches = [...text.matchAll(TAG)];
  let line = firstLine;
  let lineEnd = text.indexOf('\n');
  return matches.map((match, position) => {
    for (; lineEnd >= 0 && lineEnd < match.index; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    const name = SYNONYMS[match[1]!] ?? match[1]!;
    const body = text.slice(match.index + match[0].length, matches[position + 1]?.index);
    const typeEnd = name === 'import' ? 0 : closingBrace(body);
    return {
      name,
      type: typeEnd ? body.slice(1, typeEnd).trim() : undefined,
      rest: body.slice(typeEnd && typeEnd + 1),
      line,
    };
  });
}

/** The name that a `@param`, `@property` or `@typedef` gives: `options.limit` for `[options.limit=10] How many`. */
export function subjectOf({ rest }: Tag): string {
  return /^\s*\[?\s*([\p{ID_Continue}$.]+)/u.exec(rest)?.[1] ?? '';
}

function closingBrace(text: string): number {
  if (text[0] !== '{') return 0;
  for (let offset = 0, depth = 0; offset < text.length; offset++) {
    if (text[offset] === '{') depth++;
    else if (text[offset] === '}' && --depth === 0) return offset;
  }
  return 0;
}
