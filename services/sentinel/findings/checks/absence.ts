import { posix } from 'node:path';
import ignore from 'ignore';
import { batchesOf } from '../../../../graph/collections.ts';
import { isJunkPath } from '../../../../graph/file-kinds.ts';
import { asGitBytes } from '../../../../graph/git-bytes.ts';
import { matcherOf } from '../../../../graph/globs.ts';
import { settingsOf } from '../../../../graph/repository-settings.ts';
import { fileNameOf, folderOf, isWithin, ROOT } from '../../../../graph/tree.ts';
import type { Inventory } from './inventory.ts';

/** What only these leave out is still a part of the repository. */
export const OWN_IGNORE_FILES = ['.codeatlasignore', '.cmsignore'];
const SOURCES_AT_ONCE = 20;

/** Tells a path that does not exist from one that the index only leaves out. */
export async function goneTest(
  { context }: Inventory,
  ignoreFiles = ['.gitignore', ...OWN_IGNORE_FILES],
): Promise<(path: string) => boolean> {
  const { graph, tree } = context;
  const { include, exclude = [] } = (await settingsOf(context)).settings;
  const files = tree.files.map(({ path }) => path).filter((path) => ignoreFiles.includes(fileNameOf(path)));
  const rules = [...(await graph.sources(files))].map(
    ([path, text]) => [folderOf(path), ignore().add(asGitBytes(text))] as const,
  );
  const [isIncluded, isExcluded] = [matcherOf(include?.length ? include : ['**']), matcherOf(exclude)];
  return (path) => {
    if (tree.file(path) || tree.folders.has(path) || !ignore.isPathValid(path)) return false;
    if (isJunkPath(path) || !isIncluded(path) || isExcluded(path)) return false;
    return !rules.some(([folder, rule]) => {
      const below = asGitBytes(folder === ROOT ? path : posix.relative(folder, path));
      return isWithin(path, folder) && (rule.ignores(below) || rule.ignores(`${below}/`));
    });
  };
}

/** Whether a file other than a document or a test holds `word` where `pattern` fits, outside a comment's line. */
export async function isInCode({ context, roleOf }: Inventory, word: string, pattern: RegExp): Promise<boolean> {
  const { graph } = context;
  const holding = await graph.filesContaining(word, { ignoreCase: false });
  const paths = holding.filter((path) => roleOf(path) !== 'test' && !/\.(?:mdx?|rst|txt)$|baseline\.json$/.test(path));
  for (const batch of batchesOf(paths, SOURCES_AT_ONCE)) {
    for (const text of (await graph.sources(batch)).values()) {
      if (pattern.test(text.replace(/^[ \t]*(?:#|\/\/|\/?\*).*|(?:#|\/\/) *@memory:.*/gm, ''))) return true;
    }
  }
  return false;
}
