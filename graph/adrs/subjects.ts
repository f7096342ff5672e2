import { posix } from 'node:path';
import type { Context } from '../answers/context.ts';
import { folderOf, isWithin, ROOT } from '../tree.ts';
import type { Adr } from './adrs.ts';

/** What is left of a path without it is the package that the ADR is about. */
const OWN_FOLDERS = /(?:^|\/)(?:docs?|documentation|architecture|adrs?|decisions)\/.*/i;

/** The ADRs that are among these files, lie in their package, or name one of them or a folder around it. */
export async function adrsAbout(
  { graph, tree }: Context,
  adrs: readonly Adr[],
  paths: readonly string[],
): Promise<Adr[]> {
  const sources = await graph.sources(adrs.map(({ path }) => path));
  return adrs.filter((adr) => {
    // A bare word such as `src` or `test` is a path only where it is written as code.
    const written = (sources.get(adr.path) ?? '').match(/(?<=`)[\w.@-]+(?=`)|(?<![\w.@-])[\w.@-]*[/.][\w./@-]*/g) ?? [];
    const subjects = [adr.path, adr.path.replace(OWN_FOLDERS, ''), ...new Set(written)]
      .map((word) => (word.startsWith('../') ? posix.join(folderOf(adr.path), word) : word))
      .map((word) => word.replace(/^\.?\/|[./]+$/g, ''))
      .filter((path) => path && path !== ROOT && (tree.file(path) || tree.folders.has(path)));
    return subjects.some((subject) => paths.some((path) => isWithin(path, subject)));
  });
}
