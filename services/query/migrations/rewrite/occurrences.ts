import { codeTextOf, FILLER } from '../../../../languages/code-text.ts';
import { languageOf } from '../../../../languages/registry.ts';

/**
 * How a name is written. That says what a rename must look like there, and never what the name means.
 *
 * - `member`: after a dot or `::`
 * - `import`: it binds the name in its file; `passed` also gives it to others, as `export { a } from` and `pub use` do
 * - `aliased` and `alias`: before and after the `as` of an import or export list
 * - `export`: in `export { a }`
 * - `key`: `a:` in braces, or `a=` in a call or tag; `shorthand`: `{ a }`
 * - `closing`: in a closing JSX tag
 * - `module`: in the name of a module that is imported from
 */
export type Role =
  'member' | 'import' | 'passed' | 'aliased' | 'alias' | 'export' | 'key' | 'shorthand' | 'closing' | 'module' | 'bare';

export interface Occurrence {
  offset: number;
  line: number;
  column: number;
  role: Role;
  /** What a string's braces hold counts as code, since most languages can interpolate it. */
  place: 'code' | 'string' | 'comment';
  /** The whole string, when that is the name alone or a dotted path to it. */
  quoted?: string;
  /** In an opening or closing JSX tag: what precedes it there, such as `ui.`. */
  tag?: string;
  /** It may start a method of an object literal. */
  startsMethod: boolean;
}

const LOOKED_AT = 300;
/** The part of an import or export statement that lists names is the group `list`. */
const LISTS: Record<string, RegExp> = {
  npm: /\b(?:import|(?<exported>export))\s*(?:type\b\s*)?(?:[\w$]+\s*,\s*)?(?<list>\{[^{}]*\})(?<from>\s*from\b)?/dg,
  python: /(?<![\w.])from[ \t.][\w. \t]*?\bimport\b[ \t]*(?<list>\([^()]*\)|(?:[^\n;\\]|\\\n)*)/dg,
  rust: /(?<exported>\bpub(?:\([^()]*\))?\s+)?\buse\s(?<list>[^;]*)(?<from>;)/dg,
  java: /\bimport\s(?<list>[^;]*);/dg,
};

/** Every whole word that is `name`, in order. */
export function occurrencesIn(text: string, path: string, name: string): Occurrence[] {
  const word = new RegExp(`(?<![\\p{ID_Continue}$])${name.replaceAll('$', '\\$')}(?![\\p{ID_Continue}$])`, 'gu');
  const offsets = Array.from(text.matchAll(word), ({ index }) => index);
  if (offsets.length === 0) return [];
  const { bare } = codeTextOf(text, path);
  const ecosystem = languageOf(path)?.ecosystem ?? '';
  const lists = LISTS[ecosystem] ? [...bare.matchAll(LISTS[ecosystem])] : [];
  let [line, lineStart] = [1, 0];
  return offsets.map((offset) => {
    for (let end; (end = text.indexOf('\n', lineStart)) >= 0 && end < offset; lineStart = end + 1) line++;
    const end = offset + name.length;
    const isCode = bare.startsWith(name, offset);
    const shown = isCode ? bare : text;
    const [before, after] = [shown.slice(Math.max(0, offset - LOOKED_AT), offset), shown.slice(end, end + LOOKED_AT)];
    const isInString = !isCode && bare[offset] === FILLER;
    const isInterpolated = isInString && ecosystem !== 'npm' && isInBraces(text, bare, offset);
    const list = lists.find(({ indices }) => indices!.groups!.list![0] <= offset && offset < indices!.groups!.list![1]);
    const [, slash, tag] = (ecosystem === 'npm' && /<(\/?)((?:[\w$]+\.)*)$/.exec(before)) || [];
    const isModule = isCode
      ? ecosystem === 'python' && /(?:^|\n)\s*from +[\w.]*$/.test(before)
      : /\b(?:from|import|require)\s*\(?["'][^"'\n]*$/.test(before);
    const quote = isInString && !isModule ? /(["'`])((?:[\w./@-]+[.:])?)$/.exec(before) : null;
    return {
      offset,
      line,
      column: offset - lineStart,
      role: isModule
        ? 'module'
        : slash
          ? 'closing'
          : list && isCode
            ? roleInList(list.groups!, before, after)
            : roleOf(before, after, isCode ? ecosystem : '', () => bracketAround(bare, offset)),
      place: isCode || isInterpolated ? 'code' : isInString ? 'string' : 'comment',
      quoted: quote && after[0] === quote[1] ? quote[2] + name : undefined,
      tag,
      startsMethod:
        isCode && ecosystem === 'npm' && /[{,]\s*(?:async\s+)?$/.test(before) && /^\s*\([^()]*\)\s*[{:]/.test(after),
    };
  });
}

function roleInList({ exported, from }: Record<string, string | undefined>, before: string, after: string): Role {
  if (/\bas\s+$/.test(before)) return 'alias';
  if (/^\s*(?:\.|::)/.test(after)) return 'member';
  if (/^\s+as\b/.test(after)) return exported && !from ? 'bare' : 'aliased';
  return !exported ? 'import' : from ? 'passed' : 'export';
}

function roleOf(before: string, after: string, ecosystem: string, bracket: () => string | undefined): Role {
  const ahead = before.trimEnd();
  if (/(?:(?<!\.)\.|::)$/.test(ecosystem ? ahead : before)) return 'member';
  if (!ecosystem) return 'bare';
  const last = ahead.at(-1) ?? '';
  if ('{,'.includes(last) && /^\s*\??:(?![:=])/.test(after) && bracket() === '{') return 'key';
  const isAssigned = /^\s*=(?![=>])/.test(after);
  if (ecosystem === 'python') return isAssigned && '(,'.includes(last) && bracket() === '(' ? 'key' : 'bare';
  if (ecosystem === 'npm' && isAssigned && /<[A-Za-z][^<;]*\s$/.test(before) && after[0] === '=') return 'key';
  const isListed = '{,'.includes(last) && (isAssigned || /^\s*[,}]/.test(after));
  if (!isListed || (ecosystem !== 'npm' && ecosystem !== 'rust') || bracket() !== '{') return 'bare';
  // These braces hold an expression: of a JSX attribute, or a JSX child.
  return /(?:<[A-Za-z][^<;]*\s[\w:-]+=|[^=]>\s*)\{$/.test(ahead) && ecosystem === 'npm' ? 'bare' : 'shorthand';
}

/** The innermost bracket that is open there. That of a template's substitution counts as none. */
function bracketAround(bare: string, offset: number): string | undefined {
  for (let at = offset - 1, depth = 0; at >= 0; at--) {
    if (')]}'.includes(bare[at]!)) depth++;
    else if ('([{'.includes(bare[at]!) && depth-- === 0) return bare[at];
  }
  return undefined;
}

/** Whether a brace is open at this place in a string. */
function isInBraces(text: string, bare: string, offset: number): boolean {
  for (let at = offset - 1; bare[at] === FILLER && text[at] !== '}'; at--) if (text[at] === '{') return true;
  return false;
}
