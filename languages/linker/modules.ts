import { Meaning, UNKNOWN, WHOLE_MODULE, type Expression } from '../facts/model.ts';
import { wildcardsWorthTrying } from './barrels.ts';
import { absentNameKey, exportKey, wildcardsKey } from './keys.ts';
import { lookUp } from './members.ts';
import { find, typeOfFound } from './names.ts';
import { alsoFrom, stepped } from './outside.ts';
import { openedName, scopedName } from './scopes.ts';
import { CellTable, type SourceFile } from './source-file.ts';
import { throughGlobs } from './traits/globs.ts';
import {
  NOTHING,
  OUTSIDE,
  OUTSIDE_MEMBER,
  Tag,
  UNKNOWN_TYPE,
  union,
  type Found,
  type Module,
  type Type,
} from './types.ts';

const NONE: readonly Found[] = [];

/** Nothing when the import leads nowhere. */
export function importedModule(file: SourceFile, importNumber: number): Module | undefined {
  const { program } = file;
  const resolve = (): Module | undefined => {
    const target = program.resolver.resolve(file.path, file.text(file.facts.imports[importNumber]!));
    // A stub's imports are the standard library's, whatever the repository holds.
    if (file.isStub && target?.kind !== 'package') return stubNamed(file, importNumber);
    return target && program.module(target);
  };
  return program.memo.get(file.modules.at(importNumber), resolve, undefined, undefined);
}

export function submoduleOf(module: Module, name: string): Module | undefined {
  const target = module.program.resolver.submodule?.(module.target, name);
  return target && module.program.module(target);
}

/** What `require` gives. */
export function wholeModule(module: Module, meanings: Meaning): readonly Found[] {
  const whole = ownExport(module, WHOLE_MODULE, meanings);
  // A module is no type, and must not hide that its value can serve as one.
  return whole.length || meanings === Meaning.Type ? whole : [module];
}

/** Empty when the module is known to have no such member. */
export function moduleMember(module: Module, name: string, meanings: Meaning): readonly Found[] {
  const { program, target } = module;
  // Each name is looked for in every scope that a file opens, so a miss gets neither a cell nor a key of its own.
  if (target.kind === 'scope' && !program.rules.traits && !program.scopes.tableOf(target.name, program).has(name)) {
    program.memo.depend(absentNameKey(name));
    const submodule = submoduleOf(module, name);
    if (submodule) return [submodule];
    return target.beyond ? moduleMember(program.module(target.beyond), name, meanings) : NONE;
  }
  const search = (): readonly Found[] => {
    const hasGlobs = program.rules.traits && target.kind !== 'package';
    const exported = (hasGlobs ? throughGlobs : exportOf)(module, name, meanings);
    if (exported.some(isKnown)) return exported;
    const submodule = submoduleOf(module, name);
    if (submodule) return [submodule];
    if (exported.length || hasGlobs) return exported;
    if (name === 'default' && !program.rules.classesAreObjects && !isOutside(module)) {
      return wholeModule(module, meanings);
    }
    const whole = ownExport(module, WHOLE_MODULE, Meaning.Value);
    const member = whole.length ? lookUp(union(whole.map(typeOfFound)), name, meanings, program) : NONE;
    if (member.some(isKnown)) return member;
    if (target.kind === 'file' && target.declarations) {
      return moduleMember(program.module({ kind: 'file', path: target.declarations }), name, meanings);
    }
    if (target.kind === 'scope' && target.beyond) return moduleMember(program.module(target.beyond), name, meanings);
    return isOutside(module) ? outsideExport(module, name) : member;
  };
  return program.memo.get((module.members[meanings] ??= new CellTable()).at(name), search, undefined, NONE);
}

/** What a name that the file does not bind leads to. */
export function freeName(file: SourceFile, free: Expression, meanings: Meaning): readonly Found[] {
  const { rules, globals } = file.program;
  const name = file.text(file.first(free));
  const opened = file.second(free);
  let imported = NONE;
  if (opened !== UNKNOWN) imported = openedName(file, opened, name, meanings);
  else if (rules.wildcardsEnterScope) imported = throughWildcards(file, name, meanings);
  if (imported.some(isKnown)) return imported;
  const global = exportOf(globals, name, meanings);
  return global.length ? global : imported;
}

/** What a framework would pass in under this name. When the repository has nothing, the framework has it itself. */
export function providedName(file: SourceFile, name: string, owner: Type): readonly Found[] {
  const { program } = file;
  const member = lookUp(owner, name, Meaning.Value, program);
  if (member.some(isKnown)) return member;
  for (const target of [
    { kind: 'file', path: file.path } as const,
    ...(program.resolver.providers?.(file.path) ?? []),
  ]) {
    const exported = exportOf(program.module(target), name, Meaning.Value);
    if (exported.some(isKnown)) return exported;
  }
  return [OUTSIDE_MEMBER];
}

export function exportOf(module: Module, name: string, meanings: Meaning): readonly Found[] {
  const own = ownExport(module, name, meanings);
  const file = own.length ? undefined : fileOf(module);
  if (!file) return own;
  if (!file.facts.wildcards.length) return throughWildcards(file, name, meanings);
  const search = (): readonly Found[] => throughWildcards(file, name, meanings);
  return module.program.memo.get((module.passedAlong[meanings] ??= new CellTable()).at(name), search, undefined, NONE);
}

export function ownExport(module: Module, name: string, meanings: Meaning): readonly Found[] {
  const { program, target } = module;
  if (target.kind === 'scope') return scopedName(program, target, name, meanings);
  const file = fileOf(module);
  const expressions = file?.exports.get(name);
  if (target.kind === 'file') {
    const isExact = expressions !== undefined || name === WHOLE_MODULE || name === 'default';
    program.memo.depend(isExact ? exportKey(target.path, name) : absentNameKey(name));
  }
  if (!file || !expressions) return NONE;
  if (expressions.length === 1) return find(file, expressions[0]!, meanings);
  return expressions.flatMap((expression) => find(file, expression, meanings)).filter((found) => found !== NOTHING);
}

function throughWildcards(file: SourceFile, name: string, meanings: Meaning): readonly Found[] {
  const { rules, memo } = file.program;
  const { wildcards } = file.facts;
  memo.depend(wildcardsKey(file.path));
  if (!wildcards.length) return NONE;
  const places = wildcardsWorthTrying(file, name);
  let fallback = NONE;
  for (const place of rules.wildcardsEnterScope ? places.reverse() : places) {
    const source = importedModule(file, wildcards[place]!);
    const sourceFile = source && fileOf(source);
    if (source?.target.kind === 'file') memo.depend(wildcardsKey(source.target.path));
    const publicNames = sourceFile?.facts.publicNames;
    if (publicNames ? !publicNames.includes(name) : !rules.wildcardCarries(name)) continue;
    if (!source) {
      fallback = alsoFrom([UNKNOWN_TYPE], fallback);
      continue;
    }
    const found = publicNames ? moduleMember(source, name, meanings) : exportOf(source, name, meanings);
    if (found.some(isKnown)) return found;
    // An outside package may or may not hold the name, so the search goes on.
    const possible = isOutside(source) ? outsideExport(source, name) : found;
    fallback = fallback === NONE ? possible : alsoFrom(fallback, possible);
  }
  return fallback;
}

function outsideExport({ target }: Module, name: string): readonly Found[] {
  return [target.kind === 'package' && target.module ? stepped([`${target.module}#`], name, OUTSIDE) : OUTSIDE];
}

function fileOf({ program, target }: Module): SourceFile | undefined {
  if (target.kind === 'package') return target.stub === undefined ? undefined : program.stub(target.stub);
  return target.kind === 'file' && program.owns(target.path) ? program.file(target.path) : undefined;
}

function isOutside({ program, target }: Module): boolean {
  return target.kind === 'file' ? !program.owns(target.path) : target.kind !== 'folder' && target.kind !== 'scope';
}

export function isKnown(found: Found): boolean {
  return found.tag !== Tag.Unknown && found.tag !== Tag.Outside;
}

function stubNamed(importer: SourceFile, importNumber: number): Module {
  const { program } = importer;
  const name = importer.text(importer.facts.imports[importNumber]!);
  const stub = Object.keys(program.rules.stubs).find((fileName) => fileName.startsWith(`${name}.`));
  return program.module({ kind: 'package', name, stub });
}
