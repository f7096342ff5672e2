import type { Extraction } from '../../contracts/parsing.ts';
import { FactsBuilder } from '../facts/builder.ts';
import { Lines } from '../facts/lines.ts';
import { Kind } from '../facts/model.ts';
import { Outline, tidyDoc } from '../facts/outline.ts';
import { Scope } from '../facts/scope.ts';
import type { Extractor } from '../language.ts';
import { addAnchors, mayHaveAnchors } from '../marks/anchors.ts';
import { Deprecations } from '../marks/deprecations.ts';
import { textComments } from '../marks/text-comments.ts';
import { loadGrammar } from '../tree-sitter/runtime.ts';
import { treeReader, type TreeReader } from '../tree-sitter/syntax-tree.ts';
import { STUB_PACKAGE } from './names.ts';
import { nameOf, readClass } from './read/classes.ts';
import { docBefore } from './read/definitions.ts';
import { Frame, type SourceFile } from './read/frame.ts';
import { parseHeader, readImports } from './read/header.ts';
import { isMethod, readMethod } from './read/methods.ts';
import { readStatement } from './read/statements.ts';
import { BRANCHES, isTypeDeclaration, LEAVES, type NodeType } from './read/syntax.ts';

export async function loadJavaExtractor(): Promise<Extractor> {
  const readTree = treeReader<NodeType>(await loadGrammar('java'), BRANCHES, LEAVES);
  return (text, fileName) => extract(text, fileName, readTree);
}

function extract(text: string, fileName: string, readTree: TreeReader<NodeType>): Extraction {
  const header = parseHeader(text);
  const lines = new Lines(text);
  // Blank lines take the header's place, so that a syntax error keeps its line.
  const blank = '\n'.repeat(lines.at(header.end) - 1);
  const { nodes, problem } = readTree(blank + text.slice(header.end), header.end - blank.length);
  const facts = new FactsBuilder();
  const file: SourceFile = {
    text,
    lines,
    facts,
    outline: new Outline(),
    scope: new Scope(),
    deprecations: /@[\w.]*[dD]eprecated/.test(text) ? new Deprecations() : undefined,
    usesLombok: header.imports.some(({ names }) => names[0] === 'lombok'),
    shared: new Map(),
  };
  readImports(file, header);
  const classes = new Map(
    nodes.filter(isTypeDeclaration).map((node) => [node, facts.declare(Kind.Class, nameOf(text, node), file.scope)]),
  );
  const frame = new Frame(file);
  for (const node of nodes) {
    const declaration = classes.get(node);
    if (declaration) {
      readClass(frame, node, declaration);
      const value = frame.lookUp('type', declaration.name);
      if (header.packageName === STUB_PACKAGE) facts.addExport(declaration.name, value);
      else facts.addToScope(header.packageName, declaration.name, value);
    } else if (isMethod(node)) readMethod(frame, node, false);
    else readStatement(frame, node);
  }
  file.deprecations?.finish();
  // Elsewhere, a comment before the package is a licence.
  const doc = !nodes.length && docBefore(text, header.start);
  const extraction: Extraction = {
    symbols: file.outline.symbols.sort((first, second) => first.start - second.start),
    doc: doc ? tidyDoc(doc) : undefined,
    facts: facts.finish(),
    scopes: facts.scopes,
    problem,
  };
  if (mayHaveAnchors(text)) addAnchors(extraction, text, textComments(text, fileName));
  return extraction;
}
