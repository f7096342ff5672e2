import type { TreeReader } from '../../tree-sitter/syntax-tree.ts';
import type { Node, NodeType } from './syntax.ts';

/** Indentation, and what was blanked out. The character before a run stays, to keep tokens and lines apart. */
const SPARE = /(?<=\s) {3,}/g;

/** More than half of a masked file is spaces, and the parser pays for each. Nodes keep the offsets of the full text. */
export function squeezing(readTree: TreeReader<NodeType>): TreeReader<NodeType> {
  return (text, offset = 0) => {
    // How far each character that is left has moved.
    const shifts = new Int32Array(text.length);
    let shift = 0;
    let done = 0;
    const squeezed = text.replace(SPARE, ({ length }, index: number) => {
      shifts.fill(shift, done, index - shift);
      done = index - shift;
      shift += length;
      return '';
    });
    shifts.fill(shift, done);
    const restore = (node: { -readonly [Key in keyof Node]: Node[Key] }): void => {
      node.start += shifts[node.start]! + offset;
      node.end += shifts[node.end - 1]! + offset;
      for (const child of node.children) restore(child);
    };
    const tree = readTree(squeezed);
    for (const node of tree.nodes) restore(node);
    return tree;
  };
}
