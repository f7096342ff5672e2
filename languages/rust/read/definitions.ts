import type { SymbolRole, SymbolType } from '../../../contracts/graph.ts';
import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import { Flag } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { markDeprecated } from '../../marks/deprecations.ts';
import type { Frame, SourceFile } from './frame.ts';
import type { Node } from './syntax.ts';

/** `#[test]`, `#[tokio::test(…)]`, `#[rstest]`, `#[test_case(…)]` and the like. */
const TEST = /^#\[(?:\w+::)*(?:test|rstest|test_case|\w+_test|quickcheck|proptest|bench)\s*[(\]]/;
const FOR_TESTS = /^#\[cfg\(\s*(?:test\s*\)|all\((?:[^()]*,)?\s*test\s*[,)])/;
const DOC_MARK = /^\/\/[/!] ?|^\/\*[*!]|\*\/$|^[ \t]*\* ?/gm;

export interface Definition {
  node: Node;
  type: SymbolType;
  /** The offset at which its signature ends. */
  headerEnd: number;
  /** The name and symbol of the type that it is a member of. */
  of?: { name: string; symbol: OutlineSymbol | undefined };
  /** A variant or a trait's member needs no `pub`. */
  isPublic?: boolean;
  name?: string;
}

export interface Preamble {
  start: number;
  attributes: string[];
  doc: string | undefined;
}

/** Gives the declaration its symbol. Namesakes, such as the twins of a `#[cfg]`, each get their own. */
export function define(frame: Frame, declaration: Declaration, definition: Definition): OutlineSymbol {
  const { file, owner } = frame;
  const { node, type, headerEnd, of, name = declaration.name } = definition;
  const { start, attributes, doc } = preambleOf(file, node);
  const signature = file.text
    .slice(node.start, headerEnd)
    .replace(/\/\/.*/g, '')
    .replace(/(?<=\()\s+|,\s+(?=\))/g, '');
  const details = {
    name,
    type,
    start: frame.lineOf(start),
    end: frame.lineOf(node.end - 1),
    signature,
    doc,
    exported: definition.isPublic ?? (/^pub\s+(?!\()/.test(signature) && (!!of || !owner)),
    role: roleOf(frame, type, attributes),
  };
  const symbol = of ? file.outline.attach(of.name, of.symbol, node, details) : file.outline.add(owner, node, details);
  declaration.symbol = symbol;
  declaration.line = frame.lineOf(node.start);
  if (frame.isConditional || isConditional(attributes)) declaration.flags |= Flag.Conditional;
  markDeprecated(symbol, adviceIn(attributes));
  return symbol;
}

/** The attributes and doc comments before a node. It starts at its first attribute. */
export function preambleOf({ text, asides }: SourceFile, node: Node): Preamble {
  const preamble: Preamble = { start: node.start, attributes: [], doc: undefined };
  const docs: string[] = [];
  for (let at = node.start; ;) {
    while (!asides.has(at) && text.charCodeAt(at - 1) <= 32) at--;
    const start = asides.get(at);
    if (start === undefined) break;
    const aside = text.slice(start, at);
    if (aside.startsWith('#[')) {
      preamble.attributes.push(aside);
      preamble.start = start;
    } else if (/^(?:\/\/\/(?!\/)|\/\*\*(?![*/]))/.test(aside)) docs.push(aside);
    at = start;
  }
  preamble.doc = docs.length ? docText(docs.reverse()) : undefined;
  return preamble;
}

export function docText(comments: readonly string[]): string {
  return comments
    .map((each) => (each[1] === '/' ? each.replace(/^\/\/. ?/, '') : each.replace(DOC_MARK, '')))
    .join('\n');
}

export function isConditional(attributes: readonly string[]): boolean {
  return attributes.some((each) => each.startsWith('#[cfg('));
}

export function isForTests(attributes: readonly string[]): boolean {
  return attributes.some((each) => FOR_TESTS.test(each));
}

/** Whether other modules can name it, if only within the crate. */
export function isVisible({ code }: Frame, node: Node): boolean {
  return /^pub\b/.test(code.slice(node.start, node.start + 4));
}

function roleOf({ isTest }: Frame, type: SymbolType, attributes: readonly string[]): SymbolRole | undefined {
  if (type === 'Function' && attributes.some((each) => TEST.test(each))) return 'test';
  return isTest || isForTests(attributes) ? 'test_support' : undefined;
}

function adviceIn(attributes: readonly string[]): string | undefined {
  const attribute = attributes.find((each) => /^#\[deprecated\b/.test(each));
  if (attribute === undefined) return undefined;
  const note = /(?:^#\[deprecated|\bnote)\s*=\s*r?#*"((?:[^"\\]|\\[^])*)"/.exec(attribute)?.[1] ?? '';
  return note.replace(/\\\s+|\\(.)/g, '$1');
}
