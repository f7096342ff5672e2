import type { Extraction } from '../../contracts/parsing.ts';
import { FactsBuilder } from '../facts/builder.ts';
import { Lines } from '../facts/lines.ts';
import { Outline, tidyDoc } from '../facts/outline.ts';
import type { Extractor } from '../language.ts';
import { addAnchors, mayHaveAnchors } from '../marks/anchors.ts';
import { loadGrammar } from '../tree-sitter/runtime.ts';
import { treeReader, type TreeReader } from '../tree-sitter/syntax-tree.ts';
import { STUB_MARK } from './names.ts';
import { docText } from './read/definitions.ts';
import type { SourceFile } from './read/frame.ts';
import { readModule } from './read/items.ts';
import { mask, withoutMacros } from './read/masking.ts';
import { fileFrame } from './read/modules.ts';
import { BRANCHES, LEAVES, type NodeType } from './read/syntax.ts';

const CONTACT =
  /axum|reqwest|sqlx|sqlite|postgres|Router|tonic|[gG]rpc|[cC]lient\b|\bvar(?:_os)?\(|\.(?:route|nest|send)\(|"(?:https?:\/)?\/[\w{]/;

/** Indentation, and what was blanked out. The character before a run stays, to keep tokens and lines apart. */
const SPARE = /(?<=\s) {3,}/g;

export async function loadRustExtractor(): Promise<Extractor> {
  const readTree = treeReader<NodeType>(await loadGrammar('rust'), BRANCHES, LEAVES, SPARE);
  return (text) => extract(text, readTree);
}

function extract(text: string, readTree: TreeReader<NodeType>): Extraction {
  const facts = new FactsBuilder();
  const file: SourceFile = {
    ...mask(text),
    text,
    lines: new Lines(text),
    facts,
    outline: new Outline(),
    readTree,
    shared: new Map(),
    macros: new Map(),
    importedPaths: new Map(),
    mayHaveContacts: CONTACT.test(text),
    hasRouters: text.includes('axum'),
    hasProjections: text.includes('pin_project') && !text.includes('fn project('),
    stubBlocks: text.startsWith(STUB_MARK) ? new Map() : undefined,
  };
  const { nodes, problem } = readTree(withoutMacros(file.code));
  const frame = fileFrame(file);
  readModule(frame, nodes);
  for (const [name, blocks] of file.stubBlocks ?? []) frame.scope.own(name)!.value = facts.union(blocks);
  const extraction: Extraction = {
    symbols: file.outline.symbols.sort((first, second) => first.start - second.start),
    doc: docOf(file, nodes[0]?.start ?? text.length),
    facts: facts.finish(),
    scopes: facts.scopes,
    problem: file.isOpenAt === undefined ? problem : `syntax error at line ${file.lines.at(file.isOpenAt)}`,
  };
  if (mayHaveAnchors(text)) addAnchors(extraction, text, file.comments);
  return extraction;
}

function docOf({ text, comments }: SourceFile, firstItem: number): string | undefined {
  const inner = comments.filter(({ start }) => start < firstItem && text[start + 2] === '!');
  return tidyDoc(docText(inner.map(({ start, end }) => text.slice(start, end)))) || undefined;
}
