import { DIFF_FLAGS, diffAgainst, startingPoint, withoutFilters } from '../../../adapters/git/diff.ts';
import { gitOutput } from '../../../adapters/git/run.ts';
import { batchesOf } from '../../../contracts/batches.ts';
import { partsOf, pathsOf } from '../../../graph/access/diff.ts';
import { isJunkPath, reasonToSkip } from '../../../graph/file-kinds.ts';

/** As many paths as surely fit a command line. */
const BATCH = 50;

export interface DiffWishes {
  /** Which untracked files appear as added. */
  isWanted(path: string): boolean;
  /** Which files' lines are worth showing. Those of a deleted file are, if its name is one that an index reads. */
  isRead(path: string): boolean | Promise<boolean>;
  contextLines?: number;
}

/** The working tree's diff against `base`, with the lines of text files that `.gitattributes` makes git call binary. */
export async function textDiffAgainst(
  root: string,
  base: string | undefined,
  { isWanted, isRead, contextLines = 3 }: DiffWishes,
): Promise<string> {
  const parts = partsOf(await diffAgainst(root, base, isWanted, contextLines));
  const withheld: string[][] = [];
  for (const part of parts) {
    const paths = /^Binary files .* differ$/m.test(part) ? pathsOf(part) : undefined;
    if (!paths) continue;
    const wasRead = /^deleted file mode /m.test(part) && !isJunkPath(paths[0]!) && !reasonToSkip(paths[0]!, 0);
    if (wasRead || (await Promise.all(paths.map(isRead))).includes(true)) withheld.push(paths);
  }
  if (withheld.length === 0) return parts.join('');

  const [start, settings] = await Promise.all([startingPoint(root, base ?? 'HEAD'), withoutFilters(root)]);
  const command = ['--literal-pathspecs', 'diff-index', ...DIFF_FLAGS, '--text', `--unified=${contextLines}`, start];
  const keyOf = (part: string): string => JSON.stringify(pathsOf(part));
  const shown = new Map<string, string>();
  for (const batch of batchesOf(withheld, BATCH)) {
    const diff = await gitOutput(root, [...command, '--', ...batch.flat()], settings);
    for (const part of partsOf(diff)) if (part && !part.includes('\0')) shown.set(keyOf(part), part);
  }
  return parts.map((part) => shown.get(keyOf(part)) ?? part).join('');
}
