import type { Node } from 'web-tree-sitter';
import type { SymbolType } from '../../contracts/graph.ts';
import type { OutlineSymbol } from '../../contracts/parsing.ts';
import { Lines } from '../facts/lines.ts';
import { Outline } from '../facts/outline.ts';
import type { CommentSpan } from '../marks/comment-lines.ts';
import type { Definition, Imported, OutlineTable } from './outline-table.ts';
import { loadGrammar } from './runtime.ts';

/** Each level lengthens every qualified name below it, and makes finding a node's parent slower. */
const DEEPEST = 50;

export interface FileOutline {
  symbols: OutlineSymbol[];
  /** The line on which each declaration of a symbol starts, since any of them may carry its doc. */
  heads: { symbol: OutlineSymbol; line: number }[];
  comments: CommentSpan[];
  calls: { owner: OutlineSymbol | undefined; name: string; line: number }[];
  imports: (Imported & { line: number })[];
  namespace: string | undefined;
  /** The first line of what the grammar could not read, where that may hide a definition. */
  unreadLine: number | undefined;
  /** Why some definitions were left out. */
  tooDeep?: string;
}

interface Container {
  end: number;
  type: SymbolType;
  /** For a function without a name, the symbol around it. */
  symbol: OutlineSymbol | undefined;
  isLocal: boolean;
}

/** What a text defines, calls and imports, without resolving anything. Broken source gives what can still be told. */
export async function outlineWithTreeSitter(table: OutlineTable, text: string): Promise<FileOutline> {
  const grammar = await loadGrammar(table.grammar);
  return grammar.parse(table.prepare?.(text) ?? text, (root) => new OutlineReader(table, text).read(root));
}

class OutlineReader {
  private readonly outline = new Outline();
  private readonly open: Container[] = [];
  private readonly homes = new Map<string, object>();
  private readonly byQualifiedName = new Map<string, OutlineSymbol>();
  private readonly onlyDeclared = new Set<OutlineSymbol>();
  private readonly found: FileOutline;
  private readonly lines: Lines;

  constructor(
    private readonly table: OutlineTable,
    private readonly text: string,
  ) {
    this.lines = new Lines(text);
    const { symbols } = this.outline;
    this.found = {
      symbols,
      heads: [],
      comments: [],
      calls: [],
      imports: [],
      namespace: undefined,
      unreadLine: undefined,
    };
  }

  read(root: Node): FileOutline {
    const { table, open, found } = this;
    const { definitions, functions, comments, calls = {}, imports = {} } = table;
    const types = [...[definitions, calls, imports].flatMap(Object.keys), ...functions, ...comments];
    for (const node of root.descendantsOfType([...new Set(types)])) {
      // A keyword may share its name with a type of node.
      if (!node.isNamed) continue;
      const { type, startIndex: start } = node;
      while (open.length > 0 && open.at(-1)!.end <= start) open.pop();
      if (comments.includes(type)) {
        found.comments.push({ start, end: node.endIndex });
        continue;
      }
      for (const each of imports[type]?.(node) ?? []) found.imports.push({ ...each, line: this.lineOf(node) });
      if (calls[type]) this.readCalls(node);
      if (open.length < DEEPEST) this.readDefinitions(node);
      else if (definitions[type])
        found.tooDeep ??= `nested more than ${DEEPEST} levels deep at line ${this.lineOf(node)}`;
    }
    found.namespace = table.namespaceOf?.(root);
    found.unreadLine = this.unreadLineIn(root, 0);
    found.symbols.sort((a, b) => a.start - b.start);
    return found;
  }

  private readCalls(node: Node): void {
    const owner = this.open.at(-1)?.symbol;
    for (const callee of [this.table.calls![node.type]!(node)].flat()) {
      if (!callee) continue;
      const [name, line] =
        typeof callee === 'string' ? [callee, this.lineOf(node)] : [callee.text, this.lineOf(callee)];
      if (name) this.found.calls.push({ owner, name, line });
    }
  }

  private readDefinitions(node: Node): void {
    const { table, open } = this;
    const { type: inside, symbol: container, isLocal = false } = open.at(-1) ?? {};
    const definitions = [table.definitions[node.type]?.(node, { inside, container, isLocal }) ?? []].flat();
    const symbols = definitions.map((definition) => this.add(node, definition, container));
    if (definitions.length === 1) {
      const { type } = definitions[0]!;
      open.push({ end: node.endIndex, type, symbol: symbols[0], isLocal: isLocal || isCallable(type) });
    } else if (table.functions.includes(node.type)) {
      open.push({ end: node.endIndex, type: 'Function', symbol: container, isLocal: true });
    }
  }

  private add(node: Node, definition: Definition, container: OutlineSymbol | undefined): OutlineSymbol {
    const { table, text, homes, onlyDeclared } = this;
    const { name, type, exported, role, body, owners = [], standsAlone, isDeclaration } = definition;
    let outermost = definition.head ?? node;
    for (let outer = node.parent; outer && table.wrappers.includes(outer.type); outer = outer.parent) outermost = outer;
    const head = definition.signature ?? text.slice(node.startIndex, body?.startIndex ?? node.endIndex);
    const place = {
      start: this.lineOf(outermost),
      end: this.lines.at(Math.max(node.startIndex, node.endIndex - 1)),
      signature: withoutComments(head)
        .replaceAll('\\\n', ' ')
        .trimEnd()
        .replace(/(?:=>?|[;\\])$/, ''),
    };
    const outerName = [(!standsAlone && container?.qualifiedName) || [], owners].flat().join('.');
    const parent = this.byQualifiedName.get(outerName);
    const homeKey = `${outerName} ${definition.home ?? ''}`;
    if (!homes.has(homeKey)) homes.set(homeKey, {});
    const count = this.outline.symbols.length;
    // A class that is declared in another file still gives its name to the id.
    const outer = parent ?? (outerName ? ({ qualifiedName: outerName } as OutlineSymbol) : undefined);
    const symbol = this.outline.add(outer, homes.get(homeKey)!, { name, type, exported, role, ...place });
    if (this.outline.symbols.length > count) {
      symbol.parent = (parent ?? container)?.qualifiedName;
      this.byQualifiedName.set(symbol.qualifiedName, symbol);
      if (isDeclaration) onlyDeclared.add(symbol);
    } else if (!isDeclaration && onlyDeclared.delete(symbol)) {
      const { signature } = new Outline().add(undefined, {}, { name, type, ...place });
      Object.assign(symbol, place, { type, signature });
    }
    this.found.heads.push({ symbol, line: place.start });
    return symbol;
  }

  private lineOf(node: Node): number {
    return this.lines.at(node.startIndex);
  }

  /** A fault within one line, or a missing token, costs no definition. */
  private unreadLineIn(node: Node, depth: number): number | undefined {
    if (!node.hasError || depth > DEEPEST) return undefined;
    if (node.isError) return node.endPosition.row > node.startPosition.row ? this.lineOf(node) : undefined;
    for (const child of node.children) {
      const line = this.unreadLineIn(child, depth + 1);
      if (line) return line;
    }
    return undefined;
  }
}

/** The comments within a head come after it in the walk, so they are told by their markers. */
function withoutComments(head: string): string {
  return head.slice(0, 2000).replace(/\/\*[^]*?\*\/|(?<=\s)(?:\/\/|# ).*/g, '');
}

function isCallable(type: SymbolType): boolean {
  return type === 'Function' || type === 'Method';
}
