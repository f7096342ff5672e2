import type { TreeReader } from '../tree-sitter/syntax-tree.ts';
import { type Node, type NodeType, stringsIn } from './syntax.ts';

const TOP_LEVEL_DEFINITION = /^(?:@|(?:async +)?def |class )/gm;

/**
 * Reads broken source again, one top-level definition at a time. In a single parse, an open bracket or a dangling
 * operator swallows the definitions after it.
 */
export function readInPieces(text: string, firstAttempt: readonly Node[], readTree: TreeReader<NodeType>): Node[] {
  const strings = firstAttempt.flatMap(stringsIn);
  const starts = [0];
  let nextString = 0;
  let isDecorated = false;
  for (const { index } of text.matchAll(TOP_LEVEL_DEFINITION)) {
    while ((strings[nextString]?.end ?? Infinity) <= index) nextString++;
    if ((strings[nextString]?.start ?? Infinity) < index) continue;
    if (!isDecorated) starts.push(index);
    isDecorated = text[index] === '@';
  }
  return starts.flatMap((start, position) => readTree(text.slice(start, starts[position + 1]), start).nodes);
}
