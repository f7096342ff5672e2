import { Flow } from '../facts/flow.ts';
import { Op, UNKNOWN, type Expression } from '../facts/model.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { standardName, valueOfPath } from './names.ts';
import { operatorBetween, pathOf, stringContent, type Node } from './syntax.ts';

export interface Condition {
  value: Expression;
  whenTrue: Flow;
  whenFalse: Flow;
}

/** Builtins that are often tested and never narrow a class. */
const PLAIN_TESTS = new Set(['len', 'hasattr', 'getattr', 'callable', 'any', 'all', 'bool']);

/** Reads a test, and gives what is known on each side of it. The caller picks the frame's next flow. */
export function readCondition(frame: Frame, node: Node | undefined): Condition {
  if (node?.type === 'not_operator') {
    const { whenTrue, whenFalse } = readCondition(frame, node.children[0]);
    return { value: frame.facts.builtin('bool'), whenTrue: whenFalse, whenFalse: whenTrue };
  }
  if (node?.type === 'boolean_operator' && node.children.length === 2) return readLogical(frame, node);
  const value = node?.type === 'boolean_operator' ? UNKNOWN : readExpression(frame, node);
  const condition = { value, whenTrue: frame.flow.fork(), whenFalse: frame.flow.fork() };
  if (node?.type === 'call') narrowByCall(frame, node, condition);
  else if (node?.type === 'comparison_operator' && node.children.length === 2) narrowByEquality(frame, node, condition);
  else if (node?.type === 'true') condition.whenFalse.ended = true;
  else if (node?.type === 'false') condition.whenTrue.ended = true;
  return condition;
}

/** An instance of the class, or of one of the classes, that `isinstance` or `except` names. Records no uses. */
export function instanceOf(frame: Frame, node: Node | undefined): Expression {
  const { facts, text } = frame;
  if (node?.type === 'tuple' || node?.type === 'binary_operator') {
    return facts.union(node.children.map((child) => instanceOf(frame, child)));
  }
  const ownClassOf = subjectOfType(frame, node);
  if (ownClassOf) return valueOfPath(frame, ownClassOf);
  const path = pathOf(text, node);
  return path ? facts.generic(Op.Instance, valueOfPath(frame, path)) : UNKNOWN;
}

function readLogical(frame: Frame, { children: [leftNode, rightNode] }: Node): Condition {
  const { facts } = frame;
  const isAnd = operatorBetween(frame.text, leftNode!, rightNode!) === 'and';
  const left = readCondition(frame, leftNode);
  frame.flow = isAnd ? left.whenTrue : left.whenFalse;
  const right = readCondition(frame, rightNode);
  if (isAnd) return { ...right, whenFalse: Flow.join([left.whenFalse, right.whenFalse], facts) };
  return {
    value: facts.union([left.value, right.value]),
    whenTrue: Flow.join([left.whenTrue, right.whenTrue], facts),
    whenFalse: right.whenFalse,
  };
}

function narrowByCall(frame: Frame, { children: [callee, first, second] }: Node, condition: Condition): void {
  const { facts } = frame;
  const path = pathOf(frame.text, first?.type === 'named_expression' ? first.children[0] : first);
  const test = path && standardName(frame, callee);
  if (!path || PLAIN_TESTS.has(test!)) return;
  const subject = valueOfPath(frame, path);
  if (test === 'isinstance' || test === 'issubclass') {
    const instance = instanceOf(frame, second);
    const type = test === 'isinstance' ? instance : facts.wrap(Op.ClassOf, instance);
    narrow(frame, condition.whenTrue, path, facts.pair(Op.Narrowed, subject, type));
    narrow(frame, condition.whenFalse, path, facts.pair(Op.Excluded, subject, type));
  } else {
    narrow(frame, condition.whenTrue, path, facts.pair(Op.Guarded, subject, condition.value));
  }
}

/** `type(x) is Class`, and `x.kind == "literal"`. */
function narrowByEquality(frame: Frame, { children: [left, right] }: Node, condition: Condition): void {
  const { facts, text } = frame;
  if (left!.type !== 'call' && left!.type !== 'attribute') return;
  const operator = operatorBetween(text, left!, right!);
  const isEqual = operator === '==' || operator === 'is';
  if (!isEqual && operator !== '!=' && operator !== 'isnot') return;
  const typed = subjectOfType(frame, left);
  const literal = left!.type === 'attribute' ? stringContent(text, right) : undefined;
  const path = typed ?? (literal && pathOf(text, left!.children[0]));
  if (!path) return;
  const subject = valueOfPath(frame, path);
  const narrowed = typed
    ? facts.pair(Op.Narrowed, subject, instanceOf(frame, right))
    : facts.pair(
        Op.Discriminated,
        subject,
        facts.keyword(facts.text(literal!.value), pathOf(text, left!.children[1]) ?? ''),
      );
  narrow(frame, isEqual ? condition.whenTrue : condition.whenFalse, path, narrowed);
}

/** The `x` of `type(x)` or `x.__class__`. */
function subjectOfType(frame: Frame, node: Node | undefined): string | undefined {
  const [first, second] = node?.children ?? [];
  if (node?.type === 'call' && standardName(frame, first) === 'type') return pathOf(frame.text, second);
  const isClassAttribute = node?.type === 'attribute' && pathOf(frame.text, second) === '__class__';
  return isClassAttribute ? pathOf(frame.text, first) : undefined;
}

function narrow(frame: Frame, flow: Flow, path: string, value: Expression): void {
  frame.flow = flow;
  frame.narrow(path, value);
}
