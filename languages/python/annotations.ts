import { Kind, Op, SiteKind, UNKNOWN, type Expression } from '../facts/model.ts';
import type { Declaration } from '../facts/scope.ts';
import { textOf } from '../tree-sitter/tokens.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { lookUpType, standardName } from './names.ts';
import { stringContent, type Node } from './syntax.ts';

/** Forms that say something about a variable, and leave its type to their first argument. */
const QUALIFIERS = new Set(['ClassVar', 'Final', 'Required', 'NotRequired', 'ReadOnly', 'Optional']);
const PLAIN_NAME = /^[A-Za-z_]\w*$/;

/** A declared type. One that cannot be told is still not absent, so that a value never stands in for it. */
export function readDeclaredType(frame: Frame, node: Node): Expression {
  if (QUALIFIERS.has(standardName(frame, node))) return UNKNOWN;
  return readType(frame, node) || frame.facts.placeholder();
}

/** Reads an expression as a type, and records the names in it. */
export function readType(frame: Frame, node: Node | undefined): Expression {
  const { facts } = frame;
  switch (node?.type) {
    case undefined:
      return UNKNOWN;
    case 'type':
      return readType(frame, node.children[0]);
    case 'none':
      return facts.nothing;
    case 'string':
      return readType(frame, parseQuoted(frame, node));
    case 'union_type':
    case 'binary_operator':
      return facts.union(readTypes(frame, node.children));
    case 'identifier':
    case 'attribute':
    case 'member_type':
      return readNamedType(frame, node, []);
    case 'generic_type':
      return readNamedType(frame, node.children[0]!, node.children[1]?.children ?? []);
    case 'subscript':
      return node.children[0] ? readNamedType(frame, node.children[0], node.children.slice(1)) : UNKNOWN;
    case 'list':
    case 'tuple':
      readTypes(frame, node.children);
      return UNKNOWN;
    default:
      readExpression(frame, node);
      return UNKNOWN;
  }
}

export function readTypes(frame: Frame, nodes: readonly Node[]): Expression[] {
  return nodes.map((node) => readType(frame, node));
}

/** Declares the `[T, U: Bound]` of a class, function or alias in the frame's scope. */
export function readTypeParameters(frame: Frame, list: Node | undefined): Declaration[] | undefined {
  return list?.children.map((item) => {
    const inner = unwrapped(item);
    const [name, bound] = inner.type === 'constrained_type' ? inner.children : [inner];
    const parameter = frame.facts.declare(Kind.TypeParameter, textOf(frame.text, name ?? inner), frame.scope);
    parameter.type = readType(frame, bound);
    return parameter;
  });
}

export function unwrapped(node: Node): Node {
  return node.type === 'type' ? (node.children[0] ?? node) : node;
}

function readNamedType(frame: Frame, name: Node, items: readonly Node[]): Expression {
  const { facts } = frame;
  const form = standardName(frame, name);
  if (QUALIFIERS.has(form)) return readType(frame, items[0]);
  switch (form) {
    case 'Any':
      return UNKNOWN;
    case 'NoReturn':
    case 'Never':
      return facts.nothing;
    case 'Self':
      return frame.enclosingClass ? facts.receiver(Op.This, frame.enclosingClass.declaration) : UNKNOWN;
    case 'Union':
      return facts.union(readTypes(frame, items));
    case 'Annotated':
      for (const item of items.slice(1)) readExpression(frame, unwrapped(item));
      return readType(frame, items[0]);
    case 'Literal':
      return facts.union(items.map((item) => readExpression(frame, unwrapped(item))));
    case 'LiteralString':
      return facts.builtin('str');
    case 'type':
    case 'Type':
      return facts.wrap(Op.ClassOf, readType(frame, items[0]));
    case 'TypeGuard':
    case 'TypeIs':
      return facts.positional(Op.Predicate, readType(frame, items[0]), 0);
    case 'Callable':
      return readCallable(frame, items);
    case 'tuple':
    case 'Tuple':
      if (items.length > 0 && unwrapped(items.at(-1)!).type !== 'ellipsis') {
        return facts.group(Op.Tuple, readTypes(frame, items));
      }
      return facts.builtin('tuple', [readType(frame, items[0])]);
    default: {
      const target = typeName(frame, name);
      frame.addSite(SiteKind.TypeReference, name.children.at(-1) ?? name, target);
      return facts.generic(Op.Instance, target, readTypes(frame, items));
    }
  }
}

function typeName(frame: Frame, node: Node): Expression {
  if (node.type === 'identifier') return lookUpType(frame, textOf(frame.text, node));
  const [object, member] = node.children;
  if (!object || !member || (node.type !== 'attribute' && node.type !== 'member_type')) {
    return readExpression(frame, node);
  }
  const qualifier = typeName(frame, unwrapped(object));
  frame.addSite(SiteKind.TypeReference, object, qualifier);
  return frame.facts.member(qualifier, textOf(frame.text, member));
}

function readCallable(frame: Frame, [inputs, output]: readonly Node[]): Expression {
  const { facts } = frame;
  const signature = facts.declare(Kind.Function, '');
  const list = inputs && unwrapped(inputs);
  if (list?.type === 'list') {
    signature.parameters = readTypes(frame, list.children).map((type) => {
      const parameter = facts.declare(Kind.Variable, '');
      parameter.type = type;
      return parameter;
    });
  } else {
    readType(frame, list);
  }
  signature.type = readType(frame, output);
  return facts.declared(signature);
}

/** The expression in a forward reference, with its positions in the file. */
function parseQuoted({ text, file }: Frame, node: Node): Node | undefined {
  const content = stringContent(text, node);
  if (!content) return undefined;
  const { start, value } = content;
  if (PLAIN_NAME.test(value)) {
    return { type: value === 'None' ? 'none' : 'identifier', start, end: start + value.length, children: [] };
  }
  // The brackets let it span lines.
  const { nodes, problem } = file.readTree(`(${value})`, start - 1);
  return problem ? undefined : nodes[0];
}
