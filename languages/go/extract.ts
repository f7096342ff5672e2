import type { Extraction } from '../../contracts/parsing.ts';
import { tidyDoc } from '../facts/outline.ts';
import type { Extractor } from '../language.ts';
import { addAnchors, mayHaveAnchors } from '../marks/anchors.ts';
import { markDeprecated } from '../marks/deprecations.ts';
import { textComments } from '../marks/text-comments.ts';
import { loadGrammar } from '../tree-sitter/runtime.ts';
import { treeReader, type TreeReader } from '../tree-sitter/syntax-tree.ts';
import { constraintIn } from './constraints.ts';
import { declaredScope } from './packages.ts';
import { adviceIn, docAbove } from './read/comments.ts';
import { readTopLevel } from './read/declarations.ts';
import { openUnnamedImports, readImports } from './read/imports.ts';
import { Reader } from './read/reader.ts';
import { BRANCHES, LEAVES, type NodeType } from './read/syntax.ts';

/** `new` of what is no type: something with a literal, an operator or a call in it. */
const NEW_OF_VALUE = /\bnew(?=\((?!(?:struct|interface|func|map|chan)\b)(?:["'`\d&!-]|[\w.]+[({ ]|\[\][\w.]+\{))/g;

export async function loadGoExtractor(): Promise<Extractor> {
  const readTree = treeReader<NodeType>(await loadGrammar('go'), BRANCHES, LEAVES);
  return (text) => extract(text, readTree);
}

function extract(text: string, readTree: TreeReader<NodeType>): Extraction {
  // The grammar wants the last declaration to end its line, and only a type in `new`. Names are read from `text`.
  const readable = text.replace(NEW_OF_VALUE, 'New');
  const { nodes, problem } = readTree(text.endsWith('\n') ? readable : `${readable}\n`);
  const clause = nodes.find(({ type }) => type === 'package_clause');
  const nameNode = clause?.children[0];
  const packageName = nameNode ? text.slice(nameNode.start, nameNode.end) : 'main';
  const constraint = constraintIn(text.slice(0, clause?.start ?? 0));
  const reader = new Reader(text, declaredScope(packageName, constraint));
  readImports(reader, nodes, packageName);
  readTopLevel(reader, nodes);
  openUnnamedImports(reader);

  const doc = clause && docAbove(text, clause.start);
  const extraction: Extraction = {
    symbols: reader.outline.symbols.sort((first, second) => first.start - second.start),
    doc: doc && tidyDoc(doc),
    facts: reader.facts.finish(),
    scopes: reader.facts.scopes,
    problem,
  };
  markDeprecated(extraction, adviceIn(doc));
  if (mayHaveAnchors(text)) addAnchors(extraction, text, textComments(text, 'file.go'));
  return extraction;
}
