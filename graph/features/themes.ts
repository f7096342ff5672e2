import type { FileRecord } from '../../contracts/repository.ts';
import { groupBy } from '../collections.ts';
import { fileNameOf } from '../tree.ts';
import { linesIn } from './folders.ts';
import { CATCH_ALL, singular, wordsIn } from './names.ts';

/** Files of one folder that are about one thing. */
export interface Theme {
  /** The word that their names start with. */
  key: string;
  words: string[];
  /** The file whose docs speak for it. */
  lead: string;
  files: FileRecord[];
}

/** For each file, the files that it is linked with in either direction. */
export type Neighbours = ReadonlyMap<string, readonly string[]>;

/** Words that start many names and tell nothing of the subject. */
const FILLERS = new Set(
  'abstract add base core create default delete edit get has index init is main make no set to update use with'.split(
    ' ',
  ),
);
/** In such a folder each file is a subject of its own, however many there are. */
const BY_SUBJECT = /^(?:api|controllers?|endpoints|handlers|pages|resources|route(?:r?s)|services|views)$/;
const LEAST_OF_A_COLLECTION = 20;
const LEAST_LINES = 200;
const ROUNDS = 3;

/**
 * Splits the files of one large folder. Each choice rests on a file's own name and neighbours, so that an edit can move
 * that file and its helpers, and no others. Clustering would find about the same themes, and reshuffle them at any edit.
 */
export function themesIn(
  folder: string,
  files: readonly FileRecord[],
  neighbours: Neighbours,
  leastLines: number,
): Theme[] {
  const name = fileNameOf(folder);
  if (CATCH_ALL.test(name) || files.every(({ path }) => path.endsWith('.d.ts'))) return [];
  const folderWord = singular(wordsIn(name).at(-1) ?? '');
  const subject = (file: FileRecord): string[] => subjectOf(file, folder, folderWord);
  const keys = new Map(files.map((file) => [file.path, singular(subject(file)[0] ?? '')]));
  const byKey = groupBy(files, (file) => keys.get(file.path)!);
  byKey.delete('');
  const keysNear = (group: readonly FileRecord[]): string[] =>
    group.flatMap(({ path }) => neighbours.get(path) ?? []).flatMap((path) => keys.get(path) || []);
  const ties = new Map([...byKey].map(([key, group]) => [key, keysNear(group).filter((other) => other !== key)]));
  // Rules, plugins and commands hardly know of each other, and are one feature together.
  const loners = [...ties.values()].filter((others) => others.length === 0).length;
  if (files.length >= LEAST_OF_A_COLLECTION && loners > byKey.size / 2 && !BY_SUBJECT.test(name)) return [];

  const least = BY_SUBJECT.test(name) ? leastLines : Math.max(leastLines, LEAST_LINES);
  const standing = [...byKey].filter(([, group]) => linesIn(group) >= least);
  if (standing.length < 2) return [];
  const homes = new Map(standing.map(([key]) => [key, key]));
  for (let round = 0; round < ROUNDS; round++) {
    const moves = [...ties].flatMap(([key, others]) => {
      const votes = homes.has(key) ? [] : [...groupBy(others, (other) => homes.get(other))];
      const home = votes.find(([, { length }]) => length > others.length / 2)?.[0];
      return home ? [[key, home] as const] : [];
    });
    for (const [key, home] of moves) homes.set(key, home);
  }
  const members = groupBy(files, (file) => homes.get(keys.get(file.path)!));
  return standing.map(([key, group]) => {
    const plainestFirst = group.toSorted((a, b) => subject(a).length - subject(b).length || b.lineCount - a.lineCount);
    const words = sharedWords(plainestFirst.map(subject), folderWord);
    return { key, words, lead: plainestFirst[0]!.path, files: members.get(key)! };
  });
}

/** The words of a file's name, from the first that tells its subject. */
function subjectOf({ path }: FileRecord, folder: string, folderWord: string): string[] {
  const name = /\/internal\/([^/]+)\//.exec(path.slice(folder.length))?.[1] ?? fileNameOf(path);
  const words = wordsIn(name.replace(/(\.d)?\.\w+$/, ''));
  const start = words.findIndex((word) => !FILLERS.has(word) && !CATCH_ALL.test(word) && singular(word) !== folderWord);
  return start < 0 ? [] : words.slice(start);
}

/** What the names start with, and their folder's word if one ends in it: `audio … controller`. */
function sharedWords(names: readonly string[][], folderWord: string): string[] {
  const first = names[0]!;
  const differs = first.findIndex((word, at) => at > 0 && names.some((other) => other[at] !== word));
  const ending = names.some((words) => words.at(-1) === folderWord) ? [folderWord] : [];
  return [...(differs < 0 ? first : first.slice(0, differs)), ...ending];
}
