import { Flag, Kind, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { readAnonymousClass } from './classes.ts';
import { enclosingClassNamed, readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { readParameter } from './methods.ts';
import { readStatement } from './statements.ts';
import { isFollowedBy, isType, isTypeName, textOf, type Node } from './syntax.ts';
import { readType, readTypeArguments, readTypeName } from './types.ts';

export function readCall(frame: Frame, { children }: Node, expected: Expression): Expression {
  const { facts, text } = frame;
  const at = children.findIndex((child) => child.type === 'identifier' && isFollowedBy(text, child, '('));
  const nameNode = children[at];
  if (!nameNode) {
    for (const child of children) readStatement(frame, child);
    return UNKNOWN;
  }
  const name = textOf(text, nameNode);
  let callee = at === 0 ? frame.lookUp('method', name) : facts.member(readReceiver(frame, children), name);
  if (at > 1) {
    const typeArguments = children.slice(1, at).flatMap((child) => (isType(child) ? readType(frame, child) : []));
    if (typeArguments.length) callee = facts.generic(Op.Applied, callee, typeArguments);
  }
  if (expected !== UNKNOWN && mayNeedTarget(text, children)) callee = facts.pair(Op.Targeted, callee, expected);
  const call = readArguments(frame, facts.call(Op.Call, callee), nameNode, children.slice(at + 1));
  frame.addSite(SiteKind.Invocation, nameNode, call);
  return call;
}

export function readCreation(frame: Frame, { children }: Node): Expression {
  const { facts, text } = frame;
  const at = children.findLastIndex(isType);
  const type = children[at];
  if (!type) return UNKNOWN;
  const isGeneric = type.type === 'generic_type';
  const nameNode = (isGeneric && type.children[0]) || type;
  let name: Expression;
  if (at > 0 && isFollowedBy(text, children[0]!, '.')) {
    name = facts.member(readExpression(frame, children[0]), textOf(text, nameNode));
    frame.addSite(SiteKind.Call, nameNode, name);
  } else name = readTypeName(frame, type, SiteKind.Call);
  const typeArguments = isGeneric ? readTypeArguments(frame, type) : [];
  const callee = typeArguments.length ? facts.generic(Op.Applied, name, typeArguments) : name;
  const body = children.at(-1)!.type === 'class_body' ? children.at(-1) : undefined;
  const made = readArguments(frame, facts.call(Op.New, callee), nameNode, children.slice(at + 1, body && -1));
  return body ? readAnonymousClass(frame, body, facts.generic(Op.Instance, name, typeArguments)) : made;
}

/** `this(…)` and `super(…)`. Like an instantiation, they end at the class. */
export function readConstructorCall(frame: Frame, { children }: Node): void {
  const { facts, text, enclosingClass } = frame;
  const at = children.findIndex((child) => isFollowedBy(text, child, '('));
  const keyword = children[at];
  if (!keyword || !enclosingClass || (keyword.type === 'super' && !enclosingClass.hasSuperclass)) return;
  for (const child of children.slice(0, at)) readStatement(frame, child);
  const { declaration } = enclosingClass;
  const callee = keyword.type === 'super' ? facts.receiver(Op.Super, declaration) : facts.declared(declaration);
  frame.addSite(SiteKind.Call, keyword, callee);
  readArguments(frame, facts.call(Op.New, callee), keyword, children.slice(at + 1));
}

export function readArguments(frame: Frame, call: Expression, name: Node, items: readonly Node[]): Expression {
  const { facts, text } = frame;
  const values = items.map((item, position) =>
    readExpression(frame, item, takesType(text, item) ? facts.positional(Op.Expected, call, position) : UNKNOWN),
  );
  facts.setArguments(call, values);
  facts.addWritten(frame.owner, frame.lineOf(name), call);
  return call;
}

export function readLambda(outer: Frame, { children }: Node, expected: Expression): Expression {
  const { facts, text } = outer;
  const frame = outer.inner();
  const lambda = facts.declare(Kind.Function, '');
  lambda.parameters = children.slice(0, -1).map((node, position) => {
    const parameter =
      node.type === 'identifier' ? frame.declare(Kind.Variable, textOf(text, node)) : readParameter(frame, node);
    if (parameter.type === UNKNOWN) parameter.value = facts.positional(Op.ParameterOf, expected, position);
    return parameter;
  });
  const returns: Expression[] = [];
  frame.body = { type: UNKNOWN, returns };
  const body = children.at(-1);
  if (body?.type === 'block') readStatement(frame, body);
  else returns.push(readExpression(frame, body));
  lambda.value = facts.union(returns);
  return facts.declared(lambda);
}

/** It is a function of any arguments that gives what the method would. */
export function readMethodReference(frame: Frame, node: Node, expected: Expression): Expression {
  const { facts, text } = frame;
  const [object] = node.children;
  const nameNode = node.children.at(-1);
  if (!object || !nameNode) return UNKNOWN;
  const lastName = textOf(text, (object.type === 'field_access' && object.children.at(-1)) || object);
  const isName = object.type === 'identifier' || object.type === 'field_access';
  const value = isType(object) ? readType(frame, object) : readExpression(frame, object);
  const isCreation = nameNode === object || nameNode.type !== 'identifier';
  const namesType = isName && (isCreation || (isTypeName(lastName) && !frame.variable(lastName)));
  const receiver = namesType ? facts.generic(Op.Instance, value) : value;
  const reference = facts.declare(Kind.Function, '');
  const rest = facts.declare(Kind.Variable, '');
  rest.flags = Flag.Rest;
  reference.parameters = [rest];
  if (isCreation) reference.value = receiver;
  else {
    const anyArguments = [facts.wrap(Op.Spread, UNKNOWN)];
    const callOn = (target: Expression): Expression =>
      facts.call(Op.Call, facts.member(target, textOf(text, nameNode)), anyArguments);
    reference.value = callOn(receiver);
    frame.addSite(SiteKind.Delegation, nameNode, reference.value);
    // In `Entry::getKey` the first argument is the receiver, and it alone knows the type arguments.
    const first = namesType ? facts.positional(Op.ParameterOf, expected, 0) : UNKNOWN;
    if (first !== UNKNOWN) reference.value = callOn(facts.pair(Op.Narrowed, first, receiver));
  }
  return facts.declared(reference);
}

function readReceiver(frame: Frame, [object, second]: readonly Node[]): Expression {
  if (second?.type !== 'super') return readExpression(frame, object);
  const enclosing = enclosingClassNamed(frame, object!);
  if (enclosing) return frame.facts.receiver(Op.Super, enclosing.declaration);
  return frame.facts.generic(Op.Instance, readExpression(frame, object));
}

function takesType(text: string, node: Node): boolean {
  if (node.type === 'ternary_expression') return node.children.some(isFunction);
  return isFunction(node) || (node.type === 'method_invocation' && mayNeedTarget(text, node.children));
}

/** A static factory whose arguments cannot tell all its type parameters: `toList()`, `comparing(x -> x.name())`. */
function mayNeedTarget(text: string, children: readonly Node[]): boolean {
  const [first] = children;
  if (first?.type !== 'identifier') return false;
  const isBare = isFollowedBy(text, first, '(');
  if (!isBare && !isTypeName(textOf(text, first))) return false;
  return children.length === (isBare ? 1 : 2) || children.some(isFunction);
}

function isFunction({ type }: Node): boolean {
  return type === 'lambda_expression' || type === 'method_reference';
}
