import { entriesOf, gitOutput, gitValue } from './run.ts';

/** The tracked paths that a sparse checkout keeps off the disk. Any other checkout has none. */
export async function pathsOutsideSparseCheckout(root: string): Promise<string[]> {
  if ((await gitValue(root, 'config', '--bool', 'core.sparseCheckout')) !== 'true') return [];
  // Otherwise the answer would depend on what is on the disk, and not on the index alone.
  const listing = await gitOutput(root, ['ls-files', '-z', '-t'], { 'sparse.expectFilesOutsideOfPatterns': 'true' });
  return entriesOf(listing).flatMap((entry) => (entry.startsWith('S ') ? entry.slice(2) : []));
}
