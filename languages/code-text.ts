import { textTokens } from './marks/text-comments.ts';
import { python } from './python/language.ts';
import { traitsOf } from './registry.ts';
import { blocksOf, isComponentFile, keepOnly } from './typescript/components/blocks.ts';
import { typescript } from './typescript/language.ts';

/** Two views of a file. Each is as long as the file, and has its line ends. */
export interface CodeText {
  /** With spaces for comments and docstrings. */
  code: string;
  /** The same, with `FILLER` for the inside of strings, so that each bracket, comma and space is the code's own. */
  bare: string;
}

export const FILLER = '·';

type Span = { start: number; end: number; isComment: boolean };

const PYTHON_TOKEN = /#.*|("""|''')(?:[^\\]|\\[^])*?(?:\1|$)|(["'])(?:(?!\2)[^\\\n]|\\[^])*\2?|[([{}\])]/g;
const SCRIPT_TOKEN = new RegExp(
  [
    // JSX text may hold an address.
    /(?<comment>(?<!https?:)\/\/.*|\/\*[^]*?(?:\*\/|$))/,
    /(?<quote>["'])(?:(?!\k<quote>)[^\\\n]|\\[^])*\k<quote>/,
    /(?=\/)(?<=(?:^|[\n(,=:[!&|?{;]|=>|\breturn) *)\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//,
    /[`{}]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const TEMPLATE_TEXT = /(?:[^`\\$]+|\\[^]|\$(?!\{))*/y;

/** It reads tokens alone, so it also works on broken code. Where comments cannot be told, there are none. */
export function codeTextOf(text: string, path: string): CodeText {
  const spans = spansOf(text, path);
  let [code, bare, at] = ['', '', 0];
  for (const { start, end, isComment } of spans) {
    // What a script leaves open runs over the markup's comments.
    if (start < at) continue;
    const [plain, inside] = [text.slice(at, start), text.slice(start, end)];
    const blank = inside.replace(/[^\n]+/g, (run) => (isComment ? ' ' : FILLER).repeat(run.length));
    code += plain + (isComment ? blank : inside);
    bare += plain + blank;
    at = end;
  }
  return { code: code + text.slice(at), bare: bare + text.slice(at) };
}

function spansOf(text: string, path: string): Span[] {
  const language = traitsOf(path);
  if (language === python) return pythonSpans(text);
  if (isComponentFile(path)) {
    const { scripts, comments } = blocksOf(text);
    const inMarkup = comments.map((span) => ({ ...span, isComment: true }));
    return [...scriptSpans(keepOnly(text, scripts)), ...inMarkup].sort((a, b) => a.start - b.start);
  }
  if (language === typescript) return scriptSpans(text);
  // In data, the strings are what there is to read.
  return textTokens(text, path.slice(path.lastIndexOf('/') + 1)).filter(({ isComment }) => isComment || language);
}

function pythonSpans(text: string): Span[] {
  const spans: Span[] = [];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(PYTHON_TOKEN)) {
    const end = index + token.length;
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth = Math.max(0, depth - 1);
    else if (token[0] === '#') spans.push({ start: index, end, isComment: true });
    else {
      const lineStart = text.lastIndexOf('\n', index) + 1;
      const isDocstring =
        depth === 0 &&
        text[lineStart - 2] !== '\\' &&
        /^\s*[ru]?$/i.test(text.slice(lineStart, index)) &&
        /^[ \t]*(?:[#\n]|$)/.test(text.slice(end, end + 200));
      spans.push({ start: isDocstring ? lineStart : index, end, isComment: isDocstring });
    }
  }
  return spans;
}

function scriptSpans(text: string): Span[] {
  const spans: Span[] = [];
  // For each open brace, whether it opened a template's substitution.
  const braces: boolean[] = [];
  SCRIPT_TOKEN.lastIndex = 0;
  for (let match; (match = SCRIPT_TOKEN.exec(text));) {
    const { 0: token, index: start, groups } = match;
    if (token === '{') braces.push(false);
    else if (token === '`' || (token === '}' && braces.pop())) {
      TEMPLATE_TEXT.lastIndex = start + 1;
      const last = start + 1 + TEMPLATE_TEXT.exec(text)![0].length;
      if (text[last] === '$') braces.push(true);
      SCRIPT_TOKEN.lastIndex = Math.min(text.length, last + (text[last] === '$' ? 2 : 1));
      spans.push({ start, end: SCRIPT_TOKEN.lastIndex, isComment: false });
    } else if (token !== '}') spans.push({ start, end: start + token.length, isComment: !!groups!.comment });
  }
  return spans;
}
