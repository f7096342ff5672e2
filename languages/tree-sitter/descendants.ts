// `Node.descendantsOfType` makes three objects for each node, and copies one back for each question about it, which is
// a fifth of all extraction. This calls the same WebAssembly functions and makes none. They are not the library's public
// interface, so its version is pinned, and a test compares the two.
import type { Node } from 'web-tree-sitter';

/** Numbers for each node: its type's id, its start and its end. */
export const DESCENDANT_WIDTH = 3;

const INTEGER_BYTES = 4;
/** In the library's memory a node is its id, start, row, column and alias. */
const NODE_WIDTH = 5;

/** What `Parser.init` adds to the options that it is given. */
export interface Binding {
  /** Another array whenever the memory has grown. */
  HEAP32: Int32Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
  /** The address through which nodes and results pass. */
  _ts_init(): number;
  _ts_node_descendants_of_type_wasm(tree: number, types: number, count: number, ...range: number[]): void;
  _ts_node_symbol_wasm(tree: number): number;
  _ts_node_end_index_wasm(tree: number): number;
}

/** The nodes under `root` that have one of these types, in document order. The ids must ascend. */
export function descendantsOf(binding: Binding, root: Node, typeIds: readonly number[]): Int32Array {
  const tree = hiddenNumberOf(root.tree);
  const transfer = binding._ts_init() / INTEGER_BYTES;
  const typesAddress = binding._malloc(typeIds.length * INTEGER_BYTES) >>> 0;
  binding.HEAP32.set(typeIds, typesAddress / INTEGER_BYTES);
  const { row, column } = root.startPosition;
  binding.HEAP32.set([root.id, root.startIndex, row, column, hiddenNumberOf(root)], transfer);
  binding._ts_node_descendants_of_type_wasm(tree, typesAddress, typeIds.length, 0, 0, 0, 0);

  const memory = binding.HEAP32;
  const nodesAddress = memory[transfer + 1]! >>> 0;
  const table = new Int32Array(memory[transfer]! * DESCENDANT_WIDTH);
  for (let at = 0, node = nodesAddress / INTEGER_BYTES; at < table.length; at += DESCENDANT_WIDTH, node += NODE_WIDTH) {
    for (let field = 0; field < NODE_WIDTH; field++) memory[transfer + field] = memory[node + field]!;
    table[at] = binding._ts_node_symbol_wasm(tree);
    table[at + 1] = memory[node + 1]!;
    table[at + 2] = binding._ts_node_end_index_wasm(tree);
  }
  binding._free(nodesAddress);
  binding._free(typesAddress);
  return table;
}

function hiddenNumberOf(wrapper: object): number {
  return (wrapper as { 0: number })[0];
}
