import type { FileRecord } from '../../contracts/repository.ts';
import { groupBy } from '../collections.ts';
import { fileNameOf, moduleNameOf } from '../tree.ts';
import { linesIn } from './folders.ts';
import { CATCH_ALL, pairedName, singular, titleOf, wordsIn } from './names.ts';

/** Files of one folder that are about one thing. */
export interface Theme {
  /** The word that their names start with. */
  key: string;
  words: string[];
  /** Where `words` alone would say too little. */
  title?: string;
  /** The file whose docs speak for it. */
  lead?: string;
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
const CROWD = 15;
const LEAST_INTERNALS = 3;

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
  const homes = new Map<string, string>();
  const homeless = (): FileRecord[] => files.filter(({ path }) => !homes.has(keys.get(path)!));
  const settle = (lines: number, mayStand: (group: FileRecord[]) => boolean): void => {
    for (const [key, group] of byKey)
      if (!homes.has(key) && linesIn(group) >= lines && mayStand(group)) homes.set(key, key);
    joinNeighbours(homes, ties);
  };
  settle(least, () => true);
  if (new Set(homes.values()).size < 2) return [];
  // A crowd of leftovers tells nothing, so smaller subjects get a place of their own.
  const isCrowded = homeless().length > CROWD;
  for (const share of [2, 4]) {
    if (homeless().length > CROWD) settle(Math.max(least / share, LEAST_LINES / 2), (group) => !group.every(isPrivate));
  }

  const members = groupBy(files, (file) => homes.get(keys.get(file.path)!));
  const themes = [...byKey]
    .filter(([key]) => homes.get(key) === key)
    .map(([key, group]): Theme => {
      const plainestFirst = group.toSorted(
        (a, b) => subject(a).length - subject(b).length || b.lineCount - a.lineCount,
      );
      const words = sharedWords(plainestFirst.map(subject), folderWord);
      // `Big` in `BigInt` and `BigDecimal` is the start of two names, and no subject.
      const isPrefix = words.length === 1 && subject(plainestFirst[0]!).length > 1;
      return {
        key,
        words,
        ...(isPrefix ? { title: listed(group, subject) } : { lead: plainestFirst[0]!.path }),
        files: members.get(key)!,
      };
    });
  const core = homeless().filter((file) => keys.get(file.path) === '' && !isCatchAll(file));
  const internals = homeless().filter((file) => isPrivate(file) && !core.includes(file));
  // Neither key can be a file's, since no word holds an underscore.
  if (core.some(({ lineCount }) => lineCount >= least)) {
    const lead = core.reduce((a, b) => (b.lineCount > a.lineCount ? b : a)).path;
    themes.push({ key: '_core', words: ['core'], lead, files: core });
  }
  if (isCrowded && internals.length >= LEAST_INTERNALS)
    themes.push({ key: '_internal', words: ['internal', 'helpers'], files: internals });
  return themes;
}

/** A subject without a home moves in with the one that has most of its links. */
function joinNeighbours(homes: Map<string, string>, ties: ReadonlyMap<string, readonly string[]>): void {
  for (let round = 0; round < ROUNDS; round++) {
    const moves = [...ties].flatMap(([key, others]) => {
      const votes = homes.has(key) ? [] : [...groupBy(others, (other) => homes.get(other))];
      const home = votes.find(([, { length }]) => length > others.length / 2)?.[0];
      return home ? [[key, home] as const] : [];
    });
    for (const [key, home] of moves) homes.set(key, home);
  }
}

/** The two largest subjects, spelled as their files are where those have capitals. */
function listed(group: readonly FileRecord[], subject: (file: FileRecord) => string[]): string {
  const names = [...groupBy(group, (file) => subject(file).join(' '))]
    .sort(([, a], [, b]) => linesIn(b) - linesIn(a))
    .map(
      ([words, own]) =>
        own.map(({ path }) => moduleNameOf(path)).find((name) => /^\p{Lu}\w+$/u.test(name)) ?? titleOf([words]),
    );
  return pairedName(
    names.map((name, at) => (at > 0 ? name.replace(/^\p{Lu}(?=\p{Ll}+ )/u, (first) => first.toLowerCase()) : name)),
  );
}

function isPrivate({ path }: FileRecord): boolean {
  return /^_[^_]/.test(fileNameOf(path)) || path.includes('/internal/');
}

function isCatchAll({ path }: FileRecord): boolean {
  return wordsIn(moduleNameOf(path)).some((word) => CATCH_ALL.test(word));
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
