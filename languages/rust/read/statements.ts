import { Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import { Scope } from '../../facts/scope.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { itemsAmong, readItems } from './items.ts';
import { readPattern } from './patterns.ts';
import { isItem, isType, positionAfter, type Node } from './syntax.ts';
import { readType } from './types.ts';

export function readBlock(outer: Frame, node: Node): Expression {
  let frame = outer;
  let statements = node.children;
  if (statements.some((each) => isItem(each) || each.type === 'macro_invocation')) {
    const items = itemsAmong(outer, statements);
    statements = items.map((item) => item.node).filter((each) => !isItem(each));
    if (statements.length < items.length) {
      frame = outer.with({ scope: new Scope(outer.scope) });
      readItems(frame, items, false);
    }
  }
  const { length } = frame.locals;
  let value = frame.facts.nothing;
  for (const statement of statements) value = readExpression(frame, statement);
  frame.locals.length = length;
  const last = statements.at(-1);
  return last && frame.code.slice(last.end - 1, node.end).includes(';') ? frame.facts.nothing : value;
}

/** A `let`, as a statement or in a condition. */
export function readLet(frame: Frame, node: Node): void {
  const { facts } = frame;
  const valueAt = positionAfter(frame.code, node, '=');
  const before = node.children.slice(0, valueAt);
  const [written, otherwise] = node.children.slice(valueAt);
  const annotation = before.find(isType);
  const pattern = before.find((each) => each !== annotation);
  const hasHoles = annotation && /\b_\b/.test(frame.nameOf(annotation));
  let type = hasHoles ? UNKNOWN : readType(frame, annotation);
  const value = written ? readExpression(frame, written, type) : UNKNOWN;
  if (hasHoles && annotation.type !== 'type_identifier') {
    type = readType(frame, annotation, facts.wrap(Op.Element, value));
  }
  if (otherwise) readExpression(frame, otherwise);
  if (pattern?.type === 'identifier' && node.type === 'let_declaration') {
    frame.declareLocal(frame.nameOf(pattern), value, type);
  } else if (pattern) readPattern(frame, pattern, type || value);
}

export function readAssignment(frame: Frame, node: Node): void {
  const { facts } = frame;
  const [target, written] = node.children.length > 1 ? node.children : [undefined, node.children[0]];
  const value = written ? readExpression(frame, written) : UNKNOWN;
  const local = target?.type === 'identifier' && target.start === node.start && frame.local(frame.nameOf(target));
  if (!local) {
    if (target) readExpression(frame, target);
  } else if (node.type === 'compound_assignment_expr') facts.note(Note.Appended, local, value);
  else if (local.type === UNKNOWN) {
    // `let x;` and `let mut x = None;` leave the type to this. Earlier uses keep the earlier value.
    frame.declareLocal(local.name, local.value ? facts.union([facts.declared(local), value]) : value);
    frame.locals[frame.locals.lastIndexOf(local)] = frame.locals.pop()!;
  } else facts.note(Note.Held, local, value);
}

export function readIf(frame: Frame, node: Node): Expression {
  const { children } = node;
  const elseAt = positionAfter(frame.code, node, 'else');
  const consequence = frame.within(() =>
    children
      .slice(0, elseAt)
      .map((each) => readExpression(frame, each))
      .at(-1),
  );
  const alternative = children[elseAt];
  return alternative
    ? frame.facts.union([consequence ?? UNKNOWN, readExpression(frame, alternative)])
    : frame.facts.nothing;
}

export function readMatch(frame: Frame, node: Node): Expression {
  const [written, ...arms] = node.children;
  const subject = written ? readExpression(frame, written) : UNKNOWN;
  return frame.facts.union(arms.map((arm) => readArm(frame, arm, subject)));
}

export function readArm(frame: Frame, arm: Node, subject: Expression): Expression {
  return frame.within(() => {
    const head = childOfType(arm, 'match_pattern');
    const guardAt = head ? positionAfter(frame.code, head, 'if') : 0;
    for (const [position, each] of head?.children.entries() ?? []) {
      if (position < guardAt) readPattern(frame, each, subject);
      else readExpression(frame, each);
    }
    const body = arm.children.at(-1);
    return body && body !== head ? readExpression(frame, body) : UNKNOWN;
  });
}

export function readFor(frame: Frame, node: Node): void {
  const [body, iterable, pattern] = node.children.filter(({ type }) => type !== 'label').reverse();
  const element = frame.facts.wrap(Op.Element, iterable ? readExpression(frame, iterable) : UNKNOWN);
  frame.within(() => {
    if (pattern) readPattern(frame, pattern, element);
    if (body) readExpression(frame, body);
  });
}
