import { parse, TomlError } from 'smol-toml';
import { isTable, keysThatDiffer, type SettingsFormat, type Table, tableAt } from './settings-format.ts';
import { lineEndOf, withoutParagraph, withParagraph } from './user-file.ts';

/** A table's header, or a key with its value, as whole lines. */
interface Statement {
  /** From the top of the document. */
  keys: string[];
  isHeader: boolean;
  start: number;
  end: number;
}

export const TOML_FORMAT: SettingsFormat = {
  parse: parsed,
  withTable(text, keys, table) {
    const present = tableAt(parsed(text), keys);
    const changed = present && table && keysThatDiffer(present, table);
    if (changed?.length === 0 || (!present && !table)) return text;
    const statements = statementsOf(text);
    const inline = statements.find(
      (each) => !each.isHeader && each.keys.length < keys.length && isUnder(keys, each.keys),
    );
    if (inline) {
      const header = `[${inline.keys.join('.')}.NAME]`;
      throw new Error(
        `${inline.keys.join('.')} is an inline table, which cannot be extended; write it as ${header} tables`,
      );
    }
    if (changed && statements.some((each) => each.isHeader && isAt(each, keys))) {
      return changed.reduce((now, key) => withKey(now, keys, key, table![key]), text);
    }
    const rest = without(text, keys);
    if (!table) return rest;
    const lines = Object.entries(table).map(([key, value]) => assignment(key, value));
    return withParagraph(rest, [`[${keys.map(keyText).join('.')}]`, ...lines]);
  },
};

const KEY = /^\s*(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^="'])+/;

function parsed(text: string): Table {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold a secret.
    throw new Error(`line ${error.line} is not TOML: ${error.message.replace(/^Invalid TOML document: |\n.*/gs, '')}`);
  }
}

/** The library gives no positions. But a statement ends at the first line with which it parses by itself. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let start = 0;
  for (const { index, 0: line } of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    const end = index + line.length;
    const lines = text.slice(start, end);
    if (!isWhole(lines)) continue;
    if (/^\s*\[/.test(lines)) statements.push({ keys: (table = keysIn(lines)), isHeader: true, start, end });
    else if (/^\s*[^\s#]/.test(lines)) {
      statements.push({ keys: [...table, ...keysIn(`${KEY.exec(lines)![0]}= 0`)], isHeader: false, start, end });
    }
    start = end;
  }
  return statements;
}

function isWhole(lines: string): boolean {
  try {
    return Boolean(parsed(lines));
  } catch {
    return false;
  }
}

function keysIn(statement: string): string[] {
  const keysOf = (value: unknown): string[] =>
    isTable(value) ? Object.entries(value).flatMap(([key, held]) => [key, ...keysOf(held)]) : [];
  return keysOf(parsed(statement));
}

function withKey(text: string, table: string[], key: string, value: unknown): string {
  const keys = [...table, key];
  if (value === undefined) return without(text, keys);
  const own = statementsOf(text).find((each) => !each.isHeader && isAt(each, keys));
  if (own) {
    const [, indent, ending] = /^([ \t]*).*?(\r?\n)?$/s.exec(text.slice(own.start, own.end))!;
    return text.slice(0, own.start) + indent + assignment(key, value) + (ending ?? '') + text.slice(own.end);
  }
  const rest = without(text, keys);
  const statements = statementsOf(rest);
  let last = statements.findIndex((each) => each.isHeader && isAt(each, table));
  while (statements[last + 1]?.isHeader === false) last++;
  const at = rest.slice(0, statements[last]!.end).replace(/\r?\n$/, '').length;
  return rest.slice(0, at) + lineEndOf(rest) + assignment(key, value) + rest.slice(at);
}

/** Comments stay, since they may be about what follows. */
function without(text: string, keys: string[]): string {
  const statements = statementsOf(text).filter((each) => isUnder(each.keys, keys));
  return statements.reduceRight((now, { start, end, isHeader }) => {
    if (isHeader) return withoutParagraph(now, start, Math.min(end, now.length));
    const isLast = !now.slice(start, end).endsWith('\n');
    return (isLast ? now.slice(0, start).replace(/\r?\n$/, '') : now.slice(0, start)) + now.slice(end);
  }, text);
}

function assignment(key: string, value: unknown): string {
  return `${keyText(key)} = ${valueText(value)}`;
}

/** TOML writes strings, numbers and booleans as JSON does. */
function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (!isTable(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, held]) => assignment(key, held));
  return `{ ${entries.join(', ')} }`;
}

function keyText(key: string): string {
  return /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
}

function isUnder(keys: string[], outer: string[]): boolean {
  return outer.every((key, depth) => keys[depth] === key);
}

function isAt(statement: Statement, keys: string[]): boolean {
  return statement.keys.length === keys.length && isUnder(statement.keys, keys);
}
