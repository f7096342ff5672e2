import type { SymbolRole } from '../../../contracts/graph.ts';
import { Kind, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { PREDECLARED_TYPES } from '../stubs.ts';
import { readExpression } from './expressions.ts';
import { readFunctionLiteral } from './functions.ts';
import type { Reader } from './reader.ts';
import { isString, typeNameIn, type Node } from './syntax.ts';
import { readType, readTypeName, readTypes } from './types.ts';

const BUILTINS = new Set(['append', 'cap', 'len', 'make', 'new', 'panic']);
const ROUTING = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Get|Post|Put|Patch|Delete|Head|Options|Any|HandleFunc)$/;
const VERB = /%[-+# \d.]*[a-zA-Z]/;

export function readCall(reader: Reader, node: Node): Expression {
  const [calleeNode, ...rest] = node.children;
  if (!calleeNode) return UNKNOWN;
  if (calleeNode.type === 'identifier') {
    const name = reader.textOf(calleeNode);
    const isPredeclared = BUILTINS.has(name) || PREDECLARED_TYPES.has(name);
    if (isPredeclared && !reader.local(name)) return readPredeclared(reader, name, rest);
  }
  let callee = readExpression(reader, calleeNode, SiteKind.Call);
  if (rest[0]?.type === 'type_arguments') callee = applied(reader, callee, rest.shift());
  return finishCall(
    reader,
    calleeNode.type === 'selector_expression' ? calleeNode.children.at(-1)! : calleeNode,
    callee,
    rest,
  );
}

/** The grammar takes `f[T](x)` for a conversion. */
export function readGenericCall(reader: Reader, node: Node): Expression {
  const [generic, ...values] = node.children;
  const [name, typeArguments] = generic!.children;
  const key = typeArguments?.children[0];
  // So it does `table[key](x)`, which a local as the key gives away.
  const callee =
    key && reader.local(reader.textOf(key))?.kind === Kind.Variable
      ? reader.facts.pair(Op.Index, readTypeName(reader, name, SiteKind.Reference), UNKNOWN)
      : applied(reader, readTypeName(reader, name, SiteKind.Call), typeArguments);
  return finishCall(reader, typeNameIn(generic) ?? node, callee, values);
}

function applied(reader: Reader, callee: Expression, typeArguments: Node | undefined): Expression {
  return reader.facts.generic(Op.Applied, callee, readTypes(reader, typeArguments));
}

function finishCall(reader: Reader, nameNode: Node, callee: Expression, items: readonly Node[]): Expression {
  const { facts } = reader;
  const values = items.map((item) =>
    item.type === 'func_literal' && item === items.at(-1)
      ? facts.declared(readFunctionLiteral(reader, item, handlerOf(reader, nameNode, items)))
      : readExpression(reader, item),
  );
  const [format] = items;
  if (format && isString(format) && reader.text.endsWith('fmt.Sprintf', nameNode.end)) {
    const pieces = reader.contentOf(format).split(VERB);
    const parts = pieces.flatMap((piece, index) => (index ? [values[index] ?? UNKNOWN, piece] : [piece]));
    return facts.valued(facts.builtin('string'), facts.template(parts));
  }
  const call = facts.call(Op.Call, callee, values);
  facts.addWritten(reader.owner, reader.lineOf(nameNode), call);
  return call;
}

function readPredeclared(reader: Reader, name: string, items: readonly Node[]): Expression {
  const takesType = name === 'make' || name === 'new';
  const [first = UNKNOWN] = items.map((item, index) =>
    takesType && !index ? readType(reader, item) : readExpression(reader, item),
  );
  if (takesType || name === 'append') return first;
  return name === 'string' ? reader.facts.valued(reader.facts.builtin(name), first) : UNKNOWN;
}

/** A subtest is named by its title, and an inline handler by its route. */
function handlerOf(
  reader: Reader,
  nameNode: Node,
  items: readonly Node[],
): { name: string; role: SymbolRole } | undefined {
  const [first] = items;
  if (nameNode.type !== 'field_identifier' || items.length < 2 || !isString(first!)) return undefined;
  const [method, title] = [reader.textOf(nameNode), reader.contentOf(first!).replace(/\s+/g, ' ').trim()];
  if (method === 'Run' && title) {
    const takesTest = /\*\w+\.[TB]\)$/.test(reader.textOf(items.at(-1)!.children[0] ?? nameNode));
    return takesTest || reader.owner?.role === 'test' ? { name: title, role: 'test' } : undefined;
  }
  if (!ROUTING.test(method) || !/^(?:[A-Z]+ )?\/\S*$/.test(title)) return undefined;
  return { name: method === 'HandleFunc' ? title : `${method.toUpperCase()} ${title}`, role: 'route' };
}
