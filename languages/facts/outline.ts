import type { OutlineSymbol } from '../../contracts/parsing.ts';

const LONGEST_SIGNATURE = 300;
/** With its comments. */
const LONGEST_HEAD = 10_000;
const LONGEST_DOC = 1000;
const LONGEST_NAME = 200;
/** A comment with the space before it, or a string, in which there is none. */
const COMMENTS = {
  '//': /(?<text>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`)|\s\/\*[^]*?\*\/|(?:\s|(?<=[,(]))\/\/.*/g,
  '#': /(?<text>("{3}|'{3})[^]*?(?:\2|$)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\s?#.*/g,
};

export type SymbolDetails = Omit<OutlineSymbol, 'qualifiedName' | 'parent'>;

/** Collects the symbols of one file, and gives each a qualified name that is unique in it. */
export class Outline {
  readonly symbols: OutlineSymbol[] = [];
  private readonly byQualifiedName = new Map<string, { symbol: OutlineSymbol; home: object; namesakes: number }>();

  constructor(private readonly commentMark: keyof typeof COMMENTS = '//') {}

  /**
   * Declarations of one name in one `home` (a scope, class or object) share a symbol, as overloads and accessor pairs
   * do; the first gives its details. A namesake from another home gets `~2`, `~3` and so on.
   */
  add(parent: OutlineSymbol | undefined, home: object, details: SymbolDetails): OutlineSymbol {
    return this.attach(parent?.qualifiedName, parent, home, details);
  }

  /** Adds `Type.member` for a member that is declared apart from its type. Without a `parent`, the file holds it. */
  attach(
    typeName: string | undefined,
    parent: OutlineSymbol | undefined,
    home: object,
    details: SymbolDetails,
  ): OutlineSymbol {
    const name = details.name.length > LONGEST_NAME ? details.name.slice(0, LONGEST_NAME) : details.name;
    let qualifiedName = typeName === undefined ? name : `${parent?.qualifiedName ?? typeName}.${name}`;
    const first = this.byQualifiedName.get(qualifiedName);
    if (first) {
      const latest = first.namesakes > 1 ? this.byQualifiedName.get(`${qualifiedName}~${first.namesakes}`) : undefined;
      const same = first.home === home ? first : latest?.home === home ? latest : undefined;
      if (same) return this.merge(same.symbol, details);
      const plain = qualifiedName;
      do qualifiedName = `${plain}~${++first.namesakes}`;
      while (this.byQualifiedName.has(qualifiedName));
    }
    const symbol: OutlineSymbol = {
      name,
      qualifiedName,
      parent: parent?.qualifiedName,
      type: details.type,
      start: details.start,
      end: details.end,
      signature: details.signature && tidySignature(details.signature, COMMENTS[this.commentMark]),
      doc: details.doc && tidyDoc(details.doc),
      exported: details.exported,
      role: details.role,
    };
    this.byQualifiedName.set(qualifiedName, { symbol, home, namesakes: 1 });
    this.symbols.push(symbol);
    return symbol;
  }

  private merge(symbol: OutlineSymbol, details: SymbolDetails): OutlineSymbol {
    symbol.doc ||= details.doc && tidyDoc(details.doc);
    symbol.exported ||= details.exported;
    // Only neighbours share a range, or it would swallow whatever lies between them.
    const latest = this.symbols.at(-1)!;
    const isNeighbour = latest === symbol || latest.qualifiedName.startsWith(`${symbol.qualifiedName}.`);
    const isCallable = (type: string): boolean => type === 'Function' || type === 'Method';
    if (isNeighbour && details.type === symbol.type && (isCallable(symbol.type) || details.start <= symbol.end + 2)) {
      symbol.end = Math.max(symbol.end, details.end);
    } else if (isOnlyType(symbol) && !isOnlyType(details)) {
      // Calls lead here, so the value is the better place to show.
      symbol.type = details.type;
      symbol.start = details.start;
      symbol.end = details.end;
      symbol.signature = details.signature && tidySignature(details.signature, COMMENTS[this.commentMark]);
    }
    return symbol;
  }
}

function isOnlyType({ type }: SymbolDetails): boolean {
  return type === 'Type' || type === 'Interface';
}

/** On one line, a comment would swallow the parameters after it. */
function tidySignature(signature: string, comments: RegExp): string {
  const line = (signature.includes('\n') ? signature.slice(0, LONGEST_HEAD).replace(comments, '$<text>') : signature)
    .slice(0, LONGEST_SIGNATURE * 3)
    .replace(/\s{2,}|[\n\t]/g, ' ')
    .trim();
  return shorten(line, LONGEST_SIGNATURE);
}

export function tidyDoc(doc: string): string {
  return shorten(doc.trim(), LONGEST_DOC);
}

function shorten(text: string, longest: number): string {
  // The cut must not leave half of a surrogate pair.
  return text.length > longest ? `${text.slice(0, longest).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
