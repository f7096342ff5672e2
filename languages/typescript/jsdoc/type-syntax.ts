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
  const plain = written
    .replace(/^\.\.\.|=$/g, '')
    .replace(/\.</g, '<')
    .replace(/\bObject</g, 'Record<')
    .replace(/(?<![\w$.'"/])(?:[Oo]bject\b|\*)(?![/'"])/g, 'any')
    .replace(/(?<![\w$.'"])(?:String|Number|Boolean)\b/g, (name) => PRIMITIVES[name]!)
    .replace(/(?<=^|[<(,|:]\s*)[?!](?=[\w({])/g, '');
  // The last comes first, so that those among a function's parameters are arrows by then.
  return [...plain.matchAll(/\bfunction\s*\(/g)].reduceRight(withArrow, plain);
}

/** `function(A, B=): C` becomes `(p0: A, p1: B) => C`. */
function withArrow(text: string, { index: start, 0: head }: RegExpExecArray): string {
  const list = text.slice(start + head.length);
  const named: string[] = [];
  let [depth, from] = [0, 0];
  for (const { 0: token, index } of list.matchAll(/=>|[([{<>}\]),]/g)) {
    if (depth > 0 || (token !== ',' && token !== ')')) {
      depth += '([{<'.includes(token) ? 1 : '>}])'.includes(token) ? -1 : 0;
      continue;
    }
    const type = list.slice(from, index).trim();
    named.push(/^(?:$|[\w$.]+\??\s*:)/.test(type) ? type : `p${named.length}: ${type.replace(/^\.\.\.|=$/g, '')}`);
    from = index + 1;
    if (token === ')') {
      const rest = list.slice(from).replace(/^(\s*:)?/, (colon) => (colon ? '' : 'any'));
      return `${text.slice(0, start)}(${named.join(',')}) => ${rest}`;
    }
  }
  return text;
}
