import { type GraphEdge, pathOfId } from '../../../../contracts/graph.ts';
import { codeIn } from '../../../../graph/analysis/file-graph.ts';
import { productFiles } from '../../../../graph/analysis/file-roles.ts';
import { kept } from '../../../../graph/analysis/kept.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { batchesOf, distinct, groupBy } from '../../../../graph/collections.ts';
import { inSourceOrder, isFunction } from '../../../../graph/nodes.ts';

/** A function or method of the product. Functions inside it count as part of it. */
export interface Routine {
  id: string;
  start: number;
  end: number;
  branches: number;
  /** How many other routines or files call it, and how many it calls. */
  callers: number;
  callees: number;
  /** One call of it, from another file if there is any. */
  calledAt?: { path: string; line: number };
}

const FILES_READ_AT_ONCE = 500;
const STRINGS = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const PYTHON = {
  text: new RegExp(String.raw`"""[^]*?"""|'''[^]*?'''|#.*|${STRINGS}`, 'g'),
  branch: /\b(?:if|elif|for|while|except)\b|^[ \t]*case\b/gm,
};
const BRACES = {
  text: new RegExp(String.raw`/\*[^]*?\*/|//.*|\x60(?:\\.|[^\x60\\])*\x60|${STRINGS}`, 'g'),
  branch: /(?<![.\w$])(?:if|for|while|case|catch)\b(?!:)|\s\?\s(?![^\n]*\bextends\b)/g,
};

/** In source order. Without sources, nothing has branches. */
export const routinesOf = kept('routines', async (context: Context): Promise<Routine[]> => {
  const paths = (await productFiles(context)).map(({ path }) => path);
  const { nodes, edges } = await codeIn(context.graph, paths);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const outermost = (id: string): string => {
    let found = id;
    for (let node = byId.get(id); node; node = byId.get(node.parent ?? '')) if (isFunction(node)) found = node.id;
    return found;
  };
  const calls = edges
    .filter(({ type, to }) => type === 'CALLS' && byId.has(to))
    .map((edge) => ({ ...edge, from: outermost(edge.from), to: outermost(edge.to) }))
    .filter(({ from, to }) => from !== to);
  const [arriving, leaving] = [groupBy(calls, ({ to }) => to), groupBy(calls, ({ from }) => from)];
  const byFile = groupBy(
    nodes.filter((node) => isFunction(node) && outermost(node.id) === node.id).sort(inSourceOrder),
    ({ path }) => path,
  );

  const routines: Routine[] = [];
  for (const batch of batchesOf([...byFile.keys()], FILES_READ_AT_ONCE)) {
    const sources = await context.graph.sources(batch);
    for (const path of batch) {
      const lines = sources.get(path)?.split('\n') ?? [];
      for (const { id, start, end } of byFile.get(path)!) {
        const uses = arriving.get(id) ?? [];
        routines.push({
          id,
          start,
          end,
          branches: branchesIn(path, lines.slice(start - 1, end).join('\n')),
          callers: distinct(uses.map(({ from }) => from)).length,
          callees: distinct(leaving.get(id)?.map(({ to }) => to) ?? []).length,
          calledAt: firstCall(uses, path),
        });
      }
    }
  }
  return routines;
});

/** Conditions, loops, cases and handlers, by their keywords outside comments and strings. */
export function branchesIn(path: string, code: string): number {
  const { text, branch } = /\.pyi?$/.test(path) ? PYTHON : BRACES;
  return code.replace(text, '_').match(branch)?.length ?? 0;
}

function firstCall(calls: readonly GraphEdge[], home: string): Routine['calledAt'] {
  const places = calls.map(({ from, lines }) => ({ path: pathOfId(from), line: lines[0]! }));
  const order = (a: { path: string; line: number }, b: typeof a): number =>
    Number(a.path === home) - Number(b.path === home) ||
    (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1);
  return places.sort(order)[0];
}
