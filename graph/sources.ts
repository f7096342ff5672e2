import { hash } from 'node:crypto';
import type { GraphNode } from '../contracts/graph.ts';
import type { GraphReader } from '../contracts/store.ts';
import { distinct } from './collections.ts';

/** Gives a line of a file, counting from 1, and nothing past its end. */
export type LineReader = (path: string, line: number) => string | undefined;

/** Reads these files in one round trip. Each is split only as far as it is asked for. */
export async function lineReader(graph: GraphReader, paths: Iterable<string>): Promise<LineReader> {
  const wanted = distinct(paths);
  const sources = wanted.length > 0 ? await graph.sources(wanted) : new Map<string, string>();
  const startsByPath = new Map(wanted.map((path) => [path, [0]]));
  return (path, line) => {
    const text = sources.get(path);
    const starts = startsByPath.get(path);
    if (text === undefined || !starts || line < 1) return undefined;
    while (starts.length <= line && starts.at(-1)! < text.length) {
      starts.push(text.indexOf('\n', starts.at(-1)) + 1 || text.length + 1);
    }
    return line < starts.length ? text.slice(starts[line - 1], starts[line]! - 1) : undefined;
  };
}

/** The lines of a node, from the source of its file. */
export function bodyOf({ start, end }: Pick<GraphNode, 'start' | 'end'>, lines: readonly string[]): string {
  return lines.slice(start - 1, end).join('\n');
}

/** Tells bodies apart by all but their white space, so moving or indenting one keeps its hash. */
export function bodyHash(body: string): string {
  return hash('sha256', body.replace(/\s+/g, ''), 'base64url').slice(0, 16);
}
