import { hash } from 'node:crypto';
import { isDeviceName, PAGE_ENDING, type PAGE_FOLDERS } from '../../../contracts/pages.ts';
import { groupBy } from '../../../graph/collections.ts';

const LONGEST_NAME = 100;

/** The page of each id. Names are safe on any file system, and differ also where case does not count. */
export function pagePaths(folder: (typeof PAGE_FOLDERS)[number], ids: readonly string[]): Map<string, string> {
  return new Map(
    [...groupBy(ids, plainName)].flatMap(([name, namesakes]) =>
      namesakes.map((id) => {
        // No plain name has two dashes in a row.
        const own = namesakes.length > 1 ? `${name}--${hash('sha256', id).slice(0, 10)}` : name;
        return [id, `${folder}/${own}${PAGE_ENDING}`] as const;
      }),
    ),
  );
}

function plainName(id: string): string {
  const name = id
    .replace(/^(?:component|feature):/, '')
    .toLowerCase()
    .replace(/[^a-z\d_.]+/g, '-')
    .slice(-LONGEST_NAME)
    .replace(/^[.-]+|[.-]+$/g, '');
  return isDeviceName(name) ? `_${name}` : name || 'root';
}
