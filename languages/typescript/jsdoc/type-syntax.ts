import type * as ast from 'oxc-parser';
import { parseFragment } from '../parse.ts';

/** The same few types fill most comments, so their trees are kept. The walk never changes one. */
const parsed = new Map<string, ast.TSType | undefined>();
const MOST_KEPT = 5000;

const PRIMITIVES: Readonly<Record<string, string>> = { String: 'string', Number: 'number', Boolean: 'boolean' };

/** Parses what stands between the braces of a tag, and gives nothing if that is no type. */
export function parseType(written: string): ast.TSType | undefined {
  if (!parsed.has(written)) {
    if (parsed.size >= MOST_KEPT) parsed.clear();
    // As a return type, it may also be a predicate.
    const statement = parseFragment(`declare function f(): ${asTypeScript(written)}`);
    parsed.set(written, statement?.type === 'TSDeclareFunction' ? statement.returnType?.typeAnnotation : undefined);
  }
  return parsed.get(written);
}

/** Rewrites the notations that JSDoc took from the Closure Compiler. */
function asTypeScript(written: string): string {
  return written
    .replace(/^\.\.\.|=$/g, '')
    .replace(/\.</g, '<')
    .replace(/\bObject</g, 'Record<')
    .replace(/(?<![\w$.'"/])(?:[Oo]bject\b|\*)(?![/'"])/g, 'any')
    .replace(/(?<![\w$.'"])(?:String|Number|Boolean)\b/g, (name) => PRIMITIVES[name]!)
    .replace(/(?<=^|[<(,|:]\s*)[?!](?=[\w({])/g, '')
    .replace(/\bfunction\s*\(([^()]*)\)(\s*:)?/g, (_, parameters: string, returns: string | undefined) => {
      const named = parameters.split(/,(?![^<]*>)/).map((type, position) => {
        return !type.trim() || type.includes(':') ? type : `p${position}: ${type.replace(/\.\.\.|=\s*$/g, '')}`;
      });
      return `(${named.join(',')}) => ${returns ? '' : 'any'}`;
    });
}
