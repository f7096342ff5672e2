import { Note, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { readCall, readCreation, readLambda, readMethodReference } from './calls.ts';
import type { EnclosingClass, Frame } from './frame.ts';
import { readPattern, readStatement } from './statements.ts';
import { isType, nextToken, stringContent, textOf, type Node } from './syntax.ts';
import { arrayOf, readQualifiedName, readType } from './types.ts';

const COMPARISON = /[=!]=|&&|\|\||<(?!<)|>(?!>)/y;
/** After a package, as in `java.util.UUID`, and not after a variable, as in `config.LIMIT`. */
const TYPE_AFTER_ONE_NAME = /^\p{Lu}.*\p{Ll}/u;
const TYPE_AFTER_MORE_NAMES = /^\p{Lu}[^_]*$/u;

/** `expected` is the type that the place asks for, which lambdas and generic calls take theirs from. */
export function readExpression(frame: Frame, node: Node | undefined, expected = UNKNOWN): Expression {
  if (!node) return UNKNOWN;
  const { facts, text } = frame;
  const { children } = node;
  switch (node.type) {
    case 'identifier': {
      const name = frame.lookUp('variable', textOf(text, node));
      frame.addSite(SiteKind.Reference, node, name);
      return name;
    }
    case 'method_invocation':
      return readCall(frame, node, expected);
    case 'field_access':
      return readFieldAccess(frame, node);
    case 'object_creation_expression':
      return readCreation(frame, node);
    case 'lambda_expression':
      return readLambda(frame, node, expected);
    case 'method_reference':
      return readMethodReference(frame, node, expected);
    case 'this':
      return frame.enclosingClass?.self ?? UNKNOWN;
    case 'super':
      return frame.enclosingClass ? facts.receiver(Op.Super, frame.enclosingClass.declaration) : UNKNOWN;
    case 'string_literal':
      return facts.text(stringContent(text, node));
    case 'null_literal':
      return facts.nothing;
    case 'true':
    case 'false':
      return frame.shared(node.type, () => facts.valued(facts.builtin('Boolean'), facts.truth(node.type === 'true')));
    case 'character_literal':
      return frame.builtin('Character');
    case 'decimal_integer_literal':
    case 'hex_integer_literal':
    case 'octal_integer_literal':
    case 'binary_integer_literal':
      return frame.builtin('lL'.includes(text[node.end - 1]!) ? 'Long' : 'Integer');
    case 'decimal_floating_point_literal':
    case 'hex_floating_point_literal':
      return frame.builtin('fF'.includes(text[node.end - 1]!) ? 'Float' : 'Double');
    case 'class_literal':
      return facts.builtin('Class', [readType(frame, children[0])]);
    case 'binary_expression':
      return readBinary(frame, node);
    case 'unary_expression':
    case 'update_expression': {
      const operand = readExpression(frame, children[0]);
      return text[node.start] === '!' ? frame.builtin('Boolean') : operand;
    }
    case 'assignment_expression':
      return readAssignment(frame, node);
    case 'ternary_expression':
      readExpression(frame, children[0]);
      return facts.union(children.slice(1).map((branch) => readExpression(frame, branch, expected)));
    case 'cast_expression': {
      const [type = UNKNOWN] = children.filter(isType).map((each) => readType(frame, each));
      readExpression(frame, children.at(-1), type);
      return type;
    }
    case 'instanceof_expression':
      readExpression(frame, children[0]);
      readPattern(frame, children.slice(1));
      return frame.builtin('Boolean');
    case 'array_access': {
      const array = readExpression(frame, children[0]);
      readExpression(frame, children[1]);
      return facts.wrap(Op.Element, array);
    }
    case 'array_creation_expression':
      return readArrayCreation(frame, node);
    case 'array_initializer':
    case 'element_value_array_initializer':
      return facts.group(
        Op.Sequence,
        children.map((item) => readExpression(frame, item)),
      );
    default:
      readStatement(frame, node);
      return UNKNOWN;
  }
}

/** The class that `Name.this` or `Name.super` means, if it is one around this place. */
export function enclosingClassNamed({ enclosingClass, text }: Frame, name: Node): EnclosingClass | undefined {
  const written = textOf(text, name.children.at(-1) ?? name);
  let candidate = enclosingClass;
  while (candidate && candidate.declaration.name !== written) candidate = candidate.frame.parent?.enclosingClass;
  return candidate;
}

function readFieldAccess(frame: Frame, node: Node): Expression {
  const [object] = node.children;
  const field = node.children.at(-1);
  if (!object || !field || object === field) return UNKNOWN;
  if (field.type === 'this') return enclosingClassNamed(frame, object)?.self ?? UNKNOWN;
  const member =
    readQualifiedName(frame, node, object.type === 'identifier' ? TYPE_AFTER_ONE_NAME : TYPE_AFTER_MORE_NAMES) ??
    frame.facts.member(readExpression(frame, object), textOf(frame.text, field));
  frame.addSite(SiteKind.Reference, field, member);
  return member;
}

function readBinary(frame: Frame, node: Node): Expression {
  const { facts, text } = frame;
  const operatorOf = (binary: Node): number => nextOperator(text, binary.children[0]?.end ?? binary.start);
  const isSum = (each: Node): boolean =>
    each.type === 'binary_expression' && each.children.length === 2 && text[operatorOf(each)] === '+';
  if (!isSum(node)) {
    const operands = node.children.map((operand) => readExpression(frame, operand));
    COMPARISON.lastIndex = operatorOf(node);
    return COMPARISON.test(text) ? frame.builtin('Boolean') : facts.union(operands);
  }
  const terms: Node[] = [];
  let rest = node;
  for (; isSum(rest); rest = rest.children[0]!) terms.push(rest.children[1]!);
  terms.push(rest);
  terms.reverse();
  const isText = ({ type }: Node): boolean => type === 'string_literal';
  const parts = terms.map((term) => (isText(term) ? stringContent(text, term) : readExpression(frame, term)));
  if (terms.some(isText)) return facts.valued(facts.builtin('String'), facts.template(parts));
  if (terms.some(({ type }) => type.endsWith('_literal'))) return facts.union(parts as Expression[]);
  // It may join texts or add numbers.
  return facts.valued(facts.placeholder(), facts.template(parts));
}

/** Brackets around an operand are not part of its node. */
function nextOperator(text: string, offset: number): number {
  let at = nextToken(text, offset);
  while (text[at] === ')') at = nextToken(text, at + 1);
  return at;
}

function readAssignment(frame: Frame, { children: [left, right] }: Node): Expression {
  const { facts, text } = frame;
  if (!left) return UNKNOWN;
  const target = readExpression(frame, left);
  const value = readExpression(frame, right, target);
  const isOwnField = left.type === 'field_access' && left.children[0]?.type === 'this';
  const holder = isOwnField ? frame.enclosingClass?.frame : left.type === 'identifier' ? frame : undefined;
  const variable = holder?.variable(textOf(text, left.children.at(-1) ?? left));
  // What a setter is given says nothing about the field.
  const isSet = frame.owner?.role !== 'constructor' && right?.type === 'identifier' && holder !== frame;
  if (variable && !isSet)
    facts.note(text[nextToken(text, left.end)] === '=' ? Note.Held : Note.Appended, variable, value);
  return target;
}

function readArrayCreation(frame: Frame, node: Node): Expression {
  const element = node.children.find(isType);
  if (!element) return UNKNOWN;
  const type = readType(frame, element);
  let brackets = '';
  let at = element.end;
  for (const child of node.children) {
    if (child.start < at) continue;
    readExpression(frame, child);
    brackets += frame.text.slice(at, child.start);
    at = child.end;
  }
  return arrayOf(frame, type, (brackets + frame.text.slice(at, node.end)).split('[').length - 1);
}
