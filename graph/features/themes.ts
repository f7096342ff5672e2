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
  /** The largest of the files that give it its name. */
  lead: string;
  files: FileRecord[];
}

/** For each file, the files that it is linked with in either direction. */
export type Neighbours = ReadonlyMap<string, readonly string[]>;

/** Words that start many names and tell nothing of the subject. */
const FILLERS = new Set(
  'abstract base create default get has index init is main make no set to use with core'.split(' '),
);
/** In such a folder each file is a subject of its own, however many there are. */
const BY_SUBJECT = /^(?:api|controllers?|endpoints|handlers|pages|resources|route(?:r?s)|services|views)$/;
const LEAST_OF_A_COLLECTION = 20;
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
  if (CATCH_ALL.test(name)) return [];
  const folderWord = singular(wordsIn(name).at(-1) ?? '');
  const keys = new Map(files.map((file) => [file.path, singular(subjectOf(file, folderWord)[0] ?? '')]));
  const byKey = groupBy(files, (file) => keys.get(file.path)!);
  byKey.delete('');
  const keysNear = (group: readonly FileRecord[]): string[] =>
    group.flatMap(({ path }) => neighbours.get(path) ?? []).flatMap((path) => keys.get(path) || []);
  const ties = new Map([...byKey].map(([key, group]) => [key, keysNear(group).filter((other) => other !== key)]));
  // Rules, plugins and commands hardly know of each other, and are one feature together.
  const loners = [...ties.values()].filter((others) => others.length === 0).length;
  if (files.length >= LEAST_OF_A_COLLECTION && loners > byKey.size / 2 && !BY_SUBJECT.test(name)) return [];

  const standing = [...byKey].filter(([, group]) => linesIn(group) >= leastLines);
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
  return standing.map(([key, group]) => ({
    key,
    words: sharedWords(group.map((file) => subjectOf(file, folderWord))),
    lead: group.reduce((a, b) => (b.lineCount > a.lineCount ? b : a)).path,
    files: members.get(key)!,
  }));
}

/** The words of a file's name, from the first that tells its subject. */
function subjectOf({ path }: FileRecord, folderWord: string): string[] {
  const words = wordsIn(fileNameOf(path).replace(/(\.d)?\.\w+$/, ''));
  const start = words.findIndex((word) => !FILLERS.has(word) && !CATCH_ALL.test(word) && singular(word) !== folderWord);
  return start < 0 ? [] : words.slice(start);
}

/** What the names start with, and the ending that most of them have: `audio … controller`. */
function sharedWords(names: readonly string[][]): string[] {
  const shortest = names.reduce((a, b) => (b.length < a.length ? b : a));
  const differs = shortest.findIndex((word, at) => at > 0 && names.some((other) => other[at] !== word));
  if (differs < 0) return shortest;
  const ending = [...groupBy(names, (words) => words.at(-1)!)].find(([, { length }]) => length > names.length / 2);
  return [...shortest.slice(0, differs), ...(ending ? [ending[0]] : [])];
}
