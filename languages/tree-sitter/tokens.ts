// Punctuation and keywords are cheaper to read from the text than from the tree. Comments are those of C.
import type { SyntaxNode } from './syntax-tree.ts';

export type Span = Pick<SyntaxNode<string>, 'start' | 'end'>;

const GAP = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;

export function textOf(text: string, node: Span): string {
  return text.slice(node.start, node.end);
}

export function childOfType<Type extends string>(
  node: SyntaxNode<Type>,
  type: NoInfer<Type>,
): SyntaxNode<Type> | undefined {
  return node.children.find((child) => child.type === type);
}

/** The offset of the next token, past white space and comments. */
export function nextToken(text: string, offset: number): number {
  const code = text.charCodeAt(offset);
  if (code > 32 && text[offset] !== '/') return offset;
  GAP.lastIndex = offset;
  return GAP.test(text) ? GAP.lastIndex : offset;
}

export function isFollowedBy(text: string, node: Span, token: string): boolean {
  return text.startsWith(token, nextToken(text, node.end));
}
