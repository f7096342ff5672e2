import { Kind, Meaning, SCOPE_SEPARATOR, type Expression } from '../facts/model.ts';
import type { ScopeTarget } from '../language.ts';
import { fileScopesKey, scopedNameKey, scopeFilesKey } from './keys.ts';
import { listAt } from './list-at.ts';
import { lookUp } from './members.ts';
import { isKnown } from './modules.ts';
import { find, typeOfFound } from './names.ts';
import { alsoFrom } from './outside.ts';
import type { Program } from './program.ts';
import { type Contributor, scopeNameOf } from './scope-index.ts';
import type { Declaration, SourceFile } from './source-file.ts';
import { ANY_MEANING } from './targets.ts';
import { Tag, classOf, type Found, type Module, type Type } from './types.ts';

const NONE: readonly Found[] = [];

/** What the nearest files of a shared scope declare under a name. */
export function scopedName(program: Program, scope: ScopeTarget, name: string, meanings: Meaning): readonly Found[] {
  program.memo.depend(scopedNameKey(scope.name, name));
  const entries = program.scopes.tableOf(scope.name, program).get(name);
  if (!entries) return NONE;
  return nearest(program, scope, entries).flatMap(({ file, expressions }) =>
    expressions.flatMap((expression) => find(file, expression, meanings)),
  );
}

/** The member of the first open module or class that has this name. */
export function openedName(file: SourceFile, opened: Expression, name: string, meanings: Meaning): readonly Found[] {
  const { program } = file;
  // Something outside may or may not hold the name, so the search goes on. A package is asked only when all else fails.
  const possible: (Module | readonly Found[])[] = [];
  for (const source of allSourcesIn(file, opened)) {
    if (source.tag === Tag.Module && source.target.kind === 'package' && !source.target.stub) {
      possible.push(source);
      continue;
    }
    const found = lookUp(source, name, meanings, program);
    if (found.some(isKnown)) return found;
    // Within a class, its static members are in scope too.
    const statics = source.tag === Tag.Parameter ? lookUp(classOf(source), name, meanings, program) : NONE;
    if (statics.some(isKnown)) return statics;
    if (found.length) possible.push(found);
  }
  let fallback = NONE;
  for (const each of possible) {
    const found = 'tag' in each ? lookUp(each, name, meanings, program) : each;
    if (found.length) fallback = fallback === NONE ? found : alsoFrom(fallback, found);
  }
  return fallback;
}

function allSourcesIn(file: SourceFile, opened: Expression): readonly Type[] {
  const search = (): Type[] => file.list(opened).flatMap((expression) => sourcesIn(file, expression));
  return file.program.memo.get(file.openSources.at(opened), search, undefined, []);
}

/** The modules and classes that one open expression stands for. */
export function sourcesIn(file: SourceFile, expression: Expression): Type[] {
  return find(file, expression, ANY_MEANING).map(typeOfFound);
}

/** These files, by the scopes that they add to. */
export function filesByScope(program: Program, paths: readonly string[]): Map<string, string[]> {
  const table = new Map<string, string[]>();
  for (const path of paths) {
    program.memo.depend(fileScopesKey(path));
    const declared = program.tree.files.get(path)?.scopes ?? [];
    for (const name of new Set(declared.map((each) => scopeNameOf(program.rules, path, each))))
      listAt(table, name).push(path);
  }
  return table;
}

/** Those of `used` that add to a scope, or all its files when it is imported to be run. */
export function filesUsedIn(program: Program, scope: ScopeTarget, used: ReadonlyMap<string, string[]>): string[] {
  if (!scope.isRun) return used.get(scope.name) ?? [];
  program.memo.depend(scopeFilesKey(scope.name));
  return nearest(program, scope, program.scopes.contributorsTo(scope.name)).map(({ path }) => path);
}

/** Each function of a file that a nearer file's namesake hides from most viewers, with that namesake. */
export function hiddenFunctionsOf(file: SourceFile): [own: Declaration, shown: Declaration][] {
  const { program, path } = file;
  const functionsIn = (found: readonly Found[]): Declaration[] =>
    found
      .flatMap((each) => (each.tag === Tag.Declarations ? each.declarations : []))
      .filter(({ kind }) => kind === Kind.Function);
  const pairs: [Declaration, Declaration][] = [];
  for (const declared of program.tree.files.get(path)?.scopes ?? []) {
    if (!program.resolver.distance?.('', path, declared)) continue;
    const scope = { kind: 'scope', name: scopeNameOf(program.rules, path, declared) } as const;
    const prefix = declared + SCOPE_SEPARATOR;
    for (const [key, [expression]] of file.exports) {
      const [own] = key.startsWith(prefix) ? functionsIn(find(file, expression!, Meaning.Value)) : [];
      const shown = own ? functionsIn(scopedName(program, scope, key.slice(prefix.length), Meaning.Value)) : [];
      if (shown.length && !shown.includes(own!)) pairs.push([own!, shown[0]!]);
    }
  }
  return pairs;
}

function nearest<Each extends Contributor>(
  { resolver }: Program,
  { viewer = '' }: ScopeTarget,
  all: readonly Each[],
): readonly Each[] {
  if (!resolver.distance) return all;
  const distances = all.map(({ path, declared }) => resolver.distance!(viewer, path, declared));
  const least = distances.reduce<number>((best, each) => Math.min(best, each ?? Infinity), Infinity);
  return all.filter((_, index) => distances[index] === least);
}
