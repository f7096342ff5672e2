import {
  createScanner,
  getNodeValue,
  type Node,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { keysThatDiffer, type SettingsFormat, type Table, tableAt } from './settings-format.ts';
import { lineEndOf, withParagraph } from './user-file.ts';

/** JSON, with or without comments and trailing commas. The library's own edits reformat the lines around them. */
export const JSON_FORMAT: SettingsFormat = {
  parse(text) {
    const root = treeOf(text);
    return root ? getNodeValue(root) : {};
  },
  withTable(text, keys, table) {
    const present = tableAt(this.parse(text), keys);
    if (!present || !table) return withValue(text, keys, table);
    // Each new key goes first, so the last is written first.
    return keysThatDiffer(present, table).reduceRight((now, key) => withValue(now, [...keys, key], table[key]), text);
  },
};

const REST_OF_LINE = /^[ \t]*(?:\/\*(?:(?!\*\/).)*\*\/[ \t]*)*(?:\/\/.*)?(?=\r?\n)/;

export function isPlainJson(text: string): boolean {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true, allowEmptyContent: true });
  return errors.length === 0;
}

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${text.slice(0, errors[0].offset).split('\n').length} is not JSON: ${cause.toLowerCase()}`);
  }
  if (root && root.type !== 'object') throw new Error('expected a JSON object');
  return root;
}

function withValue(text: string, keys: string[], value: unknown): string {
  let object = treeOf(text);
  if (!object) return value === undefined ? text : withValue(withParagraph(text, ['{}']), keys, value);
  for (const [depth, key] of keys.entries()) {
    // Of two equal keys, the last one counts.
    const property: Node | undefined = object.children!.findLast(({ children }) => children![0]!.value === key);
    if (!property) {
      const nested = keys.slice(depth + 1).reduceRight((inner, outer): Table => ({ [outer]: inner }), value);
      return value === undefined ? text : withProperty(text, object, key, nested);
    }
    const held: Node = property.children![1]!;
    if (depth < keys.length - 1) object = held;
    else if (value === undefined) return withValue(withoutProperty(text, property), keys, undefined);
    else
      return text.slice(0, held.offset) + written(text, value, indentBefore(text, property)) + text.slice(endOf(held));
  }
  return text;
}

/** It goes first, where no other line needs a comma for it. */
function withProperty(text: string, object: Node, key: string, value: unknown): string {
  const end = lineEndOf(text);
  const [first] = object.children!;
  const inside = object.offset + 1;
  const rest = REST_OF_LINE.exec(text.slice(inside))?.[0];
  const name = JSON.stringify(key);
  if (first && rest === undefined)
    return `${text.slice(0, inside)}${name}: ${written(text, value)},${text.slice(inside)}`;
  const outer = /^[ \t]*/.exec(lineBefore(text, object.offset))![0];
  const indent = (first && indentBefore(text, first)) ?? outer + indentStepOf(text);
  const closing = first ? ',' : rest === undefined ? end + outer : '';
  const at = inside + (rest?.length ?? 0);
  return `${text.slice(0, at)}${end}${indent}${name}: ${written(text, value, indent)}${closing}${text.slice(at)}`;
}

function withoutProperty(text: string, property: Node): string {
  const siblings = property.parent!.children!;
  const previous = siblings[siblings.indexOf(property) - 1];
  const ownComma = commaAfter(text, property);
  const comma = ownComma ?? (previous && commaAfter(text, previous));
  let head = text.slice(0, property.offset);
  let tail = text.slice(endOf(property));
  if (ownComma !== undefined) tail = text.slice(endOf(property), ownComma) + text.slice(ownComma + 1);
  else if (comma !== undefined) head = text.slice(0, comma) + text.slice(comma + 1, property.offset);
  if (/^[ \t]*\r?\n/.test(tail)) head = head.replace(/\r?\n[ \t]*$/, '');
  const isLeftEmpty = head.trimEnd().length === property.parent!.offset + 1 && /^\s*\}/.test(tail);
  return isLeftEmpty ? head.trimEnd() + tail.trimStart() : head + tail;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Without an indent, it takes one line. A list always does. */
function written(text: string, value: unknown, indent?: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => JSON.stringify(item)).join(', ')}]`;
  if (indent === undefined || typeof value !== 'object' || Object.keys(value ?? {}).length === 0) {
    return JSON.stringify(value);
  }
  const [end, inner] = [lineEndOf(text), indent + indentStepOf(text)];
  const lines = Object.entries(value!).map(
    ([key, held]) => `${inner}${JSON.stringify(key)}: ${written(text, held, inner)}`,
  );
  return `{${end}${lines.join(`,${end}`)}${end}${indent}}`;
}

function indentStepOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

/** Nothing, unless the node starts its line. */
function indentBefore(text: string, node: Node): string | undefined {
  return /^[ \t]*$/.exec(lineBefore(text, node.offset))?.[0];
}

function lineBefore(text: string, offset: number): string {
  return text.slice(text.lastIndexOf('\n', offset) + 1, offset);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
