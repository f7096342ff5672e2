import { hash } from 'node:crypto';
import { type GraphNode, qualifiedNameOfId } from '../../../contracts/graph.ts';
import { searchedPath, wordsOf } from '../../../contracts/search-terms.ts';
import { firstParagraph, oneLine } from '../../../graph/answers/views.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { isFunction } from '../../../graph/nodes.ts';

/** About 200 tokens, which every model takes. What a definition is for shows in its start. */
const LONGEST_PASSAGE = 800;
const MOST_SYMBOLS = 500;
const MOST_STRETCHES = 20;
const FEWEST_LINES = 3;

/** What a model is given for one file or symbol. It holds no line number, so code that only moved costs nothing. */
export interface Passage {
  /** The qualified name, which is empty for the file itself. */
  symbol: string;
  text: string;
  hash: string;
}

/** `nodes` are the file's own and its symbols. */
export function passagesOf(nodes: readonly GraphNode[], source: string): Passage[] {
  const file = nodes.find(({ type }) => type === 'File')!;
  const symbols = nodes.filter((node) => node !== file).sort((a, b) => a.start - b.start || (a.id < b.id ? -1 : 1));
  const { folder, name } = searchedPath(file.path);
  const place = spelledOut(`${folder.split('/').at(-2) ?? ''} ${name}`);
  const passage = (symbol: string, body: string): Passage => {
    const text = oneLine(`${place} ${spelledOut(symbol)}: ${body}`, LONGEST_PASSAGE);
    return { symbol, text, hash: hash('sha256', text).slice(0, 16) };
  };
  // Tests are many, and are seldom what a search is after.
  const isTest = isTestPath(file.path);
  if (symbols.length === 0) {
    const stretches = source.replace(/\s+/g, ' ').match(new RegExp(`.{1,${LONGEST_PASSAGE}}`, 'gu')) ?? [];
    return stretches.slice(0, isTest ? 1 : MOST_STRETCHES).map((stretch) => passage('', stretch));
  }

  const topNames = symbols.filter(({ parent }) => parent === file.id).map((symbol) => spelledOut(symbol.name));
  const overview = passage('', `${aboutOf(file)} ${topNames.join(', ')}`);
  if (isTest) return [overview];
  const lines = source.split('\n');
  const functions = new Set(symbols.filter(isFunction).map(({ id }) => id));
  const telling = symbols.filter(
    (node) =>
      !functions.has(node.parent!) && (node.end - node.start + 1 >= FEWEST_LINES || (node.doc && isFunction(node))),
  );
  return [
    overview,
    ...telling.slice(0, MOST_SYMBOLS).map((node) => {
      const code = lines.slice(node.start - 1, Math.min(node.end, node.start + 80)).join('\n');
      return passage(qualifiedNameOfId(node.id)!, `${aboutOf(node)} ${code}`);
    }),
  ];
}

/** An estimate. Code takes about three bytes a token. */
export function tokensIn(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + Math.ceil(Buffer.byteLength(text) / 3), 0);
}

function aboutOf({ doc = '', marks }: GraphNode): string {
  return [...(marks?.anchors ?? []).map(({ text }) => text), oneLine(firstParagraph(doc), 300)].join(' ');
}

/** Models know words better than identifiers. */
function spelledOut(name: string): string {
  return wordsOf(name)
    .flatMap(({ parts }) => parts)
    .join(' ');
}
