import type * as ast from 'oxc-parser';
import { Kind, Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { documentedType, tagsBefore } from '../jsdoc/annotations.ts';
import { CONSTRUCTOR_MEMBER, RESULT_MEMBER } from '../members.ts';
import { readAssignment } from './assignments.ts';
import { readCall, readTaggedTemplate } from './calls.ts';
import { readClassValue } from './classes.ts';
import { isModuleExports, ownExports } from './commonjs.ts';
import { readFunctionValue } from './functions.ts';
import { readJsx } from './jsx.ts';
import { readDynamicImport } from './modules.ts';
import { readConditional, readLogical } from './narrowing.ts';
import { readArray, readObject } from './objects.ts';
import type { Reader } from './reader.ts';
import { isNamed, keyName, memberName, pathOf, unwrap } from './syntax.ts';
import { readType, readTypeArguments } from './types.ts';

const COMPARISONS = new Set(['==', '!=', '===', '!==', '<', '<=', '>', '>=', 'in', 'instanceof']);
/** Larger numbers index no tuple. */
const LARGEST_POSITION = 255;
/** A longer sum is generated text, and no URL or query. */
const MOST_JOINED = 64;

/** Records the uses in an expression, and gives its value. `context` is the type that is expected of it. */
export function readExpression(reader: Reader, node: ast.Expression, context: Expression = UNKNOWN): Expression {
  const { facts } = reader;
  switch (node.type) {
    case 'Identifier':
      if (node.name === 'undefined') return facts.nothing;
      return narrowed(reader, node, reader.plainLocal(node.name) ?? readUse(reader, node));
    case 'MemberExpression':
      return narrowed(reader, node, readUse(reader, node));
    case 'CallExpression':
    case 'NewExpression':
      return readCall(reader, node);
    case 'Literal':
      return readLiteral(reader, node);
    case 'ThisExpression':
      return reader.flow.get('this') ?? reader.receiver.value;
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return readFunctionValue(reader, node, context);
    case 'ObjectExpression':
      return readObject(reader, node, context);
    case 'ArrayExpression':
      return readArray(reader, node, context);
    case 'BinaryExpression':
      return readBinary(reader, node);
    case 'LogicalExpression':
      return readLogical(reader, node, context);
    case 'ConditionalExpression':
      return readConditional(reader, node, context);
    case 'AssignmentExpression':
      return readAssignment(reader, node, node);
    case 'UnaryExpression':
      readExpression(reader, node.argument);
      if (node.operator === 'void') return facts.nothing;
      if (node.operator === 'typeof') return reader.string;
      return node.operator === '!' || node.operator === 'delete' ? reader.boolean : reader.number;
    case 'UpdateExpression':
      readExpression(reader, node.argument);
      return reader.number;
    case 'TemplateLiteral': {
      const values = node.expressions.map((part) => readExpression(reader, part));
      return joined(reader, templateOf(reader, node, values));
    }
    case 'ChainExpression':
    case 'TSNonNullExpression':
      return readExpression(reader, node.expression, context);
    case 'ParenthesizedExpression': {
      const tags = tagsBefore(reader, node.start);
      if (!tags?.some(({ name }) => name === 'type')) return readExpression(reader, node.expression, context);
      const type = documentedType(reader, tags, 'type');
      readExpression(reader, node.expression, type);
      return asType(reader, type);
    }
    case 'TSAsExpression':
    case 'TSTypeAssertion': {
      const written = node.typeAnnotation;
      if (written.type === 'TSTypeReference' && isNamed(written.typeName, 'const')) {
        return readExpression(reader, node.expression, context);
      }
      const type = readType(reader, written);
      const value = readExpression(reader, node.expression, type);
      return value ? facts.valued(asType(reader, type) || facts.placeholder(), value) : asType(reader, type);
    }
    case 'TSSatisfiesExpression':
      return readExpression(reader, node.expression, readType(reader, node.typeAnnotation));
    case 'TSInstantiationExpression': {
      const generic = readExpression(reader, node.expression);
      return facts.generic(Op.Applied, generic, readTypeArguments(reader, node.typeArguments));
    }
    case 'AwaitExpression':
      if (node.argument.type === 'ImportExpression') return readDynamicImport(reader, node.argument);
      return facts.wrap(Op.Await, readExpression(reader, node.argument));
    case 'ImportExpression':
      return facts.builtin('Promise', [readDynamicImport(reader, node)]);
    case 'YieldExpression':
      return readYield(reader, node);
    case 'SequenceExpression':
      return node.expressions.map((part) => readExpression(reader, part)).at(-1)!;
    case 'TaggedTemplateExpression':
      return readTaggedTemplate(reader, node);
    case 'ClassExpression':
      return readClassValue(reader, node);
    case 'Super':
      return reader.receiver.owner ? facts.receiver(Op.Super, reader.receiver.owner) : UNKNOWN;
    case 'JSXElement':
    case 'JSXFragment':
      readJsx(reader, node);
      return UNKNOWN;
    case 'MetaProperty':
      return node.meta.name === 'import' ? facts.builtin('ImportMeta') : UNKNOWN;
    default:
      return UNKNOWN;
  }
}

/** Records that a name or a member is read or written, and gives what it stands for. */
export function readUse(reader: Reader, wrapped: ast.Expression): Expression {
  const node = unwrap(wrapped);
  const target = readReference(reader, node);
  const hasName = node.type !== 'MemberExpression' || memberName(node) !== undefined;
  if (hasName) reader.site(SiteKind.Reference, node.end - 1, target);
  return target;
}

/** What a name or a member access stands for. The caller says what kind of use it is. */
export function readReference(reader: Reader, wrapped: ast.Expression): Expression {
  const node = unwrap(wrapped);
  if (isModuleExports(reader, node)) return ownExports(reader).value;
  if (node.type === 'Identifier') return reader.name(node.name);
  if (node.type !== 'MemberExpression') return readExpression(reader, wrapped);
  const { facts } = reader;
  const object = readExpression(reader, node.object);
  const name = memberName(node);
  if (name === 'prototype') return facts.generic(Op.Instance, object);
  if (name === CONSTRUCTOR_MEMBER) return facts.wrap(Op.ClassOf, object);
  if (name !== undefined) return facts.member(object, name);
  const property = node.property as ast.Expression;
  const key = readExpression(reader, property);
  const indexed = object && facts.pair(Op.Index, object, key);
  if (property.type !== 'Literal') facts.addWritten(reader.owner, reader.lineAt(property.start), indexed);
  if (!indexed || !mayBeSymbol(reader, property)) return indexed;
  return facts.group(Op.Intersection, [facts.member(object, keyName(property, true)!), indexed]);
}

/** A module-level constant may be a symbol, which members are declared with as `[name]`. */
function mayBeSymbol(reader: Reader, key: ast.Expression): boolean {
  const declaration = key.type === 'Identifier' ? reader.scope.find(key.name, Meaning.Value) : undefined;
  return declaration?.kind === Kind.Import || declaration?.symbol?.type === 'Variable';
}

/** What conditions and assignments have shown about a name or path, or else `plain`. */
export function narrowed({ flow }: Reader, node: ast.Expression, plain: Expression): Expression {
  const path = flow.isEmpty ? undefined : pathOf(node);
  return (path === undefined ? undefined : flow.get(path)) ?? plain;
}

export function readLiteral(reader: Reader, node: ast.Expression & { type: 'Literal' }): Expression {
  const { value } = node;
  if (typeof value === 'string') return reader.facts.text(value);
  if (typeof value === 'boolean') return value ? reader.boolean : reader.false;
  if ('regex' in node) return reader.facts.builtin('RegExp');
  if (value === null) return reader.facts.nothing;
  const isPosition = typeof value === 'number' && Number.isInteger(value) && value <= LARGEST_POSITION;
  return isPosition ? reader.facts.integer(value) : reader.number;
}

/** A cast to `typeof f` or `T['f']` gives a value of that type, and not another name for `f`. */
function asType({ facts }: Reader, type: Expression): Expression {
  return type && facts.union([type, facts.nothing]);
}

function readBinary(reader: Reader, node: ast.BinaryExpression | ast.PrivateInExpression): Expression {
  // Generated code joins thousands of strings, so the left side is followed in a loop.
  const operands: ast.Expression[] = [];
  let left: ast.Expression | ast.PrivateIdentifier = node;
  let isSum = true;
  for (; left.type === 'BinaryExpression'; left = left.left) {
    operands.push(left.right);
    isSum &&= left.operator === '+';
  }
  if (left.type !== 'PrivateIdentifier') operands.push(left);
  let hasText = false;
  const values: Expression[] = [];
  for (const operand of operands.reverse()) {
    values.push(readExpression(reader, operand));
    hasText ||= operand.type === 'TemplateLiteral' || (operand.type === 'Literal' && typeof operand.value === 'string');
  }
  if (COMPARISONS.has(node.operator)) return reader.boolean;
  if (node.operator !== '+') return reader.number;
  const { facts } = reader;
  const mayBeText = isSum && values.length <= MOST_JOINED && !values.includes(reader.number);
  const template = mayBeText ? facts.group(Op.Template, values) : UNKNOWN;
  if (hasText) return joined(reader, template);
  return template ? facts.valued(facts.union([reader.string, reader.number]), template) : reader.stringOrNumber;
}

export function templateOf({ facts }: Reader, { quasis }: ast.TemplateLiteral, values: Expression[]): Expression {
  return facts.template(quasis.flatMap(({ value }, index) => [value.cooked ?? value.raw, values[index] ?? '']));
}

function joined({ facts, string }: Reader, template: Expression): Expression {
  return template ? facts.valued(facts.builtin('String'), template) : string;
}

function readYield(reader: Reader, { argument, delegate }: ast.YieldExpression): Expression {
  const { facts } = reader;
  const value = argument ? readExpression(reader, argument) : facts.nothing;
  reader.frame?.yields.push(delegate ? facts.wrap(Op.Element, value) : value);
  if (!delegate || !value) return UNKNOWN;
  const iterator = facts.call(Op.Call, facts.member(value, '[Symbol.iterator]'));
  return facts.call(Op.Call, facts.member(iterator, RESULT_MEMBER));
}
