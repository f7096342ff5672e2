import protobufjs from 'protobufjs';
import { messageOf } from '../../contracts/errors.ts';
import type { SymbolType } from '../../contracts/graph.ts';
import type { Extraction, OutlineSymbol } from '../../contracts/parsing.ts';
import { rpcKeyName } from '../../contracts/rpcs.ts';
import { Outline } from '../facts/outline.ts';
import { markDeprecated } from '../marks/deprecations.ts';
import { textComments } from '../marks/text-comments.ts';
import { extractionOf } from '../outlined/extract.ts';
import type { OutlineFacts } from '../outlined/language.ts';
import type { FileOutline } from '../tree-sitter/outline.ts';

const BLOCKS = new Map<string, SymbolType>([
  ['service', 'Interface'],
  ['message', 'Class'],
  ['enum', 'Class'],
]);
const NO_MEMBER = /^(?:option|reserved|extensions)$/;
const HOME_OPTION = /^(?:go_package|java_package|csharp_namespace)$/;
/** Each level lengthens every qualified name below it. */
const DEEPEST = 50;

interface Statement {
  words: string[];
  start: number;
  end: number;
  /** `;`, `{` or `}`. */
  mark: string;
}

/** The library's parser judges a file but keeps no lines, so definitions are read from its tokens. */
export function extractProtobuf(text: string): Extraction {
  const { found, homes } = outlineOf(text);
  const prefix = found.namespace ? `${found.namespace}.` : '';
  const contacts: OutlineFacts['contacts'] = found.symbols
    .filter(({ type }) => type === 'Method')
    .map(({ name, parent, qualifiedName, start }) => ({
      edge: 'PROVIDES',
      type: 'Endpoint',
      name: rpcKeyName({ use: 'declared', service: prefix + parent, method: name }),
      from: qualifiedName,
      line: start,
      detail: { homes },
    }));
  return { ...extractionOf(found, text, contacts), problem: found.tooDeep ?? problemIn(text, found) };
}

function outlineOf(text: string): { found: FileOutline; homes: string[] } {
  const outline = new Outline();
  const found: FileOutline = {
    symbols: outline.symbols,
    heads: [],
    comments: textComments(text, '.proto'),
    calls: [],
    imports: [],
    namespace: undefined,
    unreadLine: undefined,
  };
  const homes: string[] = [];
  const open: { keyword: string; symbol?: OutlineSymbol }[] = [];
  for (const { words, start, end, mark } of statementsIn(text)) {
    const [keyword = '', second = ''] = words;
    if (open.length > DEEPEST) {
      found.tooDeep = `nested more than ${DEEPEST} levels deep at line ${start}`;
      break;
    }
    for (const { symbol } of open) if (symbol) symbol.end = end;
    if (mark === '}') {
      open.pop();
      continue;
    }
    const parent = open.findLast(({ symbol }) => symbol)?.symbol;
    const within = open.at(-1)?.keyword;
    const define = (name: string | undefined, type: SymbolType): OutlineSymbol | undefined => {
      if (!name || !/^\w+$/.test(name)) return undefined;
      const details = { name, type, start, end, signature: signatureOf(words), exported: true };
      const symbol = outline.add(parent, outline, details);
      found.heads.push({ symbol, line: start });
      if (words.join(' ').includes('deprecated = true')) markDeprecated(symbol, '');
      return symbol;
    };
    let symbol: OutlineSymbol | undefined;
    if (mark === '{' && BLOCKS.has(keyword)) symbol = define(second, BLOCKS.get(keyword)!);
    else if (within === 'service' && keyword === 'rpc') symbol = define(second, 'Method');
    else if (/^(?:message|enum|oneof)$/.test(within ?? '') && !NO_MEMBER.test(keyword))
      symbol = define(words[words.indexOf('=') - 1]?.replace(/^.*>/, ''), 'Property');
    else if (parent && words.join(' ') === 'option deprecated = true') markDeprecated(parent, '');
    else if (!within && keyword === 'package') found.namespace = second;
    else if (!within && keyword === 'import')
      found.imports.push({ specifier: words.at(-1)!.slice(1, -1), line: start });
    else if (!within && HOME_OPTION.test(second)) homes.push(words.at(-1)!.slice(1, -1).replace(/;.*/, ''));
    if (mark === '{') open.push({ keyword, symbol });
  }
  return { found, homes };
}

/** Up to the first token that cannot be read. The braces of an option's value belong to its statement. */
function* statementsIn(text: string): Generator<Statement> {
  const tokens = protobufjs.tokenize(text, false);
  let words: string[] = [];
  let start = 0;
  let depth = 0;
  try {
    for (let token = tokens.next(); token !== null; token = tokens.next()) {
      if (words.length === 0) start = tokens.line;
      if (token === '"' || token === "'") words.push(`${token}${tokens.next()}${tokens.next()}`);
      else if (depth === 0 && /^[;{}]$/.test(token) && !(token === '{' && words.at(-1) === '=')) {
        yield { words, start, end: tokens.line, mark: token };
        words = [];
      } else {
        depth += Number(token === '{') - Number(token === '}');
        words.push(token);
      }
    }
  } catch {
    // The parser stops there too, and names the line.
  }
}

function signatureOf(words: readonly string[]): string {
  return words.join(' ').replace(/(?<=[([<]) | (?=[)\]<>,])|(?<!returns|[[,]) (?=\()/g, '');
}

function problemIn(text: string, { heads }: FileOutline): string | undefined {
  try {
    protobufjs.parse(text, { keepCase: true });
    return undefined;
  } catch (error) {
    const message = messageOf(error);
    const lastLine = text.trimEnd().split('\n').length;
    if (/\bnull\b/.test(message)) return `it ends in the middle of a definition (line ${lastLine})`;
    // The parser does not say where it found a name or number for the second time.
    const name = /^duplicate name '(\w+)'/.exec(message)?.[1];
    const id = /^duplicate id (\d+) in \w+ \.?([\w.]*)/.exec(message);
    const twin = heads.findLast(
      ({ symbol: each }) =>
        each.name === name ||
        (id && id[2]!.endsWith(each.parent ?? '?') && each.signature?.split(' ').includes(id[1]!)),
    );
    return twin ? `${message} (line ${twin.line})` : message;
  }
}
