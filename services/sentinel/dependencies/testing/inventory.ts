import { WHOLE_SIGHT } from '../../../../graph/answers/sight.ts';
import { readInventory } from '../locks/read.ts';
import { chainTo, labelOf } from '../locks/resolve.ts';

/** A value that is not text is written as JSON. */
export function inventoryWith(files, sight = WHOLE_SIGHT) {
  const textOf = (content) => (typeof content === 'string' ? content : JSON.stringify(content, undefined, 2));
  return readInventory(
    Object.entries(files).map(([path, content]) => ({ path, text: textOf(content) })),
    sight,
  );
}

/** A line for each package, and one for each gap. */
export async function rowsOf(files, sight) {
  const { lockfiles, gaps } = await inventoryWith(files, sight);
  const rows = lockfiles.flatMap((lockfile) =>
    lockfile.packages.map((each) => {
      const { kind, url } = each.origin;
      const chain = chainTo(lockfile, each).join('>');
      const use = { true: 'dev', undefined: '?' }[each.isDevelopment];
      const origin = (kind !== 'registry' && kind) || (url && 'private');
      return [labelOf(each), each.relation, chain, use, origin].filter(Boolean).join(' ');
    }),
  );
  return [...rows.sort(), ...gaps.map(({ kind, path, line }) => `${kind} ${path}${line ? `:${line}` : ''}`)];
}
