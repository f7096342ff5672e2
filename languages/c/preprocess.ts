import { textTokens } from '../marks/text-comments.ts';

const DIRECTIVE = /^[ \t]*#[ \t]*(\w*)(?:.*\\\n)*.*/gm;
const ARGUMENTS = String.raw`\((?:[^()]|\((?:[^()]|\([^()]*\))*\)){0,300}\)`;
/** By convention a macro is in capitals, or starts with an underscore. */
const NAME = String.raw`\b(?:_*[A-Z][A-Z\d_]{2,}|__[a-z_]+|_[A-Z]\w+_)\b`;
const MACRO = `${NAME}(?:${ARGUMENTS})?`;
const SPECIFIER = '(?:static|extern|inline|virtual|explicit|friend|constexpr|typedef)';
const NO_TYPE = String.raw`(?:${SPECIFIER}|const|volatile|unsigned|signed|struct|union|enum|class|return|else|case|new|throw|do)`;

/** Where a macro stands for an attribute or for nothing. Each blanks what it matches. */
const DECORATIONS = [
  // class API Cache {
  String.raw`(?<=\b(?:class|struct|union) )(?:${MACRO} +){1,4}(?=(?!final\b)\w+\s*(?:final\s*)?[:;{])`,
  // API int open(
  String.raw`(?<=^[ \t]*(?:(?:${SPECIFIER}|template ?<.*>) +)*)(?:${MACRO} +){1,4}(?=(?!const \w+ *[=;])[a-zA-Z_][\w:]*(?:<.*>)?(?:\s+|\s*[*&]+\s*)[a-zA-Z_])`,
  // int CALLBACK open(
  String.raw`(?<=^[ \t]*(?:\w+ +){0,4}(?!${NO_TYPE}\b)\w+[ *&]+)(?<!const )${NAME}(?=\s+[a-zA-Z_][\w:]*\()`,
  // void lock() REQUIRES(mutex);
  String.raw`(?<=\)(?:\s+(?:const|noexcept|override|final))*\s+)(?<!(?:\b(?:if|while|for) ?\(.*|\(void\))\s+)(?:${MACRO}\s*){1,4}(?=[;{]|= ?(?:0|de)|(?:const|override)\b)`,
  // int count GUARDED_BY(mutex);
  String.raw`(?<=^[ \t]*(?:${NO_TYPE} +)*(?!${NO_TYPE}\b)[\w:]+(?:<.*>)?[ *&]+(?:const )?[a-z]\w*(?:\[\w*\])?\s+)${NAME}${ARGUMENTS}(?= *[;=])`,
  // BEGIN_NAMESPACE, on a line of its own.
  String.raw`(?<=^[ \t]*)(?:_*(?:[A-Z\d]+_+)*(?:BEGIN|END)_[A-Z\d_]+|[A-Z\d_]+_(?:BEGIN|END)|Q_OBJECT)(?=[ \t]*$)`,
  // COMMON_FIELDS or DECLARE(name), on a line of its own and with no semicolon. A return type stands above its name.
  String.raw`(?<=(?:(?<![^])|[;{}]|^[ \t]*(?:${MACRO}|template ?<.*>))\s*^[ \t]*)${MACRO}(?=[ \t]*\n\s*(?![a-zA-Z_][\w:]*(?<![A-Z])\()(?:[\w}]|$))`,
  // CONSTEXPR Span(int size)
  String.raw`(?<=^[ \t]*(?:${SPECIFIER} +)*)[A-Z_]*(?:CONSTEXPR|INLINE|EXPLICIT|DEPRECATED|NODISCARD)\w*(?=\s+[\w~])`,
].map((pattern) => new RegExp(`(?=[A-Z_])${pattern}`, 'gm'));

/** A macro for a last template parameter, as in `template <typename T, ENABLE_IF(is_text<T>)>`. */
const CONSTRAINT = new RegExp(String.raw`,\s*${NAME}${ARGUMENTS}(?=>\s)`, 'g');

/** Where only blanks follow a macro's name, the grammars take the next line for its value. A line break stops them. */
const SPACE_AFTER_DIRECTIVE = /^([ \t]*#[ \t]*(?:define[ \t]+\w+(?:\([^()\n]*\))?|\w+))[ \t](?=[ \t]*$)/gm;

type Span = { start: number; end: number };

/**
 * The grammars know no macro, and read conditionals only between whole declarations. This blanks what would derail
 * them, and leaves every offset where it is.
 */
export function preprocess(text: string): string {
  const tokens = textTokens(text, '.cpp');
  const bare = blanked(text, tokens);
  const directives = [...bare.matchAll(DIRECTIVE)];
  const spans = conditionalsIn(bare, directives);
  // To the grammars, a comment ends a macro.
  let next = 0;
  const isInDirective = (offset: number): boolean => {
    while (next < directives.length && spanOf(directives[next]!).end <= offset) next++;
    return (directives[next]?.index ?? Infinity) <= offset;
  };
  for (const token of tokens) {
    if (token.isComment && isInDirective(token.start)) spans.push(token);
  }
  // The patterns look back along their line, and a very long one is data.
  let code = blanked(bare, directives.map(spanOf)).replace(/^.{400,}/gm, (line) => ' '.repeat(line.length));
  for (const pattern of [CONSTRAINT, ...DECORATIONS]) {
    const found = Array.from(code.matchAll(pattern), spanOf);
    code = blanked(code, found);
    for (const span of found) spans.push(span);
  }
  return blanked(text, spans).replace(SPACE_AFTER_DIRECTIVE, (_, directive: string) => `${directive}\n`);
}

/** Every branch is kept, but for `#if 0` and for a later one that repeats the brackets that the first left open. */
function conditionalsIn(bare: string, directives: readonly RegExpExecArray[]): Span[] {
  const spans: Span[] = [];
  const open: { start: number; isDead: boolean; isRepeat: boolean }[] = [];
  for (const directive of directives) {
    const [written, word = ''] = directive;
    if (!/^(?:if|el|endif)/.test(word)) continue;
    const span = spanOf(directive);
    // The text's own comment may start on this line and end on another.
    spans.push({ ...span, end: span.start + written.trimEnd().length });
    const branch = word.startsWith('if') ? undefined : open.pop();
    if (branch && (branch.isDead || (branch.isRepeat && !isBalanced(bare.slice(branch.start, span.start))))) {
      spans.push({ start: branch.start, end: span.start });
    }
    if (word === 'endif') continue;
    const isRepeat = branch !== undefined && (branch.isRepeat || !branch.isDead);
    open.push({ start: span.end, isDead: /^\s*#\s*if\s+0\s*$/.test(written), isRepeat });
  }
  return spans;
}

function isBalanced(code: string): boolean {
  return (code.match(/[({]/g)?.length ?? 0) === (code.match(/[)}]/g)?.length ?? 0);
}

function spanOf({ index, 0: written }: RegExpExecArray): Span {
  return { start: index, end: index + written.length };
}

function blanked(text: string, spans: readonly Span[]): string {
  let [result, at] = ['', 0];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= at) continue;
    const from = Math.max(start, at);
    result += text.slice(at, from) + text.slice(from, end).replace(/[^\n]+/g, (run) => ' '.repeat(run.length));
    at = end;
  }
  return result + text.slice(at);
}
