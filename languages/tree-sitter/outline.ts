import type { Node } from 'web-tree-sitter';
import type { SymbolType } from '../../contracts/graph.ts';
import type { OutlineSymbol } from '../../contracts/parsing.ts';
import { Outline, type SymbolDetails } from '../facts/outline.ts';
import { OUTLINE_TABLES, type OutlineTable } from './outline-tables.ts';
import { loadGrammar } from './runtime.ts';

/** Each level lengthens every qualified name below it, and makes finding a node's parent slower. */
const DEEPEST = 50;

interface Container {
  end: number;
  type: SymbolType;
  /** For a function without a name, the symbol around it. */
  symbol: OutlineSymbol | undefined;
}

/** The definitions in a text, without resolving anything. Broken source gives those that can still be told. */
export async function outlineWithTreeSitter(
  grammar: keyof typeof OUTLINE_TABLES,
  text: string,
): Promise<OutlineSymbol[]> {
  const table = OUTLINE_TABLES[grammar];
  return (await loadGrammar(grammar)).parse(text, (root) => {
    const outline = new Outline();
    const open: Container[] = [];
    for (const node of root.descendantsOfType([...Object.keys(table.definitions), ...table.functions])) {
      while (open.length > 0 && open.at(-1)!.end <= node.startIndex) open.pop();
      if (open.length >= DEEPEST) continue;
      const container = open.at(-1);
      const rule = table.definitions[node.type];
      if (!rule) {
        open.push({ end: node.endIndex, type: 'Function', symbol: container?.symbol });
        continue;
      }
      const type = typeof rule === 'function' ? rule(node, container?.type) : rule;
      const details = type && describe(node, type, table, text);
      if (!details) continue;
      const symbol = outline.add(container?.symbol, container ?? root, details);
      open.push({ end: node.endIndex, type, symbol });
    }
    return outline.symbols;
  });
}

function describe(node: Node, type: SymbolType, table: OutlineTable, text: string): SymbolDetails | undefined {
  const nameNode = node.childForFieldName('name');
  if (!nameNode || nameNode.isMissing) return undefined;
  const name = text.slice(nameNode.startIndex, nameNode.endIndex);
  let outermost = node;
  for (let outer = node.parent; outer && table.wrappers.includes(outer.type); outer = outer.parent) outermost = outer;
  const value = node.childForFieldName('value');
  const body = node.childForFieldName('body') ?? value?.childForFieldName('body') ?? value;
  return {
    name,
    type,
    start: outermost.startPosition.row + 1,
    end: node.endPosition.row + 1,
    signature: text.slice(node.startIndex, body?.startIndex ?? node.endIndex).replace(/(=>?|;) ?$/, ''),
    exported: table.isExported(outermost),
    role: type === 'Method' && name === table.constructorName ? 'constructor' : undefined,
  };
}
