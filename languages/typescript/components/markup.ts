import { codeTextOf } from '../../code-text.ts';
import { ATTRIBUTES, attributesIn, type Blocks, keepOnly, type Span } from './blocks.ts';

/** The code in a component's markup. */
export interface Markup {
  /** From the first to the last of it. */
  span: Span | undefined;
  /** Each with strings and comments blanked, and with the names that it binds for itself. */
  expressions: { offset: number; code: string; parameters?: Set<string> }[];
  /** The tags that may be components. */
  tags: { offset: number; name: string }[];
  /** The names that the markup binds somewhere, and that may hide the script's. */
  locals: Set<string>;
  /** In a language other than HTML, each word may be a use. */
  isForeign: boolean;
}

const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const PARAMETERS =
  /(\([^()]*\)|[\w$]+)\s*(?::[^=()]{0,100})?=>|\bfunction\b[^(]*(\([^()]*\))|\b(?:const|let|var)\s+([^=;]*)/g;
const VUE_TOKEN = new RegExp(
  String.raw`<!--[^]*?(?:-->|$)|\{\{([^]*?)(?:\}\}|$)|<([A-Za-z][\w.:-]*)(${ATTRIBUTES})>?`,
  'g',
);
const VUE_DIRECTIVE =
  /^v-(?!(?:bind|on|slot|model|if|else|else-if|for|show|text|html|pre|once|memo|cloak)(?![\w-]))([\w-]+)/;
const SVELTE_TOKEN =
  /\{|<([A-Z][\w.]*|[a-z]\w*\.[\w.]+)|\s(?:(?:use|transition|in|out|animate):([\w$.]+)|(?:bind|class|style):([\w$]+)(?![\w$=|-])|let:([\w$]+)(?:=\{([^>]*)\})?)/g;
/** What a Svelte block or tag binds, after its expression or in place of one. */
const SVELTE_BINDING =
  /^#each\s[^]*?\sas\s([^(]*)|^#await\s[^]*?\s(?:then|catch)\b([^]*)|^(?::then|:catch|#snippet)\b([^]*)|^@const\s([^=]*)/d;
const LONGEST_EXPRESSION = 20_000;

export function vueMarkup(text: string, { template, styles, scripts }: Blocks): Markup {
  const isForeign = (template?.attributes.get('lang') ?? 'html') !== 'html';
  const markup: Markup = { span: template?.outer, expressions: [], tags: [], locals: new Set(), isForeign };
  const { start = 0, end = 0 } = template ?? {};
  const html = text.slice(start, end);
  if (isForeign) markup.expressions.push({ offset: start, code: html });
  for (const { 1: shown, 2: tag, 3: written = '', index } of isForeign ? [] : html.matchAll(VUE_TOKEN)) {
    if (shown) addExpression(markup, start + index + 2, shown);
    if (!tag) continue;
    // A plain word in lower case is an element.
    if (/[A-Z.-]/.test(tag))
      markup.tags.push({ offset: start + index, name: tag.includes('.') ? tag : pascalCase(tag) });
    for (const attribute of attributesIn(written)) {
      readVueAttribute(markup, attribute.name, attribute.value, start + index + 1 + tag.length + attribute.offset);
    }
  }
  for (const style of styles) {
    for (const { 1: code, index } of text.slice(style.start, style.end).matchAll(/\bv-bind\(\s*["']?([^"')]*)/g)) {
      addExpression(markup, style.start + index, code!);
    }
  }
  for (const { attributes, outer } of scripts) addExpression(markup, outer.start, attributes.get('generic') ?? '');
  return markup;
}

function readVueAttribute(markup: Markup, name: string, value: string, offset: number): void {
  const directive = VUE_DIRECTIVE.exec(name)?.[1];
  for (const code of [directive && `v${pascalCase(directive)}`, /\[(.+)\]/.exec(name)?.[1]]) {
    if (code) addExpression(markup, offset, code);
  }
  const loop = name === 'v-for' ? /^([^]*?)\s(?:in|of)\s/.exec(value) : undefined;
  if (loop) {
    bind(markup, loop[1]!);
    addExpression(markup, offset + loop[0].length, value.slice(loop[0].length));
  } else if (/^(?:#|v-slot|slot-scope$)/.test(name)) bind(markup, value);
  else if (/^(?:[:@]|v-|ref$)/.test(name)) {
    // `:title` alone is short for `:title="title"`.
    const short = /^(?:v-bind)?:([\w-]+)$/
      .exec(name)?.[1]
      ?.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    addExpression(markup, offset, value || (short ?? ''));
  }
}

export function svelteMarkup(text: string, { scripts, styles, comments }: Blocks): Markup {
  const others = [...[...scripts, ...styles].map(({ outer }) => outer), ...comments].sort((a, b) => a.start - b.start);
  const between = [...others, { start: text.length, end: text.length }].map(({ start }, at) => ({
    start: others[at - 1]?.end ?? 0,
    end: start,
  }));
  const html = keepOnly(text, between);
  const span = html.trim() ? { start: html.search(/\S/), end: html.trimEnd().length } : undefined;
  const markup: Markup = { span, expressions: [], tags: [], locals: new Set(), isForeign: false };
  const tokens = new RegExp(SVELTE_TOKEN);
  for (let match; (match = tokens.exec(html));) {
    const { 1: tag, 2: action, 3: short, 4: slotted, 5: pattern, index } = match;
    if (tag) markup.tags.push({ offset: index, name: tag });
    else if (action ?? short) addExpression(markup, index + 1, (action ?? short)!);
    else if (slotted) bind(markup, pattern ?? slotted);
    else {
      tokens.lastIndex = closingBrace(html, index + 1);
      readSvelteTag(markup, index + 1, html.slice(index + 1, tokens.lastIndex));
    }
  }
  for (const { attributes, outer } of scripts) addExpression(markup, outer.start, attributes.get('generics') ?? '');
  return markup;
}

function readSvelteTag(markup: Markup, offset: number, code: string): void {
  const [start, end] = SVELTE_BINDING.exec(code)?.indices!.slice(1).find(Boolean) ?? [0, 0];
  bind(markup, code.slice(start, end));
  const rest = code.slice(0, start) + code.slice(start, end).replace(/\S/g, ' ') + code.slice(end);
  addExpression(
    markup,
    offset,
    rest.replace(/^(?::else if|[#:/@]\w+)/, (word) => ' '.repeat(word.length)),
  );
}

/** Where the expression that starts here ends. A quote that does not close on its line is text. */
function closingBrace(html: string, start: number): number {
  const tokens = /[{}]|(["'])(?:(?!\1)[^\\\n]|\\.)*\1/g;
  tokens.lastIndex = start;
  for (let depth = 1, match; (match = tokens.exec(html)) && match.index < start + LONGEST_EXPRESSION;) {
    depth += match[0] === '{' ? 1 : match[0] === '}' ? -1 : 0;
    if (depth === 0) return match.index;
  }
  return Math.min(html.length, start + LONGEST_EXPRESSION);
}

function addExpression(markup: Markup, offset: number, written: string): void {
  const code = codeTextOf(written, '.ts').bare.replaceAll('·', ' ');
  const names = [...code.matchAll(PARAMETERS)].flatMap((match) => match.slice(1).join(' ').match(WORD) ?? []);
  markup.expressions.push({ offset, code, parameters: new Set(names) });
}

function bind({ locals }: Markup, pattern: string): void {
  for (const name of pattern.match(WORD) ?? []) locals.add(name);
}

/** `user-card` and `userCard` give `UserCard`. */
export function pascalCase(name: string): string {
  return (name.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word[0]!.toUpperCase() + word.slice(1)).join('');
}
