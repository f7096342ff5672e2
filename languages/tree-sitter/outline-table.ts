import type { Node } from 'web-tree-sitter';
import type { SymbolRole, SymbolType } from '../../contracts/graph.ts';
import type { OutlineSymbol } from '../../contracts/parsing.ts';

/** How one grammar spells what an outline holds. Each record is by node type. */
export interface OutlineTable {
  grammar: string;
  /** What to parse in place of the text. Every offset must stay where it is. */
  prepare?(text: string): string;
  definitions: Readonly<Record<string, (node: Node, place: Place) => Definition | Definition[] | undefined>>;
  /** Node types whose definitions are locals, even where the node has no name itself. */
  functions: readonly string[];
  /** Node types around a definition that count towards its range. */
  wrappers: readonly string[];
  comments: readonly string[];
  /** The names that a node calls, each as the node that spells it or as text. */
  calls?: Readonly<Record<string, (node: Node) => Callee | Callee[]>>;
  imports?: Readonly<Record<string, (node: Node) => Imported[]>>;
  /** The package or namespace that the file's definitions are in, with dots between its parts. */
  namespaceOf?(root: Node): string | undefined;
}

export type Callee = Node | string | null | undefined;

export interface Place {
  /** The type of the enclosing symbol. A function without a name is a `Function`. */
  inside: SymbolType | undefined;
  container: OutlineSymbol | undefined;
  isLocal: boolean;
}

export interface Definition {
  name: string;
  type: SymbolType;
  /** The signature ends where it starts. */
  body?: Node | null;
  /** Where it starts, when the grammar takes that for a node of its own. */
  head?: Node;
  /** Where the text before the body would not do. */
  signature?: string;
  exported: boolean;
  role?: SymbolRole;
  /** The classes that it belongs to, outermost first, where it is written outside them. */
  owners?: readonly string[];
  /** Its id leaves out what is around it, such as a namespace. */
  standsAlone?: boolean;
  /** Namesakes with another `home` are other symbols. */
  home?: string;
  /** A definition in the same file takes its place. */
  isDeclaration?: boolean;
}

export interface Imported {
  specifier: string;
  /** Whatever else the language's resolver must know about how it is written. */
  form?: string;
}

/** A definition with the usual fields, `name` and `body`. Nothing when the name is missing. */
export function named(node: Node, type: SymbolType, more: Partial<Definition> = {}): Definition | undefined {
  const name = more.name ?? node.childForFieldName('name')?.text;
  return name ? { type, body: node.childForFieldName('body'), exported: true, ...more, name } : undefined;
}

export function childOfType(node: Node | null | undefined, ...types: string[]): Node | undefined {
  return node?.namedChildren.find((child) => types.includes(child.type));
}

/** For what each of a node's many children asks about it. Answers last as long as the tree. */
export function oncePerNode<Result>(compute: (node: Node) => Result): (node: Node) => Result {
  const byTree = new WeakMap<object, Map<number, Result>>();
  return (node) => {
    if (!byTree.has(node.tree)) byTree.set(node.tree, new Map());
    const known = byTree.get(node.tree)!;
    if (!known.has(node.id)) known.set(node.id, compute(node));
    return known.get(node.id)!;
  };
}
