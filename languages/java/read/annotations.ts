import { Note, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { isAnnotation, textOf, type Node } from './syntax.ts';
import { readTypeName } from './types.ts';

const FOR_THE_COMPILER = new Set(['Override', 'SuppressWarnings', 'SafeVarargs', 'FunctionalInterface', 'Deprecated']);

/**
 * Notes each annotation among the children as a call that decorates the declaration. Gives `@Value(…)` if it is among
 * them, which stands for what is injected there.
 */
export function readAnnotations(frame: Frame, node: Node, declaration: Declaration): Expression {
  let injected = UNKNOWN;
  for (const child of node.children) {
    const call = isAnnotation(child) ? readAnnotation(frame, child) : UNKNOWN;
    if (call === UNKNOWN) continue;
    frame.facts.note(Note.Decorator, declaration, call);
    if (frame.text.startsWith('@Value(', child.start)) injected = call;
  }
  return injected;
}

export function readAnnotation(frame: Frame, node: Node): Expression {
  const { facts, text } = frame;
  const [name, ...items] = node.children;
  if (!name || FOR_THE_COMPILER.has(textOf(text, name))) return UNKNOWN;
  const callee = readTypeName(frame, name, SiteKind.TypeReference);
  const values = items.map((item) => {
    const [key, value] = item.children;
    if (item.type !== 'element_value_pair' || !key) return readExpression(frame, item);
    frame.addSite(SiteKind.Reference, key, facts.member(callee, textOf(text, key)));
    return facts.keyword(readExpression(frame, value), textOf(text, key));
  });
  const call = facts.call(Op.New, callee, values);
  facts.addWritten(frame.owner, frame.lineOf(node), call);
  return call;
}

/** The annotations among the children, by their last names. */
export function annotationsOf(text: string, node: Node): Map<string, Node> {
  const annotations = new Map<string, Node>();
  for (const child of node.children) {
    const name = isAnnotation(child) ? child.children[0] : undefined;
    if (name) annotations.set(textOf(text, name.children.at(-1) ?? name), child);
  }
  return annotations;
}
