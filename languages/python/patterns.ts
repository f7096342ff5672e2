import { Flow } from '../facts/flow.ts';
import { Kind, Op, SiteKind, UNKNOWN, type Expression } from '../facts/model.ts';
import { childOfType, textOf } from '../tree-sitter/tokens.ts';
import { instanceOf, readCondition } from './conditions.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { bindName, lookUp, valueOfPath } from './names.ts';
import { readBlock } from './statements.ts';
import { pathOf, type Node } from './syntax.ts';

export function readMatch(frame: Frame, statement: Node): void {
  const { facts } = frame;
  const subjects = statement.children.filter((child) => child.type !== 'block');
  const values = subjects.map((subject) => readExpression(frame, subject));
  const subject = values.length === 1 ? values[0]! : facts.group(Op.Tuple, values);
  const path = values.length === 1 ? pathOf(frame.text, subjects[0]) : undefined;
  const unmatched = frame.flow;
  const exits = [unmatched];
  for (const clause of childOfType(statement, 'block')?.children ?? []) {
    frame.flow = unmatched.fork();
    const patterns = clause.children.filter((child) => child.type === 'case_pattern');
    if (patterns.length === 1) {
      const matched = readPattern(frame, patterns[0], subject);
      if (path && matched !== subject) frame.narrow(path, matched);
    } else {
      readSequence(frame, patterns, subject);
    }
    const guard = childOfType(clause, 'if_clause');
    if (guard) frame.flow = readCondition(frame, guard.children[0]).whenTrue;
    readBlock(frame, childOfType(clause, 'block'));
    exits.push(frame.flow);
  }
  frame.flow = Flow.join(exits, facts);
}

/** Binds the captures, and gives the subject as the pattern has narrowed it. */
function readPattern(frame: Frame, node: Node | undefined, subject: Expression): Expression {
  const { facts, text } = frame;
  const [first, second] = node?.children ?? [];
  switch (node?.type) {
    case 'case_pattern':
      return readPattern(frame, first, subject);
    case 'dotted_name':
      if (second) readDottedName(frame, node);
      else capture(frame, first, subject);
      return subject;
    case 'as_pattern':
      return capture(frame, second, readPattern(frame, first, subject));
    case 'union_pattern':
      return facts.union(node.children.map((child) => readPattern(frame, child, subject)));
    case 'class_pattern': {
      if (first) readDottedName(frame, first);
      const instance = facts.pair(Op.Narrowed, subject, instanceOf(frame, first));
      for (const item of node.children.slice(1)) readPattern(frame, item, hasKeyword(item) ? instance : UNKNOWN);
      return instance;
    }
    case 'keyword_pattern':
      return first ? readPattern(frame, second, facts.member(subject, textOf(text, first))) : UNKNOWN;
    case 'list_pattern':
    case 'tuple_pattern':
      if (node.type === 'tuple_pattern' && !textOf(text, node).includes(',')) return readPattern(frame, first, subject);
      readSequence(frame, node.children, subject);
      return subject;
    case 'dict_pattern':
      for (const item of node.children) {
        readPattern(frame, item, item.type === 'case_pattern' ? facts.pair(Op.Index, subject, UNKNOWN) : UNKNOWN);
      }
      return subject;
    case 'splat_pattern':
      capture(frame, first, UNKNOWN);
      return subject;
    default:
      return subject;
  }
}

function readSequence(frame: Frame, items: readonly Node[], subject: Expression): void {
  const { facts } = frame;
  const hasStar = items.some((item) => item.children[0]?.type === 'splat_pattern');
  for (const [position, item] of items.entries()) {
    const value = hasStar ? facts.wrap(Op.Element, subject) : facts.pair(Op.Index, subject, facts.integer(position));
    readPattern(frame, item, value);
  }
}

function hasKeyword(node: Node | undefined): boolean {
  if (node?.type === 'case_pattern' || node?.type === 'as_pattern') return hasKeyword(node.children[0]);
  return node?.type === 'keyword_pattern';
}

function readDottedName(frame: Frame, node: Node): void {
  const path = pathOf(frame.text, node);
  if (path)
    frame.addSite(SiteKind.Reference, node, path.includes('.') ? valueOfPath(frame, path) : lookUp(frame, path));
}

function capture(frame: Frame, name: Node | undefined, value: Expression): Expression {
  if (name) bindName(frame, Kind.Variable, textOf(frame.text, name), value);
  return value;
}
