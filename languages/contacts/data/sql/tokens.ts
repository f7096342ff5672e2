/** Stands in a query for a part that only running the code would tell. */
export const GAP = '\0';

export interface Token {
  /** A `value` is a string, a number or a parameter. A `name` is quoted, so it is never a keyword. */
  kind: 'word' | 'name' | 'value' | 'sign';
  /** In lower case, and without the quotes of a name. */
  text: string;
  start: number;
}

const TOKEN = new RegExp(
  [
    String.raw`(--[^\n]*|/\*[^]*?(?:\*/|$)|#[ \t][^\n]*)`,
    String.raw`('[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'?|\d[\w.]*|\$\d+|%(?:\(\w+\))?s(?!\w)|\?|(?<!:)[:@]\w+)`,
    String.raw`("[^"\n]*"|\x60[^\x60\n]*\x60|\[[\p{L}_][\p{L}\d_ ]*\])`,
    // A name with a gap in it is one word, so that `events_${month}` is not taken for `events_`.
    String.raw`((?:[\p{L}_\0]|%s|\{\w*\})(?:[\p{L}\d_$\0]|%s|\{\w*\})*)`,
    String.raw`\S`,
  ].join('|'),
  'gu',
);

/** Splits any text, SQL or not, and leaves out comments. */
function* tokensOf(text: string): Generator<Token> {
  for (const { 0: whole, 1: comment, 2: value, 3: name, 4: word, index } of text.matchAll(TOKEN)) {
    if (comment) continue;
    const kind = value ? 'value' : name ? 'name' : word ? 'word' : 'sign';
    yield { kind, text: (name ? whole.slice(1, -1) : whole).toLowerCase(), start: index };
  }
}

/** One at a time, because a dump can hold millions of tokens. */
export function* statementsOf(text: string): Generator<Token[]> {
  const statement: Token[] = [];
  for (const token of tokensOf(text)) {
    if (token.kind !== 'sign' || token.text !== ';') statement.push(token);
    else if (statement.length > 0) yield statement.splice(0);
  }
  if (statement.length > 0) yield statement;
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
