// The grammar reads a macro's arguments as bare tokens, and spends much of its time on comments and attributes. So it
// is given the text with those blanked out, at the same offsets, and each macro's arguments are parsed when needed.
import type { CommentSpan } from '../../marks/comment-lines.ts';

export interface Masked {
  /** Without comments and attributes, and with nothing inside literals. */
  code: string;
  comments: CommentSpan[];
  /** Where each comment and attribute starts, by its end. */
  asides: Map<number, number>;
  /** Where a comment or a raw string starts that never ends. */
  isOpenAt: number | undefined;
}

const TOKEN =
  /\/\/[^\r\n]*|\/\*|\b[bc]?r(#*)"|(?:\b[bc])?"[^"\\]*(?:\\[^][^"\\]*)*"|(?:\bb)?'(?:[^'\\\n]|\\.[^'\n]{0,8})'|(?<=&)'\w+/gu;
const ATTRIBUTE_OR_REACH = /#!?\[|(?<=\bpub ?)\((?:crate|super|self|in [\w:]+)\)/g;
const MACRO = /\b(\w+)!\s*(?:\w+\s*)?[([{]/g;
/** Valid words that the grammar stumbles over. */
const MISREAD =
  /raw\b(?<=&raw)(?! (?:const|mut)\b)|crate(?= = )|safe(?= (?:fn|static) )(?<=\bsafe)|unsafe(?= extern (?:" *" )?\{)/g;
const MOST_OPEN_BRACKETS = 20;
const BRACKET = /[()[\]{}]/g;
const COMMENT_MARK = /\/\*|\*\//g;

/** Their arguments are plain expressions, so they are read in place as calls. */
const CALL_LIKE =
  /^(?:(?:debug_)?assert(?:_eq|_ne)?|format(?:_args)?|e?print(?:ln)?|write(?:ln)?|panic|unreachable|todo|unimplemented)$/;

export function mask(text: string): Masked {
  const masked: Masked = { code: '', comments: [], asides: new Map(), isOpenAt: undefined };
  const plain = rewrite(text, TOKEN, ({ 0: token, 1: hashes, index }) => {
    let end = index + token.length;
    if (token === '/*') end = commentEnd(text, end);
    else if (hashes !== undefined) end = endOf(text, `"${hashes}`, end);
    if (end < 0) {
      masked.isOpenAt = index;
      end = text.length;
    }
    if (token[0] === '/') {
      masked.comments.push({ start: index, end });
      masked.asides.set(end, index);
      return blank(text, index, end);
    }
    if (token.endsWith('"')) return `"${blank(text, index + 1, end - 1)}"`;
    return token.endsWith("'") ? '0'.repeat(token.length) : blank(text, index, end);
  });
  const closerAt = closersIn(plain);
  masked.code = rewrite(plain, ATTRIBUTE_OR_REACH, ({ 0: token, index }) => {
    if (token[0] === '(') return ' '.repeat(token.length);
    const end = (closerAt(index + token.length - 1) ?? index) + 1;
    masked.asides.set(end, index);
    return blank(plain, index, end);
  });
  return masked;
}

/** With the arguments of macros blanked out. Those of the commonest become calls and arrays. */
export function withoutMacros(code: string): string {
  const closerAt = closersIn(code);
  return rewrite(
    code.replace(MISREAD, (word) => (word.endsWith('safe') ? ' ' : '_').repeat(word.length)),
    MACRO,
    ({ 0: head, 1: name, index }) => {
      const opener = index + head.length - 1;
      if (head === 'vec![' && code[index - 1] !== ':') return '    [';
      if (head.endsWith('!(') && CALL_LIKE.test(name!)) return `${name} (`;
      const closer = closerAt(opener);
      // The grammar takes a name such as `str` or `try` for a keyword.
      const plain = name === 'macro_rules' ? head : 'm'.repeat(name!.length) + head.slice(name!.length);
      return closer === undefined ? plain : plain + blank(code, opener + 1, closer);
    },
  );
}

/** The offset of the bracket that closes the one at `opener`. */
export function closerOf(code: string, opener: number): number | undefined {
  BRACKET.lastIndex = opener;
  for (let depth = 0; BRACKET.test(code);) {
    const at = BRACKET.lastIndex - 1;
    depth += '([{'.includes(code[at]!) ? 1 : -1;
    if (!depth) return at;
  }
  return undefined;
}

/** Changes what `pattern` matches outside any brackets. A change must keep the length. */
export function replaceOutermost(code: string, pattern: RegExp, change: (found: string) => string): string {
  return rewrite(code, new RegExp(`(${pattern.source})|[([{]`, 'g'), ({ 0: token, 1: found, index }) =>
    found === undefined ? code.slice(index, (closerOf(code, index) ?? index) + 1) : change(token),
  );
}

/** Each replacement takes the place of as many characters as it has, which may be more than what matched. */
function rewrite(text: string, pattern: RegExp, replace: (match: RegExpExecArray) => string): string {
  const pieces: string[] = [];
  let done = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const replacement = replace(match);
    pieces.push(text.slice(done, match.index), replacement);
    pattern.lastIndex = done = match.index + replacement.length;
  }
  return pieces.join('') + text.slice(done);
}

/** Line breaks stay, so that a syntax error keeps its line. */
function blank(text: string, start: number, end: number): string {
  const part = text.slice(start, end);
  let blanks = '';
  let at = 0;
  for (let stop = part.indexOf('\n'); stop >= 0; stop = part.indexOf('\n', at)) {
    blanks += `${' '.repeat(stop - at)}\n`;
    at = stop + 1;
  }
  return blanks + ' '.repeat(part.length - at);
}

/** Like `closerOf`, but it gives up on a text with many open brackets, where each search would run to its end. */
function closersIn(code: string): (opener: number) => number | undefined {
  let failures = 0;
  return (opener) => {
    const closer = failures < MOST_OPEN_BRACKETS ? closerOf(code, opener) : undefined;
    if (closer === undefined) failures++;
    return closer;
  };
}

function endOf(text: string, mark: string, from: number): number {
  const at = text.indexOf(mark, from);
  return at < 0 ? at : at + mark.length;
}

/** Block comments nest. */
function commentEnd(text: string, from: number): number {
  COMMENT_MARK.lastIndex = from;
  for (let depth = 1; depth;) {
    const mark = COMMENT_MARK.exec(text);
    if (!mark) return -1;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return COMMENT_MARK.lastIndex;
}
