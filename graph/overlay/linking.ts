import type { FileLinks, GraphReader } from '../../contracts/store.ts';
import type { FileChange } from '../../languages/linker/relink.ts';
import { distinct } from '../collections.ts';
import type { ParseResults } from '../parse-results.ts';
import { type FileTree, hasContent } from '../tree.ts';
import { type Relinked, relinkedOf, relinkOver } from './links.ts';

/** Each round reads the facts around its files anew, so after these it is cheaper to link all at once. */
const MOST_ROUNDS = 4;
const MOST_FILES_A_ROUND = 100;

/** Linking costs the most, so it waits for a question that needs it. */
export interface Linking {
  /** Of every file that the changes can affect. */
  links(): Promise<Relinked>;
  /** Of these files at least. An edit to a hub affects hundreds, while many questions are about the edited ones alone. */
  linksOf(paths: readonly string[]): Promise<Relinked>;
}

export function linkingOf(
  graph: GraphReader,
  results: ParseResults,
  tree: FileTree,
  changes: readonly FileChange[],
): Linking {
  const single = new Map<string, Promise<FileLinks>>();
  let all: Promise<Relinked> | undefined;
  let rounds = 0;
  const links = (): Promise<Relinked> => (all ??= relinkOver(graph, results, tree.files, changes));

  async function linksOf(paths: readonly string[]): Promise<Relinked> {
    const files = distinct(paths)
      .flatMap((path) => tree.file(path) ?? [])
      .filter(hasContent);
    const missing = files.filter(({ path }) => !single.has(path));
    if (missing.length > 0) {
      if (all || ++rounds > MOST_ROUNDS || missing.length > MOST_FILES_A_ROUND) return links();
      const unchanged = missing.map((record) => ({ before: record, after: record }));
      const round = relinkOver({ dependents: async () => [] }, results, tree.files, unchanged);
      for (const { path } of missing)
        single.set(
          path,
          round.then(({ byPath }) => byPath.get(path)!),
        );
    }
    return relinkedOf(await Promise.all(files.map(({ path }) => single.get(path)!)));
  }
  return { links, linksOf };
}
