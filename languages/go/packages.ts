import { isStructuralIndex } from '../facts/model.ts';
import { folderOf } from '../paths.ts';

// A file calls its scope by its package clause and its build constraint: `store` or `store linux && cgo`.

/** Before the specifier of the package that a file is in. No import path starts with it. */
export const OWN_PACKAGE = '=';
/** The same, for finding a type's methods. Any file of the package may add one, and none hides another. */
export const WHOLE_PACKAGE = '*';
/** What a package calls itself, for importers that cannot tell it from the path. No identifier has a space. */
export const PACKAGE_NAME = 'package name';

export function declaredScope(packageName: string, constraint: string | undefined): string {
  return constraint ? `${packageName} ${constraint}` : packageName;
}

export function constraintOf(declared: string): string {
  return declared.includes(' ') ? declared.slice(declared.indexOf(' ') + 1) : '';
}

/** A folder holds one package that can be imported, and beside it may hold its external tests and a program. */
export function scopeName(path: string, declared: string): string {
  if (isStructuralIndex(declared)) return declared;
  const name = declared.split(' ', 1)[0]!;
  const isApart = name === 'main' || (name.endsWith('_test') && isTest(path));
  return importableScope(folderOf(path)) + (isApart ? name : '');
}

export function importableScope(folder: string): string {
  return `${folder}/`;
}

export function isTest(path: string): boolean {
  return path.endsWith('_test.go');
}

export function isExported(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}

export function isStandard(importPath: string): boolean {
  return !importPath.split('/', 1)[0]!.includes('.');
}

/** The name that a package has by convention: `yaml` for `gopkg.in/yaml.v3`, `git` for `…/go-git/v5`. */
export function usualName(importPath: string): string {
  const last = importPath
    .replace(/\/v(?:[2-9]|[1-9]\d+)$/, '')
    .split('/')
    .at(-1)!;
  return last.replace(/^go-|[.-]go$|\.v\d+$/g, '').replace(/\W/g, '');
}
