import { Op, SiteKind, UNKNOWN, type Expression } from '../facts/model.ts';
import { textOf } from '../tree-sitter/tokens.ts';
import { readDeclaredType } from './annotations.ts';
import { isSpread, readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { readLambda } from './functions.ts';
import { standardName } from './names.ts';
import { type Node } from './syntax.ts';

export function readCall(frame: Frame, node: Node, use: SiteKind): Expression {
  const { facts, text } = frame;
  const [calleeNode, ...items] = node.children;
  const special = calleeNode && mayBeSpecial(text, calleeNode) ? standardName(frame, calleeNode) : '';
  if (special === 'super') return readSuper(frame, items);
  if (special === 'type' && items.length === 1) {
    const ownClass = facts.wrap(Op.ClassOf, readExpression(frame, items[0]));
    if (use === SiteKind.Call) frame.addSite(use, node, ownClass);
    return ownClass;
  }
  if (special === 'cast' && items.length === 2) {
    readExpression(frame, items[1]);
    return readDeclaredType(frame, items[0]!);
  }

  const call = facts.call(Op.Call, readExpression(frame, calleeNode, SiteKind.Call));
  const values = items.map((item, position) => {
    const isKeyword = item.type === 'keyword_argument' && item.children.length === 2;
    const source = isKeyword ? item.children[1]! : item;
    const value =
      source.type === 'lambda'
        ? readLambda(frame, source, facts.positional(Op.Expected, call, position))
        : readExpression(frame, source);
    if (isKeyword) return facts.keyword(value, textOf(text, item.children[0]!));
    return isSpread(text, item) ? facts.wrap(Op.Spread, value) : value;
  });
  facts.setArguments(call, values);
  // In a chain of calls, each is on the line of its own name.
  facts.addWritten(
    frame.owner,
    frame.lineOf((calleeNode?.type === 'attribute' && calleeNode.children[1]) || node),
    call,
  );
  return call;
}

/** Spares most calls the look-up of their callee. */
function mayBeSpecial(text: string, { end }: Node): boolean {
  return text.endsWith('super', end) || text.endsWith('type', end) || text.endsWith('cast', end);
}

function readSuper(frame: Frame, items: readonly Node[]): Expression {
  const [named] = items.map((item) => readExpression(frame, item));
  const enclosing = frame.enclosingClass?.declaration;
  if (!enclosing) return UNKNOWN;
  const isOwn = !items[0] || textOf(frame.text, items[0]) === enclosing.name;
  return isOwn || named ? frame.facts.receiver(Op.Super, enclosing, isOwn ? UNKNOWN : named) : UNKNOWN;
}
