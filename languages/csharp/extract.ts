import type { Extraction } from '../../contracts/parsing.ts';
import { FactsBuilder } from '../facts/builder.ts';
import { Lines } from '../facts/lines.ts';
import { Outline } from '../facts/outline.ts';
import { Scope } from '../facts/scope.ts';
import type { Extractor } from '../language.ts';
import { addAnchors, mayHaveAnchors } from '../marks/anchors.ts';
import { Deprecations } from '../marks/deprecations.ts';
import { textComments } from '../marks/text-comments.ts';
import { loadGrammar } from '../tree-sitter/runtime.ts';
import { treeReader, type TreeReader } from '../tree-sitter/syntax-tree.ts';
import { codeOf } from './read/code.ts';
import { readFile } from './read/namespaces.ts';
import { usingsOfProject } from './read/project-usings.ts';
import { BRANCHES, LEAVES, type NodeType } from './read/syntax.ts';

export async function loadCsharpExtractor(): Promise<Extractor> {
  const readTree = treeReader<NodeType>(await loadGrammar('c_sharp'), BRANCHES, LEAVES);
  return (text, fileName) => extract(/\.cs$/i.test(fileName) ? text : usingsOfProject(text), fileName, readTree);
}

function extract(source: string, fileName: string, readTree: TreeReader<NodeType>): Extraction {
  const text = codeOf(source);
  const { nodes, problem } = readTree(text);
  const facts = new FactsBuilder();
  const outline = new Outline();
  const deprecations = text.includes('Obsolete') ? new Deprecations() : undefined;
  readFile(
    {
      text,
      sourceLines: source.includes('///') ? source.split('\n') : [],
      lines: new Lines(text),
      facts,
      outline,
      deprecations,
      namespace: '',
      scope: new Scope(),
      shared: new Map(),
      homes: new Map(),
      handlers: new Map(),
    },
    nodes,
  );
  deprecations?.finish();
  const extraction: Extraction = {
    symbols: outline.symbols.sort((first, second) => first.start - second.start),
    facts: facts.finish(),
    scopes: facts.scopes,
    problem,
  };
  if (mayHaveAnchors(source)) addAnchors(extraction, source, textComments(source, fileName));
  return extraction;
}
