import { CLAUSE_WORDS } from './tables.ts';
import { statementsOf, type Token, wordSet } from './tokens.ts';

const NAME = String.raw`[\w$."\x60[\]\0%{}-]+`;
/** How each statement must begin. Every repeat is bounded or anchored, which keeps this linear. */
const OPENING = new RegExp(
  String.raw`^(?:\s|\(|--[^\n]*\n|/\*[^*]*\*/)*(${[
    String.raw`select(?=\s)`,
    String.raw`with(?=\s+(?:recursive\s+)?${NAME}\s*(?:\([^)]*\)\s*)?\bas\s*(?:(?:not\s+)?materialized\s*)?\()`,
    String.raw`(?:insert|replace)(?=\s+(?:or\s+\w+\s+|ignore\s+)?into\s+${NAME}\s*(?:[(\0]|(?:values?|select|default|set|as)\b))`,
    String.raw`merge(?=\s+into\s+${NAME}[^.]{0,40}\busing\b)`,
    String.raw`update(?=\s+(?:only\s+|or\s+\w+\s+)?${NAME}(?:\s+(?:as\s+)?\w+)?\s+set\s+(?:[(\0]|${NAME}\s*=))`,
    String.raw`delete(?=\s+(?:\w+\s+)?from\s)`,
    String.raw`truncate(?=\s+table\s|\s+${NAME}\s*(?:$|[;,]|cascade|restart))`,
    String.raw`create(?=\s+(?:\w+\s+){0,3}(?:table|view)\s+(?:if\s+not\s+exists\s+)?${NAME}\s*(?:\(|(?:as|using|like|partition)\b))`,
    String.raw`create(?=\s+(?:unique\s+)?index\s[^(]{1,200}\bon\s[^(]{1,200}\()`,
    String.raw`alter(?=\s+table\s+(?:if\s+exists\s+|only\s+)*${NAME}\s+(?:add|drop|alter|rename|modify|change|set|enable|disable)\b)`,
    String.raw`drop(?=\s+(?:table|view)\s+(?:if\s+exists\s+)?${NAME}\s*(?:$|[;,]|cascade))`,
  ].join('|')})`,
  'i',
);
const EXPRESSION_WORDS = wordSet(`distinct all top case then else end is null in like ilike between exists over by
  filter within at time zone interval asc desc collate any some array true false nulls first last nowait share update`);
/** Prose has none of these near its start, and nearly every query has one. */
const SQL_SIGNS = /[*=(_;\0]|[$:]\w|%s|\w\.\w|\b(?:order|group) by\b|\blimit \d|\bif exists\b/;

/** Whether a text begins as a statement does. It is quick, and lets some prose through. */
export function opensLikeQuery(text: string): boolean {
  return OPENING.test(text);
}

/** Whether a string that nothing shows to be SQL is a query rather than prose such as "Select a file from the list". */
export function isQuery(text: string): boolean {
  const verb = OPENING.exec(text)?.[1];
  if (!verb) return false;
  const isShouted = verb === verb.toUpperCase();
  if (!isShouted && (verb !== verb.toLowerCase() || !SQL_SIGNS.test(text))) return false;
  const [tokens = []] = statementsOf(text);
  const from = tokens.find((token) => token.kind === 'word' && token.text === 'from');
  if (from && isShouted !== text.startsWith('FROM', from.start) && !SQL_SIGNS.test(text)) return false;
  return !/^(?:select|delete)$/i.test(verb) || !readsAsSentence(tokens);
}

/** A table or column and its alias are two plain words in a row. Three, an article, a colon or a full stop make a sentence. */
function readsAsSentence(tokens: Token[]): boolean {
  let run = 0;
  for (const [index, { kind, text }] of tokens.entries()) {
    if (kind === 'word' && (text === 'where' || text === 'order' || text === 'group')) return false;
    if (text === ':' && tokens[index - 1]?.text !== ':' && tokens[index + 1]?.text !== ':') return true;
    const isPlain = kind === 'word' && !CLAUSE_WORDS.has(text) && !EXPRESSION_WORDS.has(text) && !text.includes('\0');
    run = isPlain && index > 0 ? run + 1 : 0;
    if (run === 3 || (run === 2 && /^(?:an?|the|your|this|one)$/.test(tokens[index - 1]!.text))) return true;
  }
  return /^[.!]$/.test(tokens.at(-1)!.text);
}
