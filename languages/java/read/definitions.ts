import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import { Flag } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { deprecatedTag } from '../../marks/deprecations.ts';
import type { Definition } from '../../tree-sitter/frame.ts';
import { annotationsOf } from './annotations.ts';
import type { Frame } from './frame.ts';
import { isAnnotation, nextToken, type Node } from './syntax.ts';

/** Gives the declaration its symbol, its line, and the flags that its modifiers ask for. */
export function define(frame: Frame, declaration: Declaration, definition: Definition<Node>): OutlineSymbol {
  const { text, owner, file } = frame;
  const { node, name, type, headerEnd, home, role } = definition;
  const modifiers = modifiersOf(text, node);
  const isPrivate = modifiers.includes('private');
  const isVisible = definition.isPublic ? !isPrivate : modifiers.includes('public') || modifiers.includes('protected');
  const isInType = !owner || owner === frame.enclosingClass?.declaration.symbol;
  const doc = docBefore(text, node.start);
  const signatureStart = afterLeadingAnnotations(text, node);
  const symbol = file.outline.add(owner, home, {
    name,
    type,
    start: file.lines.at(node.start),
    end: file.lines.at(node.end - 1),
    signature: text.slice(signatureStart, headerEnd),
    doc,
    exported: isVisible && isInType && (owner?.exported ?? true),
    role,
  });
  declaration.symbol = symbol;
  declaration.line = file.lines.at(signatureStart);
  if (isPrivate) declaration.flags |= Flag.Private;
  if (modifiers.includes('static')) declaration.flags |= Flag.Static;
  file.deprecations?.note(symbol, adviceOf(text, node, doc));
  return symbol;
}

/** The words before the type or name, without annotations. */
export function modifiersOf(text: string, node: Node): string {
  let words = '';
  let at = node.start;
  for (const child of node.children) {
    words += text.slice(nextToken(text, at), child.start);
    if (!isAnnotation(child)) break;
    at = child.end;
  }
  return words;
}

/** The Javadoc that ends just before an offset, without its markers. */
export function docBefore(text: string, offset: number): string | undefined {
  let end = offset;
  while (end > 0 && text.charCodeAt(end - 1) <= 32) end--;
  if (text[end - 1] !== '/' || text[end - 2] !== '*') return undefined;
  const start = text.lastIndexOf('/**', end - 4);
  if (start < 0 || text.indexOf('*/', start) !== end - 2) return undefined;
  return text
    .slice(start + 3, end - 2)
    .replace(/^[ \t]*\* ?/gm, '')
    .replace(/\{@(?:code|link|linkplain|literal)\s+#?([^{}]*)\}/g, '$1')
    .replace(/<\/?p>/g, '');
}

export function adviceOf(text: string, node: Node, doc: string | undefined): string | undefined {
  return (doc && deprecatedTag(doc)) || (annotationsOf(text, node).has('Deprecated') ? '' : undefined);
}

function afterLeadingAnnotations(text: string, node: Node): number {
  let start = node.start;
  for (const child of node.children) {
    if (child.start !== start || !isAnnotation(child)) break;
    start = nextToken(text, child.end);
  }
  return start;
}
