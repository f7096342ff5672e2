import { Kind, Op, SiteKind, type Expression } from '../../facts/model.ts';
import { UNNAMED_PACKAGE, WHOLE_PACKAGE } from '../names.ts';
import type { SourceFile } from './frame.ts';
import { nextToken } from './syntax.ts';

// Imports hold a fifth of a file's names, and their form is so plain that the parser is spared them.
const STATEMENT = /(package|import)\s+(static\s+|module\s+)?([\p{ID_Continue}$.\s*]+);+/uy;
const ANNOTATION = /@[\w.]+(?:\s*\((?:"(?:[^"\\]|\\.)*"|[^"()]|\([^()]*\))*\))?/y;

export interface Header {
  packageName: string;
  imports: { names: string[]; isStatic: boolean; offset: number }[];
  /** Where its first statement starts, and where the declarations do. */
  start: number;
  end: number;
}

export function parseHeader(text: string): Header {
  const start = nextToken(text, 0);
  const header: Header = { packageName: UNNAMED_PACKAGE, imports: [], start, end: 0 };
  ANNOTATION.lastIndex = start;
  let after = start;
  while (ANNOTATION.test(text)) ANNOTATION.lastIndex = after = nextToken(text, ANNOTATION.lastIndex);
  STATEMENT.lastIndex = text.startsWith('package', after) ? after : start;
  for (let match = STATEMENT.exec(text); match; match = STATEMENT.exec(text)) {
    const name = match[3]!.replace(/\s/g, '');
    if (match[1] === 'package') header.packageName = name;
    else if (match[2]?.[0] !== 'm') {
      header.imports.push({ names: name.split('.'), isStatic: !!match[2], offset: match.index });
    }
    header.end = STATEMENT.lastIndex;
    STATEMENT.lastIndex = nextToken(text, header.end);
  }
  return header;
}

export function readImports({ facts, lines, scope }: SourceFile, { packageName, imports }: Header): void {
  scope.open(facts.module(Op.Module, facts.addImport(packageName + WHOLE_PACKAGE, 0)));
  for (const { names, isStatic, offset } of imports) {
    const line = lines.at(offset);
    const isWildcard = names.at(-1) === '*';
    const firstType = names.findIndex((name, index) => index > 0 && /^\p{Lu}/u.test(name));
    const packageLength = firstType > 0 ? firstType : Math.max(1, names.length - (isStatic ? 2 : 1));
    const path = names.slice(packageLength, isWildcard ? -1 : undefined);
    const specifier = names.slice(0, packageLength).join('.') + (path.length ? '' : WHOLE_PACKAGE);
    const module = facts.module(Op.Module, facts.addImport(specifier, line));
    const value = path.reduce((object: Expression, name) => facts.member(object, name), module);
    if (path.length) facts.addSite(SiteKind.Mention, undefined, line, value);
    if (isWildcard) scope.open(value);
    else facts.declare(Kind.Import, names.at(-1)!, scope).value = value;
  }
}
