import type { SymbolType } from '../../contracts/graph.ts';
import type { Extraction } from '../../contracts/parsing.ts';
import { FactsBuilder } from '../facts/builder.ts';
import { Flag, Kind, WHOLE_MODULE } from '../facts/model.ts';
import type { Declaration } from '../facts/scope.ts';
import { addAnchors, mayHaveAnchors } from '../marks/anchors.ts';
import { outlineWithTreeSitter } from '../tree-sitter/outline.ts';
import { OUTLINE } from './outline.ts';
import type { Dialect } from './parse.ts';

const KINDS: Readonly<Record<SymbolType, Kind>> = {
  Class: Kind.Class,
  Interface: Kind.Interface,
  Function: Kind.Function,
  Method: Kind.Function,
  Property: Kind.Variable,
  Variable: Kind.Variable,
  Type: Kind.Namespace,
};

/**
 * For a file that does not parse: its symbols, with just enough facts that uses in other files still reach them. The
 * file's own uses are lost until it parses again.
 */
export async function extractOutline(text: string, dialect: Dialect): Promise<Extraction> {
  const grammar = dialect === 'ts' ? 'typescript' : 'tsx';
  const { symbols, comments } = await outlineWithTreeSitter({ ...OUTLINE, grammar }, text);
  const facts = new FactsBuilder();
  const listed = listedExports(text);
  const declarations = new Map<string | undefined, Declaration>();
  for (const symbol of symbols) {
    const { name, signature = '' } = symbol;
    const declaration = facts.declare(KINDS[symbol.type], name);
    declaration.symbol = symbol;
    declaration.line = symbol.start;
    declarations.set(symbol.qualifiedName, declaration);
    if (symbol.parent === undefined) {
      const exportedAs = listed.filter(({ local }) => local === name).map(({ exported }) => exported);
      if (symbol.exported && !exportedAs.length) exportedAs.push(name);
      for (const exported of exportedAs) facts.addExport(exported, facts.declared(declaration));
      continue;
    }
    const parent = declarations.get(symbol.parent);
    if (!parent || parent.kind === Kind.Function) continue;
    const isOfInstance =
      parent.kind === Kind.Interface || (parent.kind === Kind.Class && !/\bstatic\s/.test(signature));
    if (!isOfInstance) declaration.flags = Flag.Static;
    (parent.members ??= []).push(declaration);
  }
  const extraction = { symbols, facts: facts.finish() };
  if (mayHaveAnchors(text)) addAnchors(extraction, text, comments);
  return extraction;
}

const SINGLE_EXPORT =
  /^(?:export (default) (?:async |abstract |function\W+|class )*|(?:module\.)?exports(?:\.([\w$]+))? = (?:async |function\W+|class )*)([\w$]+)/gm;
const EXPORT_LIST = /^(?:export (?:type )?|module\.exports = )\{([^{}]*)\}(?!\s*from)/gm;

/** The exports that give a definition another name, or stand apart from it. */
function listedExports(text: string): { local: string | undefined; exported: string }[] {
  const singles = [...text.matchAll(SINGLE_EXPORT)].map(([, isDefault, name, local]) => ({
    local,
    exported: isDefault ?? name ?? WHOLE_MODULE,
  }));
  const entries = [...text.matchAll(EXPORT_LIST)].flatMap((match) => match[1]!.split(','));
  const listed = entries.map((entry) => {
    const names = entry.trim().split(/\s+as\s+|\s*:\s*/);
    if (entry.includes(':')) names.reverse();
    return { local: names[0], exported: names.at(-1)! };
  });
  return [...singles, ...listed];
}
