import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import { Flag, Kind, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { childOfType, isFollowedBy, nextToken } from '../../tree-sitter/tokens.ts';
import { INDEXER, MAPS_ROUTE } from '../names.ts';
import { readExpression, readReceiver } from './expressions.ts';
import type { Frame } from './frame.ts';
import { readParameters } from './methods.ts';
import { readStatement } from './statements.ts';
import { isString, lastNameOf, nameIn, stringContent, type Node } from './syntax.ts';
import { readType, readTypeArguments, readTypeName } from './types.ts';

export function readCall(frame: Frame, { children: [head, ...items] }: Node): Expression {
  const { facts, text } = frame;
  if (!head) return UNKNOWN;
  const isMember = head.type === 'member_access_expression' || head.type === 'conditional_access_expression';
  const simple = isMember ? head.children[1] : head;
  if (simple?.type !== 'identifier' && simple?.type !== 'generic_name') {
    return readArguments(frame, facts.call(Op.Call, readExpression(frame, head)), head, items);
  }
  const nameNode = lastNameOf(simple);
  const name = nameIn(text, nameNode);
  if (name === 'nameof' && !isMember && items[0]) {
    readExpression(frame, items[0]);
    return facts.text(nameIn(text, lastNameOf(items[0])));
  }
  let callee = isMember ? facts.member(readReceiver(frame, head), name) : frame.lookUp('value', name);
  if (simple !== nameNode) callee = facts.generic(Op.Applied, callee, readTypeArguments(frame, simple));
  const call = facts.call(Op.Call, callee);
  if (isMember && MAPS_ROUTE.test(name)) nameHandler(frame, name, items);
  readArguments(frame, call, nameNode, items);
  frame.addSite(SiteKind.Invocation, nameNode, call);
  return call;
}

export function readIndexer(frame: Frame, object: Expression, node: Node, items: readonly Node[]): Expression {
  const { facts, text } = frame;
  const call = facts.call(Op.Call, facts.member(object, INDEXER));
  facts.setArguments(call, readValues(frame, items, call));
  frame.addSite(SiteKind.Delegation, items[0] ?? node, call);
  const isSlice = items[0]?.type === 'range_expression' && text[items[0].start] !== '(';
  return isSlice ? object : call;
}

/** `new T(…) { … }`, and `new(…)`, which makes what is expected of it. */
export function readCreation(frame: Frame, node: Node, expected: Expression): Expression {
  const { facts } = frame;
  const items = [...node.children];
  const type = node.type === 'object_creation_expression' ? items.shift() : undefined;
  const initialiser = items.at(-1)?.type === 'initializer_expression' ? items.pop() : undefined;
  let callee: Expression;
  if (type && type.type !== 'predefined_type') {
    callee = readTypeName(frame, type, SiteKind.Instantiation);
    const typeArguments = readTypeArguments(frame, type);
    if (typeArguments.length) callee = facts.generic(Op.Applied, callee, typeArguments);
  } else {
    callee = facts.wrap(Op.ClassOf, type ? readType(frame, type) : expected);
    if (!type) frame.addSite(SiteKind.Instantiation, node, callee);
  }
  const made = readArguments(frame, facts.call(Op.New, callee), node, items);
  if (!initialiser) return made;
  const settings = readInitialiser(frame, initialiser, made);
  // To those who look for URLs and the like, these are its options.
  if (!items.length) facts.setArguments(made, settings);
  return made;
}

/** The `{ … }` of an object, collection or array. Gives the texts and objects that it assigns, as keywords. */
export function readInitialiser(frame: Frame, { children }: Node, made: Expression): Expression[] {
  const { facts, text } = frame;
  return children.flatMap((item) => {
    const [left, right] = item.children;
    const isAssigned = item.type === 'assignment_expression' || item.type === 'with_initializer';
    if (isAssigned && left?.type === 'identifier') {
      const member = facts.member(made, nameIn(text, left));
      frame.addSite(SiteKind.Reference, left, member);
      const value = readExpression(frame, right, member);
      return right && isTargetTyped(right) ? [] : facts.keyword(value, nameIn(text, left));
    }
    if (isAssigned && left?.type === 'element_binding_expression') {
      readExpression(frame, right, readIndexer(frame, made, left, left.children));
    } else if (isTargetTyped(item)) {
      const add = facts.call(Op.Call, facts.member(made, 'Add'));
      facts.setArguments(add, readValues(frame, item.type === 'initializer_expression' ? item.children : [item], add));
    } else readExpression(frame, item);
    return [];
  });
}

/** `: this(…)` and `: base(…)`. Like an instantiation, they end at the class. */
export function readConstructorCall(frame: Frame, { children: [keyword, ...items] }: Node): void {
  const { facts, enclosingClass } = frame;
  if (!keyword || !enclosingClass) return;
  const { declaration } = enclosingClass;
  const callee = keyword.type === 'base' ? facts.receiver(Op.Super, declaration) : facts.declared(declaration);
  // Without a base class, `: base()` is `Object`'s.
  if (keyword.type === 'this' || items.length || enclosingClass.hasSuperclass)
    frame.addSite(SiteKind.Call, keyword, callee);
  readArguments(frame, facts.call(Op.New, callee), keyword, items);
}

export function readArguments(frame: Frame, call: Expression, name: Node, items: readonly Node[]): Expression {
  frame.facts.setArguments(call, readValues(frame, items, call));
  frame.facts.addWritten(frame.owner, frame.lineOf(name), call);
  return call;
}

/** The arguments of a call. Those of an `attribute` may also assign its properties. */
export function readValues(frame: Frame, items: readonly Node[], call: Expression, attribute = UNKNOWN): Expression[] {
  const { facts, text } = frame;
  const values: Expression[] = [];
  for (let at = 0; at < items.length; at++) {
    let item = items[at]!;
    let name: Node | undefined;
    if (attribute && item.type === 'assignment_expression' && item.children[1])
      [name, item] = item.children as [Node, Node];
    else if (at + 1 < items.length && isArgumentName(text, item)) [name, item] = [item, items[++at]!];
    if (name && isFollowedBy(text, name, '='))
      frame.addSite(SiteKind.Reference, name, facts.member(attribute, nameIn(text, name)));
    const takesType = isTargetTyped(item);
    const value = readExpression(frame, item, takesType ? facts.positional(Op.Expected, call, values.length) : UNKNOWN);
    // What takes its type from the overload cannot help to choose it.
    const given = takesType && !isLambda(item) && !statesType(item) ? facts.valued(facts.placeholder(), value) : value;
    values.push(name ? facts.keyword(given, nameIn(text, name)) : given);
  }
  return values;
}

export function readLambda(outer: Frame, node: Node, expected: Expression): Expression {
  const { facts, text } = outer;
  const { children } = node;
  const frame = outer.inner();
  const lambda = facts.declare(Kind.Function, '');
  const handler = outer.file.handlers.get(node);
  if (handler) frame.owner = lambda.symbol = handler;
  const list = childOfType(node, 'parameter_list');
  lambda.parameters = list
    ? readParameters(frame, list)
    : children.flatMap((each) =>
        each.type === 'implicit_parameter' ? frame.declare(Kind.Variable, nameIn(text, each)) : [],
      );
  lambda.parameters.forEach((parameter, position) => {
    if (parameter.type === UNKNOWN) parameter.value = facts.positional(Op.ParameterOf, expected, position);
  });
  // `delegate { … }` fits any parameters.
  if (!list && node.type === 'anonymous_method_expression') {
    lambda.parameters = [Object.assign(facts.declare(Kind.Variable, ''), { flags: Flag.Rest })];
  }
  const returns: Expression[] = [];
  frame.body = { type: UNKNOWN, returns };
  for (const each of children) if (each.type === 'attribute_list') readStatement(frame, each);
  const body = children.at(-1);
  if (body?.type === 'block') readStatement(frame, body);
  else returns.push(readExpression(frame, body));
  const isAsync = text.slice(node.start, children[0]?.start).includes('async');
  lambda.value = isAsync ? facts.builtin('Task$1', [facts.union(returns)]) : facts.union(returns);
  return facts.declared(lambda);
}

/** The lambda in `app.MapGet("/users", …)` is a function, named by its route. */
function nameHandler({ text, file, owner }: Frame, method: string, items: readonly Node[]): void {
  const [path] = items;
  const node = items.at(-1);
  if (!path || !node || !isString(path) || !isLambda(node)) return;
  const verb = /^Map(Get|Post|Put|Patch|Delete)$/.exec(method)?.[1]!.toUpperCase() ?? 'ALL';
  const symbol: OutlineSymbol = file.outline.add(owner, node, {
    name: `${verb} ${stringContent(text, path) || '/'}`,
    type: 'Function',
    start: file.lines.at(node.start),
    end: file.lines.at(node.end - 1),
    signature: text.slice(node.start, node.children.at(-1)?.start),
    exported: false,
    role: 'route',
  });
  file.handlers.set(node, symbol);
}

function isArgumentName(text: string, node: Node): boolean {
  if (node.type !== 'identifier') return false;
  const next = text[nextToken(text, node.end)];
  return next === ':' || next === '=';
}

function isLambda({ type }: Node): boolean {
  return type === 'lambda_expression' || type === 'anonymous_method_expression';
}

/** `out Order order`, unlike `out var order`. */
function statesType({ type, children }: Node): boolean {
  return type === 'declaration_expression' && children[0]?.type !== 'implicit_type';
}

function isTargetTyped(node: Node): boolean {
  switch (node.type) {
    case 'implicit_object_creation_expression':
    case 'collection_expression':
    case 'initializer_expression':
    case 'declaration_expression':
      return true;
    case 'conditional_expression':
    case 'tuple_expression':
      return node.children.some(isTargetTyped);
    default:
      return isLambda(node);
  }
}
