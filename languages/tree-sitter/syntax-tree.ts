import type { Node } from 'web-tree-sitter';
import { Lines } from '../facts/lines.ts';
import { DESCENDANT_WIDTH } from './descendants.ts';
import type { Grammar } from './runtime.ts';
import { SqueezedText } from './squeezed-text.ts';

/** Extractors recurse, so what lies deeper is left out. */
const DEEPEST = 500;
const ERROR_TYPE_ID = 65_535;

/** A node in plain JavaScript. Walking these costs no calls into WebAssembly. */
export interface SyntaxNode<Type extends string> {
  readonly type: Type;
  /** UTF-16 offsets. */
  readonly start: number;
  readonly end: number;
  readonly children: SyntaxNode<Type>[];
}

export interface SyntaxTree<Type extends string> {
  /** The outermost nodes. */
  nodes: SyntaxNode<Type>[];
  problem: string | undefined;
}

/** `offset` is added to every position, for a text that was cut out of a larger one. */
export type TreeReader<Type extends string> = (text: string, offset?: number) => SyntaxTree<Type>;

/**
 * Copies the nodes of the given types out of each parse, with one search of the tree, which is faster than a
 * cursor. A node of another type gives way to its children, and an empty node is left out. Leaves must be types that
 * never hold one of the others. What matches `spare` is kept from the parser, and nodes have the whole text's offsets.
 */
export function treeReader<Type extends string>(
  grammar: Grammar,
  branches: readonly Type[],
  leaves: readonly Type[],
  spare?: RegExp,
): TreeReader<Type> {
  const { language } = grammar;
  const wanted = [...branches, ...leaves];
  // The caller's own strings are kept, because literals compare by identity. A keyword may share a node's name.
  const named = new Set(language.types.filter((_, id) => language.nodeTypeIsNamed(id)));
  const typeById = language.types.map((name, id) =>
    language.nodeTypeIsNamed(id) || !named.has(name) ? wanted.find((type) => type === name) : undefined,
  );
  const isLeaf = typeById.map((type) => type !== undefined && leaves.includes(type));
  const errorType = wanted.find((type) => type === 'ERROR');
  const typeIds = [...typeById.flatMap((type, id) => (type ? id : [])), ...(errorType ? [ERROR_TYPE_ID] : [])];
  const noChildren: SyntaxNode<Type>[] = [];

  return (text, offset = 0) => {
    const squeezed = spare && new SqueezedText(text, spare);
    const offsetOf = (index: number): number => squeezed?.offsetOf(index) ?? index;
    const lineOf = (index: number): number => new Lines(text).at(offsetOf(index));
    return grammar.parse(squeezed?.text ?? text, (root) => {
      const problem = root.hasError ? `syntax error at line ${lineOf(firstError(root).startIndex)}` : undefined;
      const tree: SyntaxTree<Type> = { nodes: [], problem };
      const open: SyntaxNode<Type>[] = [];
      const found = grammar.descendantsOf(root, typeIds);
      for (let at = 0; at < found.length; at += DESCENDANT_WIDTH) {
        const id = found[at]!;
        const type = (id === ERROR_TYPE_ID ? errorType : typeById[id])!;
        if (found[at + 1] === found[at + 2]) continue;
        const start = offsetOf(found[at + 1]!) + offset;
        const end = offsetOf(found[at + 2]! - 1) + 1 + offset;
        while (open.length > 0 && open[open.length - 1]!.end <= start) open.pop();
        if (open.length >= DEEPEST) {
          tree.problem ??= `nested more than ${DEEPEST} levels deep at line ${lineOf(found[at + 1]!)}`;
          continue;
        }
        const node: SyntaxNode<Type> = { type, start, end, children: isLeaf[id] ? noChildren : [] };
        (open.length > 0 ? open[open.length - 1]!.children : tree.nodes).push(node);
        if (!isLeaf[id]) open.push(node);
      }
      return tree;
    });
  };
}

function firstError(root: Node): Node {
  let node = root;
  for (let inner: Node | undefined = root; inner; inner = inner.children.find((child) => child.hasError)) node = inner;
  return node;
}
