import type { GraphNode } from '../../contracts/graph.ts';
import type { NodeView } from '../../contracts/operations/answer.ts';
import type { Context } from '../answers/context.ts';
import { viewOf } from '../answers/views.ts';
import { batchesOf, groupBy } from '../collections.ts';
import { isFunction, symbolsIn } from '../nodes.ts';
import { bodyHash } from '../sources.ts';
import { productFiles } from './file-roles.ts';
import { kept } from './kept.ts';

export interface Duplicate {
  lines: number;
  copies: NodeView[];
}

/** Shorter bodies are alike by chance. */
const LEAST_LINES = 4;
const LEAST_CHARACTERS = 100;
const FILES_READ_AT_ONCE = 500;

/** Functions whose bodies differ only in white space, whatever they are called. The most lines to save come first. */
export const duplicatesOf = kept('duplicates', async (context: Context): Promise<Duplicate[]> => {
  const bodies: { node: GraphNode; hash: string }[] = [];
  for await (const { node, body } of functionsOf(context)) {
    if (isTelling(body)) bodies.push({ node, hash: bodyHash(body.join('')) });
  }
  const sets = [...groupBy(bodies, ({ hash }) => hash).values()].filter(({ length }) => length > 1);
  const copied = new Set(sets.flat().map(({ node }) => node.id));
  return sets
    .filter((set) => !set.every(({ node }) => copied.has(node.parent!)))
    .map((set) => ({ lines: set[0]!.node.end - set[0]!.node.start + 1, copies: set.map(({ node }) => viewOf(node)) }))
    .sort((a, b) => b.lines * (b.copies.length - 1) - a.lines * (a.copies.length - 1));
});

/** The product's functions and methods, each with the trimmed lines of its code. */
export async function* functionsOf(context: Context): AsyncGenerator<{ node: GraphNode; body: string[] }> {
  const paths = (await productFiles(context)).map(({ path }) => path);
  for (const batch of batchesOf(paths, FILES_READ_AT_ONCE)) {
    const [symbols, sources] = await Promise.all([symbolsIn(context.graph, batch), context.graph.sources(batch)]);
    for (const [path, own] of groupBy(symbols, (node) => node.path)) {
      const lines = sources.get(path)?.split('\n') ?? [];
      for (const node of own.filter(isFunction)) yield { node, body: codeAfterName(node, lines) };
    }
  }
}

export function isTelling(body: readonly string[]): boolean {
  return body.length >= LEAST_LINES && body.join('').length >= LEAST_CHARACTERS;
}

/** Without docstrings and lines of comment, or two abstract methods would be copies by their docs. */
function codeAfterName({ name, start, end }: GraphNode, lines: readonly string[]): string[] {
  const own = lines.slice(start - 1, end);
  return own
    .slice(
      Math.max(
        0,
        own.findIndex((line) => line.includes(name)),
      ) + 1,
    )
    .join('\n')
    .replace(/^[^\S\n]*"""[^]*?"""/m, '')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => !/^(?:$|# |\/\/)/.test(line));
}
