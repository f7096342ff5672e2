import type { Context } from '../../../../graph/answers/context.ts';
import type { Lockfile, Package } from '../locks/resolve.ts';

/** One import of an outside package. */
export interface Site {
  /** As the graph names the package, without its language. */
  name: string;
  specifier?: string;
  path: string;
  line: number;
}

export interface Search {
  /** Its tree has only the files that the lockfile serves. */
  context: Context;
  lockfile: Lockfile;
  locked: Package;
  /** All imports in those files. */
  sites: Site[];
}

export interface Found {
  sites: Site[];
  /** A file that imports it holds one of these. */
  words: string[];
  /** Why finding none would not show that there is none. */
  doubt?: string;
  /** What to add if there is none. */
  remark?: string;
}

/** The first match in each served file of this ending that holds `word`. */
export async function sitesMatching(
  { context }: Search,
  word: string,
  ending: string,
  pattern: RegExp,
): Promise<Site[]> {
  const paths = await context.graph.filesContaining(word, { ignoreCase: false });
  const sources = await context.graph.sources(paths.filter((path) => path.endsWith(ending) && context.tree.file(path)));
  return [...sources].flatMap(([path, text]) => {
    const at = text.search(pattern);
    return at < 0 ? [] : { name: word, path, line: text.slice(0, at).split('\n').length };
  });
}
