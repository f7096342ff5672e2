import type * as ast from 'oxc-parser';

export type FunctionValue = ast.Function | ast.ArrowFunctionExpression;

/** Strips parentheses, casts and the other wrappers that leave a value as it is. */
export function unwrap(node: ast.Expression): ast.Expression {
  for (;;) {
    switch (node.type) {
      case 'ParenthesizedExpression':
      case 'ChainExpression':
      case 'TSNonNullExpression':
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSTypeAssertion':
      case 'TSInstantiationExpression':
        node = node.expression;
        break;
      default:
        return node;
    }
  }
}

/** The `c` of `a = b = c`. */
export function finalValue(node: ast.Expression): ast.Expression {
  let value = unwrap(node);
  while (value.type === 'AssignmentExpression' && value.operator === '=') value = unwrap(value.right);
  return value;
}

export function isFunction(node: ast.Node): node is FunctionValue {
  return node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression';
}

export function isNamed(node: ast.Node, name: string): boolean {
  return node.type === 'Identifier' && node.name === name;
}

export function isNullish(node: ast.Expression): boolean {
  if (node.type === 'Literal') return node.raw === 'null';
  return isNamed(node, 'undefined') || (node.type === 'UnaryExpression' && node.operator === 'void');
}

export function stringOf(node: ast.Node | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  if (node?.type !== 'TemplateLiteral' || node.expressions.length) return undefined;
  return node.quasis[0]!.value.cooked ?? undefined;
}

/** The name in `a.name`, `a.#name` or `a['name']`. */
export function memberName({ computed, property }: ast.MemberExpression): string | undefined {
  if (computed) return stringOf(property);
  return property.type === 'PrivateIdentifier' ? `#${property.name}` : property.name;
}

/** The name that a member is declared with. A computed one keeps its brackets: `[Symbol.iterator]`. */
export function keyName(key: ast.PropertyKey, computed: boolean): string | undefined {
  if (key.type === 'Identifier' && !computed) return key.name;
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  if (key.type === 'Literal') return String(key.value);
  const path = pathOf(key);
  return path ? `[${path}]` : stringOf(key);
}

/** `a`, `this.a` or `a.b.c` as text, and nothing for any other expression. */
export function pathOf(wrapped: ast.Expression): string | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'ThisExpression') return 'this';
  if (node.type !== 'MemberExpression') return undefined;
  const name = memberName(node);
  const object = name && pathOf(node.object);
  return object ? `${object}.${name}` : undefined;
}

/** Whether the value is only another name for something. */
export function isReference(node: ast.Expression): boolean {
  return pathOf(node) !== undefined && node.type !== 'ThisExpression' && !isNullish(node);
}

/** The specifier in `require('specifier')`. */
export function requiredSpecifier(node: ast.Expression): string | undefined {
  if (node.type !== 'CallExpression' || node.arguments.length !== 1) return undefined;
  return isNamed(node.callee, 'require') ? stringOf(node.arguments[0]) : undefined;
}

/** Whether this is `require('x')` or a member of it. */
export function isRequired(wrapped: ast.Expression): boolean {
  const node = unwrap(wrapped);
  return node.type === 'MemberExpression' ? isRequired(node.object) : requiredSpecifier(node) !== undefined;
}

/** Whether the type that is expected of this value could tell a function in it what its parameters are. */
export function usesContext(node: ast.Expression): boolean {
  switch (node.type) {
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'ObjectExpression':
    case 'ArrayExpression':
      return true;
    case 'ConditionalExpression':
      return usesContext(node.consequent) || usesContext(node.alternate);
    case 'LogicalExpression':
      return usesContext(node.right);
    case 'ParenthesizedExpression':
      return usesContext(node.expression);
    default:
      return false;
  }
}
