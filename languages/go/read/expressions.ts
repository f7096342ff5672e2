import { Kind, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { readCall, readGenericCall } from './calls.ts';
import { readFunctionLiteral } from './functions.ts';
import type { Reader } from './reader.ts';
import { isString, isType, type Node } from './syntax.ts';
import { readType, readTypeName, readTypes } from './types.ts';

/** `kind` is the use that a name or member is, when the expression is no more than that. */
export function readExpression(reader: Reader, node: Node | undefined, kind = SiteKind.Reference): Expression {
  if (!node) return UNKNOWN;
  const { facts } = reader;
  const { children } = node;
  switch (node.type) {
    case 'identifier':
      return readName(reader, node, kind);
    case 'selector_expression': {
      const [object, name] = children;
      const owner = readExpression(reader, object);
      return name ? reader.site(kind, name, facts.member(owner, reader.textOf(name))) : UNKNOWN;
    }
    case 'call_expression':
      return readCall(reader, node);
    case 'interpreted_string_literal':
    case 'raw_string_literal':
      return facts.text(reader.contentOf(node));
    case 'nil':
      return facts.nothing;
    case 'unary_expression': {
      const operand = readExpression(reader, children[0]);
      return reader.text.startsWith('<-', node.start) ? facts.wrap(Op.Element, operand) : operand;
    }
    case 'binary_expression':
      return readBinary(reader, node);
    case 'index_expression':
      readExpression(reader, children[1]);
      return facts.pair(Op.Index, readExpression(reader, children[0]), UNKNOWN);
    case 'slice_expression':
      return children.map((child) => readExpression(reader, child))[0] ?? UNKNOWN;
    case 'type_assertion_expression':
      readExpression(reader, children[0]);
      return readType(reader, children[1]);
    case 'type_conversion_expression':
      if (children[0]?.type === 'generic_type') return readGenericCall(reader, node);
      readExpression(reader, children[1]);
      return readType(reader, children[0]);
    case 'type_instantiation_expression':
      return facts.generic(
        Op.Applied,
        readTypeName(reader, children[0], kind),
        children.slice(1).map((each) => readType(reader, each)),
      );
    case 'composite_literal': {
      const type = readType(reader, children[0]);
      if (children[1]) readElements(reader, children[1], type, children[0]);
      return type;
    }
    case 'func_literal':
      return facts.declared(readFunctionLiteral(reader, node));
    case 'variadic_argument':
      return facts.wrap(Op.Spread, readExpression(reader, children[0]));
    case 'generic_type':
      // `table[key]` and `f[T]` look alike.
      return facts.generic(Op.Applied, readTypeName(reader, children[0], kind), readTypes(reader, children[1]));
    default:
      if (isType(node)) return readType(reader, node);
      for (const child of children) readExpression(reader, child);
      return UNKNOWN;
  }
}

/** Without a `kind`, it is only the qualifier of another name. */
export function readName(reader: Reader, node: Node, kind?: SiteKind): Expression {
  const name = reader.textOf(node);
  if (name === '_') return UNKNOWN;
  const local = reader.local(name);
  const expression = local ? reader.facts.declared(local) : reader.global(name);
  const isTelling = local ? local.symbol || kind === SiteKind.Call : reader.fileScope.own(name)?.kind !== Kind.Import;
  return kind !== undefined && isTelling ? reader.site(kind, node, expression) : expression;
}

/** The values of a list for this many targets. One call may give them all. */
export function readValues(reader: Reader, list: Node | undefined, count: number, kind?: SiteKind): Expression[] {
  const { facts } = reader;
  const nodes = list?.children ?? [];
  const values = nodes.map((node) => readExpression(reader, node, kind));
  const isCall = nodes[0]?.type === 'call_expression' || nodes[0]?.type === 'type_conversion_expression';
  if (count < 2 || nodes.length !== 1 || !isCall) return values;
  return Array.from({ length: count }, (_, index) => facts.pair(Op.Index, values[0]!, facts.integer(index)));
}

function readBinary(reader: Reader, node: Node): Expression {
  const { facts, text } = reader;
  const operatorOf = ({ children: [left, right] }: Node): string =>
    text.slice(left?.end, right?.start).replace(/[\s()]/g, '');
  const operator = operatorOf(node);
  const operands: Node[] = [];
  let first = node;
  for (
    ;
    first.type === 'binary_expression' && first.children[1] && operatorOf(first) === operator;
    first = first.children[0]!
  ) {
    operands.push(first.children[1]);
  }
  if (first === node) return UNKNOWN;
  operands.push(first);
  const parts = operands
    .reverse()
    .map((each) => (isString(each) ? reader.contentOf(each) : readExpression(reader, each)));
  if (/^(?:[=!<>]=|[<>]|&&|\|\|)$/.test(operator)) return UNKNOWN;
  if (parts.some((part) => typeof part === 'string'))
    return facts.valued(facts.builtin('string'), facts.template(parts));
  // Both sides have one type, unless one is a bare number. A union of one keeps the result from passing a name along.
  const typed = (parts as Expression[]).find((part) => part !== UNKNOWN);
  if (!typed) return UNKNOWN;
  const result = facts.union([typed, facts.nothing]);
  return operator === '+' ? facts.valued(result, facts.template(parts)) : result;
}

/** The keys of a literal are fields, unless it is seen to be a map or a slice. Inner literals may leave their type out. */
function readElements(reader: Reader, literal: Node, type: Expression, typeNode: Node | undefined): void {
  const { facts } = reader;
  const isContainer = !!typeNode && /^(?:map|slice|\w*array)_/.test(typeNode.type);
  let element: Expression | undefined;
  for (const item of literal.children) {
    const [key, value] = item.type === 'keyed_element' ? item.children : [undefined, item];
    const field = key?.type === 'identifier' && !isContainer ? facts.member(type, reader.textOf(key)) : undefined;
    if (field !== undefined) reader.site(SiteKind.Reference, key!, field);
    else if (key?.type === 'literal_value') readElements(reader, key, UNKNOWN, undefined);
    else if (key && !isString(key)) readExpression(reader, key);
    if (value?.type === 'literal_value') {
      readElements(
        reader,
        value,
        (element ??= facts.wrap(Op.Element, type)),
        isContainer ? typeNode.children.at(-1) : undefined,
      );
    } else if (value && !isString(value)) {
      const given = readExpression(reader, value);
      if (field) reader.store(field, key!, given);
    }
  }
}
