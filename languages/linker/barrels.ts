import { absentNameKey, barrelInputKey, wildcardsKey } from './keys.ts';
import { listAt } from './list-at.ts';
import { importedModule } from './modules.ts';
import { NOT_LOADED, type Program } from './program.ts';
import type { SourceFile } from './source-file.ts';

/** With fewer wildcard imports, trying each costs less than learning what they hold. */
const WIDE = 8;

/** What a file's wildcard imports lead to, directly or through further ones. */
export interface Barrel {
  /** By path: the files that pass its names on, and the places among the barrel's own wildcards that name it. */
  takers: Map<string, (string | number)[]>;
  /** The places that lead to something whose names cannot be listed, such as an outside package. */
  open: number[];
}

/** The places among a file's wildcard imports that may give this name, in order. The others are sure to give nothing. */
export function wildcardsWorthTrying(file: SourceFile, name: string): number[] {
  if (!isBarrel(file)) return [...file.facts.wildcards.keys()];
  const { memo, offers } = file.program;
  // Each user would hold a key for each module. The barrel holds them instead, and its users follow it.
  const { takers, open } = memo.unrecorded(() => barrelOf(file));
  memo.depend(absentNameKey(name));
  return [...new Set([...open, ...placesOf(offers.byName.get(name) ?? [], takers)])].sort((a, b) => a - b);
}

/** The keys that tell when a barrel leads elsewhere. Gives nothing when the facts of other files are needed first. */
export function barrelInputsOf(file: SourceFile): number[] | undefined {
  if (!isBarrel(file)) return [];
  const { memo } = file.program;
  memo.beginTurn();
  memo.beginSite();
  try {
    barrelOf(file);
  } catch (error) {
    if (error === NOT_LOADED) return undefined;
    throw error;
  }
  return memo.dependencies().map((key) => barrelInputKey(key) >>> 0);
}

function isBarrel({ facts, isStub }: SourceFile): boolean {
  return facts.wildcards.length >= WIDE && !isStub;
}

function barrelOf(file: SourceFile): Barrel {
  return file.program.memo.get(file.barrel, survey, file, undefined)!;
}

function survey(barrel: SourceFile): Barrel {
  const { program } = barrel;
  const takers: Barrel['takers'] = new Map();
  const open: (string | number)[] = [];
  let level: { file: SourceFile; importNumber: number; taker: string | number }[] = Array.from(
    barrel.facts.wildcards,
    (importNumber, place) => ({ file: barrel, importNumber, taker: place }),
  );
  while (level.length) {
    const paths: string[] = [];
    for (const { file, importNumber, taker } of level) {
      const target = importedModule(file, importNumber)?.target;
      if (target?.kind !== 'file' || !program.owns(target.path)) open.push(taker);
      else if (listAt(takers, target.path).push(taker) === 1) paths.push(target.path);
    }
    for (const path of paths) program.memo.depend(wildcardsKey(path));
    level = program.allFiles(paths).flatMap((file) => {
      if (!file) return [];
      addOffers(program, file);
      // A list of public names is all that a wildcard takes from a file.
      const further = file.facts.publicNames ? [] : file.facts.wildcards;
      return Array.from(further, (importNumber) => ({ file, importNumber, taker: file.path }));
    });
  }
  return { takers, open: placesOf(open, takers) };
}

function addOffers({ offers }: Program, file: SourceFile): void {
  if (offers.files.has(file)) return;
  offers.files.add(file);
  for (const name of file.facts.publicNames ?? file.exports.keys()) listAt(offers.byName, name).push(file.path);
}

function placesOf(starts: readonly (string | number)[], takers: Barrel['takers']): number[] {
  const reached = new Set(starts);
  for (const each of reached)
    if (typeof each === 'string') for (const taker of takers.get(each) ?? []) reached.add(taker);
  return [...reached].filter((each) => typeof each === 'number');
}
