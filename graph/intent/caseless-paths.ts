import { distinct } from '../collections.ts';
import { type FileTree, fileNameOf, folderOf } from '../tree.ts';

const CASELESS = /[^\p{ASCII}\p{LC}]/u;
/** A file in a folder, set off by spaces or quotes. With 的 or の it is a phrase, as in "a.ts of src/". */
const SET_OFF = /(?<=^|[\s`'"])[^\s`'"的の]+\/[^\s`'"的の./]+\.[a-z]{1,5}(?=$|[\s`'",.;:])/g;
const QUOTED_SYMBOL = /(?<=`)[^\s`]+::[\p{L}\p{N}_.]+(?=`)/gu;

/**
 * Chinese and Japanese put no space around a path, so only the repository can tell which letters belong to one. This
 * gives a function that writes those as `x` in any part of the goal, and keeps each offset.
 */
export function caselessPathMask(
  goal: string,
  known: readonly string[],
  trees: readonly FileTree[],
): (clause: string) => string {
  if (!CASELESS.test(goal)) return (clause) => clause;
  const isNamed = (path: string): boolean => CASELESS.test(path) && goal.includes(fileNameOf(path));
  const folders = trees.flatMap((tree) => [...tree.folders.keys()].filter(isNamed));
  const stems = known.map((path) => path.replace(/\.\w+$/, '')).filter((stem) => stem.includes('/') && isNamed(stem));
  const slashed = goal.replaceAll('\\', '/');
  const spellings = distinct([
    ...known.filter(isNamed).flatMap(tailsOf),
    ...stems,
    ...folders.map((folder) => (folder.includes('/') ? folder : `${folder}/`)),
  ]).filter((spelling) => /[./]/.test(spelling) && slashed.includes(spelling));

  return (clause) => {
    const text = clause.replaceAll('\\', '/');
    const units = clause.split('');
    const mask = (start: number, { length }: string): void => {
      for (let at = start; at < start + length; at++) if (CASELESS.test(clause[at]!)) units[at] = 'x';
    };
    for (const spelling of spellings)
      for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1)) mask(at, spelling);
    for (const { 0: path, index } of text.matchAll(SET_OFF))
      if (trees.some((tree) => tree.folders.has(folderOf(path.replace(/^\.\//, ''))))) mask(index, path);
    for (const { 0: symbol, index } of text.matchAll(QUOTED_SYMBOL)) mask(index, symbol);
    return units.join('');
  };
}

function tailsOf(path: string): string[] {
  return path.split('/').map((_, index, names) => names.slice(index).join('/'));
}
