import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, gitOutput, runGit } from '../../../adapters/git/run.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { hasContent } from '../../../graph/tree.ts';
import type { Report } from './read.ts';

/** The files that differ from a commit. They are hashed here, so that the repository's filters never run. */
export async function changedSince(
  { repository, header, tree }: Context,
  given: string,
): Promise<{ revision: string; edited: Set<string> }> {
  const { root } = repository;
  const { succeeded, output } = await runGit(root, ['rev-parse', '--verify', '--end-of-options', `${given}^{commit}`]);
  if (!succeeded || !header.revision)
    throw new CodeatlasError(
      'not_found',
      `--revision: ${root} has no commit ${JSON.stringify(given)}. Fetch it first.`,
    );
  const revision = output.trim();
  const blobs = new Map(
    entriesOf(await gitOutput(root, ['ls-tree', '-r', '-z', revision])).map((entry) => [
      entry.slice(entry.indexOf('\t') + 1),
      entry.split(/\s/)[2],
    ]),
  );
  const paths = tree.files.filter(hasContent).map(({ path }) => path);
  const isSame = (path: string): boolean => {
    const bytes = readFileSync(join(root, path));
    // Git may have checked it out with other line ends.
    return [bytes, Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')].some(
      (content) =>
        blobs.get(path) ===
        hash(
          revision.length > 40 ? 'sha256' : 'sha1',
          Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]),
        ),
    );
  };
  return { revision, edited: new Set(paths.filter((path) => !isSame(path))) };
}

/** The files that were written after a report was. */
export function newerThan(
  { repository, header, tree }: Context,
  reports: readonly Report[],
): { revision?: string; edited: Set<string> } {
  const oldest = Math.min(...reports.filter(({ contexts }) => contexts.size > 0).map(({ writtenAt }) => writtenAt));
  const isNewer = (path: string): boolean =>
    (statSync(join(repository.root, path), { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > oldest;
  return {
    revision: header.revision,
    edited: new Set(
      tree.files
        .filter(hasContent)
        .map(({ path }) => path)
        .filter(isNewer),
    ),
  };
}
