import type { CommentSpan } from '../marks/comment-lines.ts';
import { type Node, stringsIn } from './syntax.ts';

/** The tree leaves comments out, since they would stand among any node's children. Each `#` outside a string is one. */
export function commentsOf(text: string, nodes: readonly Node[]): CommentSpan[] {
  const strings = nodes.flatMap(stringsIn);
  const comments: CommentSpan[] = [];
  let next = 0;
  for (let start = text.indexOf('#'); start >= 0;) {
    while ((strings[next]?.end ?? Infinity) <= start) next++;
    const isInString = (strings[next]?.start ?? Infinity) < start;
    const end = isInString ? strings[next]!.end : text.indexOf('\n', start) + 1 || text.length + 1;
    if (!isInString) comments.push({ start, end: end - 1 });
    start = text.indexOf('#', end);
  }
  return comments;
}
