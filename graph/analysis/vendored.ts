import ignore from 'ignore';
import type { Context } from '../answers/context.ts';
import { asGitBytes } from '../git-bytes.ts';
import { fileNameOf } from '../tree.ts';

/** An installer lists there what it has copied. An `.egg-info` is no such sign: it also lies beside a project's own source. */
const INSTALLED_LIST = /^(.*\/)?[^/]+\.dist-info\/RECORD$/;
const MARK = /^[ \t]*([^#\s]\S*)[ \t](?:.*[ \t])?([-!]?)linguist-vendored(?:=(\w+))?(?!\S)/gm;
/** People mark `*` or `*.js` to change the language that GitHub shows, whoever wrote the files. */
const NAMES_NO_PLACE = /^[*/]*(?:\.\w+)?$/;

/** Tells which files the repository itself shows to be copies of other people's code. */
export async function vendoredIn({ graph, tree }: Pick<Context, 'graph' | 'tree'>): Promise<(path: string) => boolean> {
  const paths = tree.files.flatMap(({ path }) =>
    INSTALLED_LIST.test(path) || fileNameOf(path) === '.gitattributes' ? path : [],
  );
  const sources = paths.length > 0 ? await graph.sources(paths) : new Map<string, string>();
  const installed = new Set<string>();
  const marks: { covers(path: string): boolean; isVendored: boolean }[] = [];
  // A deeper file overrides the one above it.
  for (const [path, text] of [...sources].sort(([a], [b]) => a.length - b.length)) {
    const list = INSTALLED_LIST.exec(path);
    if (list) {
      for (const [file] of text.matchAll(/^[^,\r\n]+/gm)) installed.add((list[1] ?? '') + file);
      continue;
    }
    const prefix = path.slice(0, -fileNameOf(path).length);
    for (const [, pattern, negation, value] of text.matchAll(MARK)) {
      const isVendored = !negation && value !== 'false';
      if (isVendored && !prefix && NAMES_NO_PLACE.test(pattern!)) continue;
      const matcher = ignore({ ignoreCase: false, allowRelativePaths: true }).add(asGitBytes(pattern!));
      marks.push({
        covers: (each) => each.startsWith(prefix) && matcher.ignores(asGitBytes(each.slice(prefix.length))),
        isVendored,
      });
    }
  }
  return (path) => marks.findLast(({ covers }) => covers(path))?.isVendored ?? installed.has(path);
}
