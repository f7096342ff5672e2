import type { Expression } from '../facts/model.ts';
import { readExpressions } from './expressions.ts';
import type { Frame } from './frame.ts';
import { stringContent, type Node } from './syntax.ts';

/** The literal parts of a string, and the values that it interpolates between them. */
export function readStringParts(frame: Frame, node: Node): (string | Expression)[] {
  const { text } = frame;
  const { children } = node;
  const values = readExpressions(frame, children);
  const content = stringContent(text, { ...node, children: [] });
  if (!content) return values;
  if (!children.length) return [content.value];
  const parts: (string | Expression)[] = [];
  let start = content.start;
  for (const [position, child] of children.entries()) {
    // This one is within the format of the one before.
    if (child.start < start) continue;
    parts.push(withSingleBraces(text.slice(start, text.lastIndexOf('{', child.start - 1))), values[position]!);
    start = child.end;
    for (let depth = 1; depth > 0 && start < node.end; start++) {
      if (text[start] === '{') depth++;
      else if (text[start] === '}') depth--;
    }
  }
  parts.push(withSingleBraces(text.slice(start, content.start + content.value.length)));
  return parts;
}

function withSingleBraces(literal: string): string {
  return literal.replace(/([{}])\1/g, '$1');
}
