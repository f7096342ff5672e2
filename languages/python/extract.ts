import type { Extraction, OutlineSymbol } from '../../contracts/parsing.ts';
import { FactsBuilder } from '../facts/builder.ts';
import { Lines } from '../facts/lines.ts';
import { Outline, tidyDoc } from '../facts/outline.ts';
import type { Extractor } from '../language.ts';
import { addAnchors, mayHaveAnchors } from '../marks/anchors.ts';
import { Deprecations, markDeprecated } from '../marks/deprecations.ts';
import { addRisks } from '../marks/risks.ts';
import { loadGrammar } from '../tree-sitter/runtime.ts';
import { treeReader, type TreeReader } from '../tree-sitter/syntax-tree.ts';
import { commentsOf } from './comments.ts';
import { mayDeprecate, moduleAdvice } from './deprecations.ts';
import { Frame, type SourceFile } from './frame.ts';
import { lookUp } from './names.ts';
import { readInPieces } from './recovery.ts';
import { readBlock } from './statements.ts';
import { BRANCHES, docstring, LEAVES, type NodeType } from './syntax.ts';

/** Joins comment lines: the grammar's time grows with the square of their number. One that may matter in a string stays. */
const SPARE = /(?<=[^\\]\n[ \t]*#)(?:(?:[^\n{}'"]|'(?!'')|"(?!"")){0,2000}\n[ \t]*#)+/g;

export async function loadPythonExtractor(): Promise<Extractor> {
  const readTree = treeReader<NodeType>(await loadGrammar('python'), BRANCHES, LEAVES, SPARE);
  return (text) => extract(text, readTree);
}

function extract(text: string, readTree: TreeReader<NodeType>): Extraction {
  const { nodes: whole, problem } = readTree(text);
  const nodes = problem ? readInPieces(text, whole, readTree) : whole;
  const facts = new FactsBuilder();
  const file: SourceFile = {
    text,
    lines: new Lines(text),
    facts,
    outline: new Outline('#'),
    risks: [],
    deprecations: mayDeprecate(text) ? new Deprecations() : undefined,
    readTree,
    origins: new Map(),
    declarations: new Map(),
    publicNames: undefined,
  };
  const frame = new Frame(file, 'module');
  readBlock(frame, { children: nodes });

  for (const name of frame.scope.names()) {
    // Importers see a name as the end of the module leaves it.
    const last = frame.flow.get(name);
    facts.addExport(name, last !== undefined && file.declarations.has(last) ? last : lookUp(frame, name));
  }
  facts.publicNames = file.publicNames ?? undefined;
  markExported(file.outline.symbols, facts.publicNames);
  const doc = docstring(text, nodes[0]);
  const extraction: Extraction = {
    symbols: file.outline.symbols.sort((first, second) => first.start - second.start),
    doc: doc && tidyDoc(doc),
    facts: facts.finish(),
    problem,
  };
  addRisks(extraction, file.risks);
  file.deprecations?.finish();
  if (file.deprecations) markDeprecated(extraction, moduleAdvice(file, nodes));
  if (mayHaveAnchors(text)) addAnchors(extraction, text, commentsOf(text, nodes));
  return extraction;
}

/** `__all__` decides at the top where there is one, and otherwise a leading underscore does. */
function markExported(symbols: readonly OutlineSymbol[], publicNames: readonly string[] | undefined): void {
  const listed = publicNames && new Set(publicNames);
  const exportedClasses = new Set<string>();
  for (const symbol of symbols) {
    const { name, parent } = symbol;
    const looksPublic = !name.startsWith('_') || name.endsWith('__');
    symbol.exported = parent ? looksPublic && exportedClasses.has(parent) : (listed?.has(name) ?? looksPublic);
    if (symbol.exported && symbol.type === 'Class') exportedClasses.add(symbol.qualifiedName);
  }
}
