import { Kind, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { isFollowedBy } from '../../tree-sitter/tokens.ts';
import type { Frame } from './frame.ts';
import { readStatement } from './statements.ts';
import { nameIn, type Node } from './syntax.ts';
import { itemName, readType } from './types.ts';

/** Its names stay in scope to the end of the block. Anything that is no pattern is read as a statement. */
export function readPattern(frame: Frame, node: Node, subject: Expression): void {
  const { children } = node;
  switch (node.type) {
    case 'declaration_pattern':
      return readDesignation(frame, children[1], readType(frame, children[0]), subject);
    case 'var_pattern':
      return readDesignation(frame, children[0], UNKNOWN, subject);
    case 'type_pattern':
    case 'generic_name':
      return void readType(frame, node.type === 'type_pattern' ? children[0] : node);
    case 'recursive_pattern':
      return readRecursivePattern(frame, children, subject);
    case 'list_pattern':
      for (const [at, item] of children.entries()) {
        const gap = frame.text.slice(children[at - 1]?.end ?? node.start, item.start);
        if (item.end === node.end) readDesignation(frame, item, UNKNOWN, subject);
        else readPattern(frame, item, gap.includes('..') ? subject : frame.facts.wrap(Op.Element, subject));
      }
      return;
    default:
      return readStatement(frame, node);
  }
}

/** A name, or names in brackets that take a value apart. */
export function readDesignation(frame: Frame, node: Node | undefined, type: Expression, value: Expression): void {
  if (node?.type === 'identifier') return void declareLocal(frame, node, type, value);
  node?.children.forEach((item, position) => {
    readDesignation(frame, item, UNKNOWN, frame.facts.member(value, itemName(position)));
  });
}

/** `value` counts where there is no type. Gives the type of the local. */
export function declareLocal(frame: Frame, name: Node | undefined, type: Expression, value: Expression): Expression {
  const local = frame.declare(Kind.Variable, nameIn(frame.text, name));
  if (type === UNKNOWN) local.value = value;
  else local.type = type;
  return type || value;
}

function readRecursivePattern(frame: Frame, parts: readonly Node[], given: Expression): void {
  const { facts, text } = frame;
  const isClause = ({ type }: Node): boolean => type.endsWith('_pattern_clause');
  const hasType = !!parts[0] && !isClause(parts[0]);
  const subject = hasType ? readType(frame, parts[0]) : given;
  /** `A.B` in `{ A.B: 1 }`. */
  const readPath = (path: Node, object: Expression): Expression => {
    const [inner, name] = path.type === 'identifier' ? [undefined, path] : path.children;
    const member = facts.member(inner ? readPath(inner, object) : object, nameIn(text, name));
    frame.addSite(SiteKind.Reference, path, member);
    return member;
  };
  for (const part of parts.slice(Number(hasType))) {
    if (!isClause(part)) readDesignation(frame, part, UNKNOWN, subject);
    else {
      for (const [position, { children }] of part.children.entries()) {
        const isNamed = !!children[0] && isFollowedBy(text, children[0], ':');
        const isProperty = isNamed && part.type === 'property_pattern_clause';
        const item = isProperty ? readPath(children[0]!, subject) : facts.member(subject, itemName(position));
        for (const pattern of children.slice(Number(isNamed))) readPattern(frame, pattern, item);
      }
    }
  }
}
