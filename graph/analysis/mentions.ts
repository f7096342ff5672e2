import type { Context } from '../answers/context.ts';
import { batchesOf } from '../collections.ts';
import { hasContent } from '../tree.ts';

/** What the text of a repository says about some names, whether or not the graph knows of it. */
export interface Mentions {
  /** For each name, how often each file holds it as a whole word. */
  counts: Map<string, Map<string, number>>;
  /** Starts and ends of names that code completes at run time, as in `"visit_" + kind`, with one file for each. */
  starts: Map<string, string>;
  ends: Map<string, string>;
}

const FILES_READ_AT_ONCE = 500;
const WORD = /[\p{ID_Continue}$]+/gu;
const OPEN_START = /["'`](\w{2,})(?:%s|%\(|\$?\{|["'] *\+)|starts[wW]ith\(["'](\w{2,})["']/g;
const OPEN_END = /(?:%s|\}|\+ *["'])(\w{3,})["'`]/g;

export async function mentionsOf(
  { graph, tree }: Context,
  names: Iterable<string>,
  product: ReadonlySet<string>,
): Promise<Mentions> {
  const counts = new Map([...names].map((name) => [name, new Map<string, number>()]));
  const mentions: Mentions = { counts, starts: new Map(), ends: new Map() };
  const paths = tree.where(hasContent).map(({ path }) => path);
  for (const batch of batchesOf(paths, FILES_READ_AT_ONCE)) {
    const sources = await graph.sources(batch);
    for (const path of batch) {
      const text = sources.get(path) ?? '';
      for (const word of text.match(WORD) ?? []) {
        const files = counts.get(word);
        files?.set(path, (files.get(path) ?? 0) + 1);
      }
      if (!product.has(path)) continue;
      for (const [, joined, tested] of text.matchAll(OPEN_START)) mentions.starts.set((joined ?? tested)!, path);
      for (const [, end] of text.matchAll(OPEN_END)) mentions.ends.set(end!, path);
    }
  }
  return mentions;
}

/** The file that may build this name from a part of it. The part must end or start where a word of the name does. */
export function builderOf(name: string, { starts, ends }: Mentions): string | undefined {
  for (const { index } of name.matchAll(/(?<=[a-z\d]_)|(?<=[a-z\d])(?=[A-Z_])/g)) {
    const path = starts.get(name.slice(0, index)) ?? ends.get(name.slice(index));
    if (path) return path;
  }
  return undefined;
}
