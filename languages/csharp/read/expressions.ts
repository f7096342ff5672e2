import { Note, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { isFollowedBy, textOf } from '../../tree-sitter/tokens.ts';
import { NUMERAL } from '../names.ts';
import { readCall, readCreation, readIndexer, readInitialiser, readLambda } from './calls.ts';
import type { Frame } from './frame.ts';
import { declareLocal, readPattern } from './patterns.ts';
import { readQuery } from './queries.ts';
import { readStatement } from './statements.ts';
import { isString, lastNameOf, nameIn, stringContent, type Node } from './syntax.ts';
import {
  arrayOf,
  itemName,
  objectOf,
  platformType,
  readType,
  readTypeArguments,
  readTypeName,
  simpleKey,
  tupleOf,
} from './types.ts';

const COMPARISON = /[=!]=|&&|\|\||(?<!<)<(?!<)|(?<!>)>(?!>)/;
const PLUS = /^[\s)!]*\+[\s(]*$/;

/** `expected` is the type that the place asks for, which lambdas, `new()` and `out var` take theirs from. */
export function readExpression(frame: Frame, node: Node | undefined, expected = UNKNOWN): Expression {
  if (!node) return UNKNOWN;
  const { facts, text } = frame;
  const { children } = node;
  const [first, second] = children;
  switch (node.type) {
    case 'identifier': {
      const written = nameIn(text, node);
      if (written === '_' && !frame.variable(written)) return UNKNOWN;
      const name = frame.lookUp('value', written);
      frame.addSite(SiteKind.Reference, node, name);
      return name;
    }
    case 'invocation_expression':
      return readCall(frame, node);
    case 'member_access_expression':
    case 'conditional_access_expression':
      return readMemberAccess(frame, node, false);
    case 'generic_name':
      return readGenericMethod(frame, node, frame.lookUp('value', nameIn(text, first)));
    case 'element_access_expression':
      return readIndexer(frame, readExpression(frame, first), node, children.slice(1));
    case 'object_creation_expression':
    case 'implicit_object_creation_expression':
      return readCreation(frame, node, expected);
    case 'lambda_expression':
    case 'anonymous_method_expression':
      return readLambda(frame, node, expected);
    case 'this':
      return frame.enclosingClass?.self ?? UNKNOWN;
    case 'base':
      return frame.enclosingClass ? facts.receiver(Op.Super, frame.enclosingClass.declaration) : UNKNOWN;
    case 'string_literal':
    case 'verbatim_string_literal':
    case 'raw_string_literal':
      return text[node.end - 1] === '"' ? facts.text(stringContent(text, node)) : UNKNOWN;
    case 'interpolated_string_expression':
      return readInterpolated(frame, node);
    case 'null_literal':
      return facts.nothing;
    case 'boolean_literal':
      return frame.builtin('Boolean');
    case 'character_literal':
      return frame.builtin('Char');
    case 'integer_literal':
      return frame.builtin('lL'.includes(text[node.end - 1]!) ? 'Int64' : NUMERAL);
    case 'real_literal':
      return frame.builtin({ f: 'Single', m: 'Decimal' }[text[node.end - 1]!.toLowerCase()] ?? 'Double');
    case 'await_expression':
      return facts.wrap(Op.Await, readExpression(frame, first));
    case 'assignment_expression':
      return readAssignment(frame, node);
    case 'binary_expression':
      return readBinary(frame, node, expected);
    case 'conditional_expression':
      readExpression(frame, first);
      return either(
        frame,
        children.slice(1).map((branch) => readExpression(frame, branch, expected)),
      );
    case 'switch_expression': {
      const subject = readExpression(frame, first);
      return either(
        frame,
        children.slice(1).map((arm) => readArm(frame.inner(), arm, subject, expected)),
      );
    }
    case 'cast_expression': {
      const type = readType(frame, first);
      readExpression(frame, second, type);
      return type;
    }
    case 'as_expression':
      readExpression(frame, first);
      return readType(frame, second);
    case 'is_expression':
      readExpression(frame, first);
      readType(frame, second);
      return frame.builtin('Boolean');
    case 'is_pattern_expression': {
      const subject = readExpression(frame, first);
      for (const pattern of children.slice(1)) readPattern(frame, pattern, subject);
      return frame.builtin('Boolean');
    }
    case 'declaration_expression':
      return declareLocal(frame, second, readType(frame, first), expected);
    case 'typeof_expression':
    case 'sizeof_expression':
      readType(frame, first);
      return frame.builtin(node.type === 'typeof_expression' ? 'Type' : 'Int32');
    case 'default_expression':
      return readType(frame, first);
    case 'throw_expression':
      readExpression(frame, first);
      return facts.nothing;
    case 'array_creation_expression':
    case 'stackalloc_expression': {
      const type = readType(frame, first);
      for (const size of first?.children.slice(1) ?? []) readExpression(frame, size);
      if (second) readInitialiser(frame, second, type);
      return type;
    }
    case 'implicit_array_creation_expression': {
      const items = (first?.children ?? []).map((item) => readExpression(frame, item));
      return facts.valued(
        arrayOf(frame, either(frame, items.slice(0, 4))),
        facts.group(Op.Sequence, items.slice(0, 8)),
      );
    }
    case 'collection_expression': {
      const element = facts.wrap(Op.Element, expected);
      return facts.group(Op.Sequence, children.map((item) => readExpression(frame, item, element)).slice(0, 8));
    }
    case 'initializer_expression':
      readInitialiser(frame, node, expected);
      return UNKNOWN;
    case 'with_expression': {
      const original = readExpression(frame, first);
      readInitialiser(frame, { ...node, children: children.slice(1) }, original);
      return original;
    }
    case 'tuple_expression':
      return tupleOf(frame, readNamed(frame, children, ':', expected));
    case 'anonymous_object_creation_expression':
      return objectOf(frame, readNamed(frame, children, '=', UNKNOWN));
    case 'query_expression':
      return readQuery(frame.inner(), node);
    case 'predefined_type':
    case 'array_type':
    case 'tuple_type':
      return facts.wrap(Op.ClassOf, readType(frame, node));
    case 'qualified_name':
    case 'alias_qualified_name':
      readTypeArguments(frame, node);
      return readTypeName(frame, node, SiteKind.Reference);
    default:
      for (const child of children) readStatement(frame, child);
      return UNKNOWN;
  }
}

/** What stands before the dot. There, a name with type arguments is a type. */
export function readReceiver(frame: Frame, access: Node): Expression {
  let [object] = access.children;
  // The grammar takes `a ?? b?.c` for `(a ?? b)?.c`.
  while (
    object &&
    access.type === 'conditional_access_expression' &&
    isLoose(object) &&
    isFollowedBy(frame.text, object, '?')
  ) {
    if (object.type === 'cast_expression') readType(frame, object.children[0]);
    else for (const operand of object.children.slice(0, -1)) readExpression(frame, operand);
    object = object.children.at(-1);
  }
  if (object?.type === 'generic_name') return frame.facts.wrap(Op.ClassOf, readType(frame, object));
  return object?.type === 'member_access_expression'
    ? readMemberAccess(frame, object, true)
    : readExpression(frame, object);
}

function isLoose({ type }: Node): boolean {
  return (
    type === 'binary_expression' ||
    type === 'await_expression' ||
    type === 'cast_expression' ||
    type === 'range_expression'
  );
}

function readMemberAccess(frame: Frame, node: Node, isReceiver: boolean): Expression {
  const { facts, text } = frame;
  const [qualifier, name] = node.children;
  if (!qualifier || !name) return readExpression(frame, qualifier);
  if (name.type === 'element_binding_expression')
    return readIndexer(frame, readReceiver(frame, node), name, name.children);
  const isGeneric = name.type === 'generic_name';
  if (isGeneric && !isReceiver) {
    return readGenericMethod(frame, name, facts.member(readReceiver(frame, node), nameIn(text, name.children[0])));
  }
  const key = simpleKey(text, name);
  const member = platformType(frame, qualifier, key) ?? facts.member(readReceiver(frame, node), key);
  frame.addSite(SiteKind.Reference, name, member);
  return isGeneric
    ? facts.wrap(Op.ClassOf, facts.generic(Op.Instance, member, readTypeArguments(frame, name)))
    : member;
}

/** One that is passed and not called. In a pattern the same words are a type. */
function readGenericMethod(frame: Frame, name: Node, method: Expression): Expression {
  readTypeArguments(frame, name);
  frame.addSite(SiteKind.Reference, name, method);
  return method;
}

function readArm(frame: Frame, { children }: Node, subject: Expression, expected: Expression): Expression {
  for (const pattern of children.slice(0, -1)) readPattern(frame, pattern, subject);
  return readExpression(frame, children.at(-1), expected);
}

/** Branches of different types have the type that they share, which calls must go through. */
function either(frame: Frame, branches: readonly Expression[]): Expression {
  const values = branches.filter((branch) => branch !== frame.facts.nothing);
  return values.length < 2
    ? (values[0] ?? frame.facts.nothing)
    : frame.facts.wrap(Op.Common, frame.facts.union(values));
}

/** The items of a tuple or an anonymous object, each with the name that it is given or that it ends in. */
function readNamed(frame: Frame, nodes: readonly Node[], sign: string, expected: Expression): [string, Expression][] {
  const { facts, text } = frame;
  const items: [string, Expression][] = [];
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at]!;
    const isNamed = node.type === 'identifier' && at + 1 < nodes.length && isFollowedBy(text, node, sign);
    const hasName = node.type === 'identifier' || node.type === 'member_access_expression';
    const wanted = expected && facts.member(expected, itemName(items.length));
    items.push([
      hasName ? nameIn(text, lastNameOf(node)) : '',
      readExpression(frame, isNamed ? nodes[++at] : node, wanted),
    ]);
  }
  return items;
}

function readInterpolated(frame: Frame, node: Node): Expression {
  const { facts, text } = frame;
  const parts: (string | Expression)[] = [];
  const literal = (start: number, end: number): string => text.slice(start, end).replace(/([{}])\1/g, '$1');
  let at = text.indexOf('"', node.start) + 1;
  for (const { start, end, children } of node.children) {
    parts.push(literal(at, start), children.map((child) => readExpression(frame, child))[0] ?? UNKNOWN);
    at = end;
  }
  return facts.valued(facts.builtin('String'), facts.template([...parts, literal(at, node.end - 1)]));
}

function readBinary(frame: Frame, node: Node, expected: Expression): Expression {
  const { facts, text } = frame;
  const operatorOf = ({ children: [left, right] }: Node): string =>
    left && right ? text.slice(left.end, right.start) : '';
  const isSum = (each: Node): boolean => each.type === 'binary_expression' && PLUS.test(operatorOf(each));
  const operator = operatorOf(node);
  if (operator.includes('??')) {
    const left = readExpression(frame, node.children[0]);
    return either(frame, [left, readExpression(frame, node.children[1], expected || left)]);
  }
  if (!isSum(node)) {
    const operands = node.children.map((operand) => readExpression(frame, operand));
    if (COMPARISON.test(operator)) return frame.builtin('Boolean');
    // Flags keep their type. Other operators may be overloaded to give any.
    return /[|&^]/.test(operator) ? operands[0]! : UNKNOWN;
  }
  const terms: Node[] = [];
  let rest = node;
  for (; isSum(rest); rest = rest.children[0]!) terms.push(rest.children[1]!);
  terms.push(rest);
  terms.reverse();
  const parts = terms.map((term) => (isString(term) ? stringContent(text, term) : readExpression(frame, term)));
  const isText = terms.some((term) => isString(term) || term.type === 'interpolated_string_expression');
  return facts.valued(isText ? facts.builtin('String') : facts.placeholder(), facts.template(parts));
}

function readAssignment(frame: Frame, { children: [left, right] }: Node): Expression {
  const { facts, text } = frame;
  if (!left) return UNKNOWN;
  if (left.type === 'tuple_expression') return readExpression(frame, left, readExpression(frame, right));
  const target = readExpression(frame, left);
  const value = readExpression(frame, right, target);
  const isOwnField = left.type === 'member_access_expression' && left.children[0]?.type === 'this';
  const holder = isOwnField ? frame.enclosingClass?.frame : left.type === 'identifier' ? frame : undefined;
  const variable = holder?.variable(textOf(text, lastNameOf(left)));
  // What a setter is given says nothing about the field.
  const isSet = frame.owner?.role !== 'constructor' && right?.type === 'identifier' && variable?.symbol;
  if (variable && !isSet && right?.type !== 'lambda_expression') {
    facts.note(isFollowedBy(text, left, '+=') ? Note.Appended : Note.Held, variable, value);
  }
  return target;
}
