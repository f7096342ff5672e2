import type * as ast from 'oxc-parser';
import type { Reader } from './reader.ts';
import { isFunction, isNamed, memberName, stringOf, type FunctionValue } from './syntax.ts';

const TEST_FUNCTIONS = new Set(['it', 'test', 'specify', 'fit', 'xit', 'xtest', 'bench']);
/** `test.describe(…)` and its like take a title too, but are no test case. */
const NOT_TEST_CASES = /^(?:describe|suite|step|before|after)/;
const HTTP_METHODS = new Set(['get', 'post', 'put', 'patch', 'delete', 'head', 'options', 'all']);

interface InlineHandler {
  node: FunctionValue;
  name: string;
  role: 'test' | 'route';
}

/** The function that a call registers as a test case or a route, with the name that people know it by. */
export function inlineHandlerOf(
  reader: Reader,
  call: ast.CallExpression | ast.NewExpression,
): InlineHandler | undefined {
  const node = call.arguments.findLast((argument) => isFunction(argument));
  if (!node || call.type === 'NewExpression') return undefined;
  const first = call.arguments[0]!;
  if (first !== node && isTestFunction(call.callee)) {
    const title = (stringOf(first) ?? reader.text.slice(first.start, first.end).replaceAll('`', '')).trim();
    return title ? { node, name: title.replace(/\s+/g, ' '), role: 'test' } : undefined;
  }
  const route = routeOf(call);
  // An HTTP client's callback takes an error first.
  const isCallback = node.params[0] && (isNamed(node.params[0], 'err') || isNamed(node.params[0], 'error'));
  return route && !isCallback ? { node, name: route, role: 'route' } : undefined;
}

/** `it`, `test.only`, `it.each(table)`, `Deno.test` and so on. */
function isTestFunction(callee: ast.Expression): boolean {
  switch (callee.type) {
    case 'Identifier':
      return TEST_FUNCTIONS.has(callee.name);
    case 'MemberExpression': {
      const name = memberName(callee) ?? '';
      if (name === 'test' && (isNamed(callee.object, 'Deno') || isNamed(callee.object, 't'))) return true;
      return !NOT_TEST_CASES.test(name) && isTestFunction(callee.object);
    }
    case 'CallExpression':
      return callee.callee.type === 'MemberExpression' && isTestFunction(callee.callee);
    case 'TaggedTemplateExpression':
      return isTestFunction(callee.tag);
    default:
      return false;
  }
}

function routeOf({ callee, arguments: [first] }: ast.CallExpression): string | undefined {
  if (callee.type !== 'MemberExpression') return undefined;
  const method = memberName(callee) ?? '';
  if (!HTTP_METHODS.has(method)) return undefined;
  const path = stringOf(first) ?? chainedPath(callee.object);
  return path && /^[/*]\S*$/.test(path) ? `${method.toUpperCase()} ${path}` : undefined;
}

/** The path in `router.route('/path').get(…).post(…)`. */
function chainedPath(node: ast.Expression): string | undefined {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  return memberName(node.callee) === 'route' ? stringOf(node.arguments[0]) : chainedPath(node.callee.object);
}
