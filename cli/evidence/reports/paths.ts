import { CodeatlasError } from '../../../contracts/errors.ts';
import { groupBy } from '../../../graph/collections.ts';
import { fileNameOf } from '../../../graph/tree.ts';

/**
 * Finds the repository's path for each path of a report from another machine. All of a report's paths move alike, so
 * the one change of their start that fits most of them decides. `near` is the report's own folder in the repository.
 */
export function mapPaths(reported: readonly string[], known: readonly string[], near: string): Map<string, string> {
  const byName = groupBy(known, fileNameOf);
  const moves = reported.flatMap((original) => {
    const path = original
      .replace(/^file:\/\//, '')
      .replaceAll('\\', '/')
      .replace(/^\.\//, '');
    if (/(?:^|\/)node_modules\//.test(path)) return [];
    return (byName.get(fileNameOf(path)) ?? []).flatMap((own) => {
      const [from, to] = [path.split('/'), own.split('/')];
      let shared = 0;
      while (from.length > 0 && to.length > 0 && from.at(-1) === to.at(-1)) {
        from.pop();
        to.pop();
        shared++;
      }
      // A shared file name alone says little, unless it is all of either path.
      const isLikely = shared > 1 || from.length === 0 || to.length === 0 || near.startsWith(to.join('/'));
      // An installed copy of the repository's package keeps its folder, and a library's files are not ours.
      const installed = from.findIndex((name) => /^(?:site|dist)-packages$/.test(name));
      if (!isLikely || (installed >= 0 && installed < from.length - 1)) return [];
      return { original, own, removed: from.join('/'), added: to.join('/') };
    });
  });
  const ranked = [...groupBy(moves, ({ removed, added }) => `${removed}\0${added}`).values()].map((same) => {
    const { added } = same[0]!;
    const closeness = added === '' ? 1 : `${near}/`.startsWith(`${added}/`) ? 1 + added.length : 0;
    return { same, score: same.length * 10_000 + closeness };
  });
  const [best, second] = ranked.sort((a, b) => b.score - a.score);
  if (best && second?.score === best.score) {
    const [one, other] = [best.same[0]!, second.same[0]!];
    throw new CodeatlasError(
      'invalid_input',
      `its path ${one.original} may be ${one.own}, or its paths may be like ${other.own}. Keep the report in its package's folder`,
    );
  }
  return new Map(best?.same.map(({ original, own }) => [original, own]));
}
