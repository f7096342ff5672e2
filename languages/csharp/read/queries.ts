import { Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import { isFollowedBy } from '../../tree-sitter/tokens.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { declareLocal } from './patterns.ts';
import type { Node } from './syntax.ts';
import { readType } from './types.ts';

/** `from … select …`. Its range variables are typed, and the methods that it stands for make no edges. */
export function readQuery(frame: Frame, query: Node): Expression {
  const { facts, text } = frame;
  const sequenceOf = (item: Expression): Expression => facts.builtin('IEnumerable$1', [item]);
  let selected = UNKNOWN;
  for (const [at, clause] of query.children.entries()) {
    const { children } = clause;
    const previous = query.children[at - 1];
    if (clause.type === 'from_clause' || clause.type === 'join_clause') {
      const named = children.findIndex(
        (each) => each.type === 'identifier' && /^\s+in\b/.test(text.slice(each.end, each.end + 8)),
      );
      const [name, source, ...rest] = children.slice(Math.max(named, 0));
      const type = named > 0 ? readType(frame, children[0]) : UNKNOWN;
      const item = declareLocal(frame, name, type, facts.wrap(Op.Element, readExpression(frame, source)));
      for (const each of rest) {
        if (each.type === 'join_into_clause') declareLocal(frame, each.children[0], sequenceOf(item), UNKNOWN);
        else readExpression(frame, each);
      }
    } else if (clause.type === 'let_clause')
      declareLocal(frame, children[0], UNKNOWN, readExpression(frame, children[1]));
    else if (clause.type === 'select_clause') selected = readExpression(frame, children[0]);
    else if (clause.type === 'group_clause') {
      selected = facts.builtin('IGrouping$2', children.map((each) => readExpression(frame, each)).reverse());
    } else if (previous && isFollowedBy(text, previous, 'into')) declareLocal(frame, clause, UNKNOWN, selected);
    else readExpression(frame, clause);
  }
  return sequenceOf(selected);
}
