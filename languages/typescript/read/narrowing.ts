import type * as ast from 'oxc-parser';
import { Flow } from '../../facts/flow.ts';
import { Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import { readCall } from './calls.ts';
import { narrowed, readExpression } from './expressions.ts';
import type { Reader } from './reader.ts';
import { isReference, memberName, pathOf, stringOf, unwrap } from './syntax.ts';

interface Condition {
  value: Expression;
  whenTrue: Flow;
  whenFalse: Flow;
}

/** Reads an expression, and gives what is known when it was true and when it was false. */
export function readCondition(reader: Reader, node: ast.Expression, context: Expression = UNKNOWN): Condition {
  switch (node.type) {
    case 'ChainExpression':
      return readCondition(reader, node.expression, context);
    case 'ParenthesizedExpression':
      if (reader.comments.blockBefore(node.start)) break;
      return readCondition(reader, node.expression, context);
    case 'UnaryExpression': {
      if (node.operator !== '!') break;
      const { whenTrue, whenFalse } = readCondition(reader, node.argument);
      return { value: reader.boolean, whenTrue: whenFalse, whenFalse: whenTrue };
    }
    case 'LogicalExpression':
      return readLogicalCondition(reader, node, context);
    case 'BinaryExpression':
      return readComparison(reader, node);
    case 'CallExpression':
      return readGuard(reader, node);
  }
  return undecided(reader, readExpression(reader, node, context));
}

export function readLogical(reader: Reader, node: ast.LogicalExpression, context: Expression): Expression {
  const { flow, assignedPaths } = reader;
  const mark = assignedPaths.length;
  const { value } = readLogicalCondition(reader, node, context);
  resume(reader, flow, mark);
  return value;
}

export function readConditional(reader: Reader, node: ast.ConditionalExpression, context: Expression): Expression {
  const { flow, assignedPaths } = reader;
  const mark = assignedPaths.length;
  const { whenTrue, whenFalse } = readCondition(reader, node.test);
  reader.flow = whenTrue;
  const consequent = readExpression(reader, node.consequent, context);
  reader.flow = whenFalse;
  const alternate = readExpression(reader, node.alternate, context);
  resume(reader, flow, mark);
  return reader.facts.union([consequent, alternate]);
}

/** Goes on from what was known before some branches, less what was assigned since `mark`. */
export function resume(reader: Reader, before: Flow, mark: number): void {
  const { assignedPaths } = reader;
  reader.flow = before;
  for (let next = mark; next < assignedPaths.length && !before.isEmpty; next++) {
    before.assign(assignedPaths[next]!, undefined);
  }
}

/** A closure or a loop's body may run after any other assignment, so the latest one tells nothing there. */
export function forgetAssignments({ flow, trackedNames }: Reader): void {
  if (flow.isEmpty) return;
  for (const name of trackedNames) if (flow.get(name) !== undefined) flow.assign(name, undefined);
}

/** Notes what `subject === literal` shows, as in `typeof x === 'string'` and `x.kind === Kind.Leaf`. */
export function narrowByEquality(
  reader: Reader,
  subject: ast.Expression,
  literal: ast.Expression,
  whenEqual: Flow,
  whenUnequal?: Flow,
): void {
  const { facts } = reader;
  const node = unwrap(subject);
  const text = stringOf(literal);
  if (node.type === 'UnaryExpression' && node.operator === 'typeof') {
    const type = text === 'string' ? reader.string : text === 'number' ? reader.number : UNKNOWN;
    if (type) narrowToType(reader, node.argument, type, whenEqual, whenUnequal);
    return;
  }
  if (node.type !== 'MemberExpression') return;
  const isConstant = literal.type === 'MemberExpression' && isReference(literal);
  if (text === undefined && !isConstant) return;
  const path = pathOf(node.object);
  const name = memberName(node);
  if (!path || !name) return;
  const value = text === undefined ? valueOfPath(reader, literal) : facts.text(text);
  const object = valueOfPath(reader, node.object);
  const test = facts.keyword(value, name);
  whenEqual.narrow(path, facts.pair(Op.Discriminated, object, test));
  whenUnequal?.narrow(path, facts.pair(Op.Excluded, object, test));
}

function undecided({ flow }: Reader, value: Expression): Condition {
  return { value, whenTrue: flow.fork(), whenFalse: flow.fork() };
}

function readLogicalCondition(reader: Reader, node: ast.LogicalExpression, context: Expression): Condition {
  const { facts, flow, assignedPaths } = reader;
  const mark = assignedPaths.length;
  const left = readCondition(reader, node.left, context);
  const isAnd = node.operator === '&&';
  reader.flow = isAnd ? left.whenTrue : left.whenFalse;
  const right = readCondition(reader, node.right, context || (isAnd ? UNKNOWN : left.value));
  resume(reader, flow, mark);
  // With nothing in it, the union never reads as another name for its right side.
  const value = facts.union([isAnd ? facts.nothing : left.value, right.value]);
  if (isAnd) return { value, whenTrue: right.whenTrue, whenFalse: flow.fork() };
  return { value, whenTrue: Flow.join([left.whenTrue, right.whenTrue], facts), whenFalse: right.whenFalse };
}

function readComparison(reader: Reader, node: ast.BinaryExpression | ast.PrivateInExpression): Condition {
  const condition = undecided(reader, readExpression(reader, node));
  const { whenTrue, whenFalse } = condition;
  const { left, right, operator } = node;
  if (left.type === 'PrivateIdentifier') return condition;
  if (operator === 'instanceof' && isReference(right)) {
    narrowToType(reader, left, reader.facts.generic(Op.Instance, valueOfPath(reader, right)), whenTrue, whenFalse);
  } else if (/^[=!]=/.test(operator)) {
    const [whenEqual, whenUnequal] = operator[0] === '=' ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
    const [subject, literal] = left.type === 'Literal' ? [right, left] : [left, right];
    narrowByEquality(reader, subject, literal, whenEqual, whenUnequal);
  }
  return condition;
}

/** Any call may be a type guard for its first argument. The linker knows whether it is. */
function readGuard(reader: Reader, node: ast.CallExpression): Condition {
  const values: Expression[] = [];
  const condition = undecided(reader, readCall(reader, node, values));
  const [first] = node.arguments;
  const path = first && first.type !== 'SpreadElement' && values.length === node.arguments.length && pathOf(first);
  if (path && condition.value) {
    condition.whenTrue.narrow(path, reader.facts.pair(Op.Guarded, values[0]!, condition.value));
    condition.whenFalse.narrow(path, reader.facts.pair(Op.Excluded, values[0]!, condition.value));
  }
  return condition;
}

function narrowToType(reader: Reader, node: ast.Expression, type: Expression, whenSo: Flow, whenNot?: Flow): void {
  const path = pathOf(node);
  if (!path || !type) return;
  const subject = valueOfPath(reader, node);
  whenSo.narrow(path, reader.facts.pair(Op.Narrowed, subject, type));
  whenNot?.narrow(path, reader.facts.pair(Op.Excluded, subject, type));
}

/** The value of a path that was read before, without recording its uses a second time. */
function valueOfPath(reader: Reader, wrapped: ast.Expression): Expression {
  const node = unwrap(wrapped);
  let plain = reader.receiver.value;
  if (node.type === 'Identifier') plain = reader.name(node.name);
  else if (node.type === 'MemberExpression')
    plain = reader.facts.member(valueOfPath(reader, node.object), memberName(node)!);
  return narrowed(reader, node, plain);
}
