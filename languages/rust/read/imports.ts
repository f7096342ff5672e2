import { EXTENSION_SOURCES, Kind, Meaning, Op, SiteKind, type Expression } from '../../facts/model.ts';
import { Scope, type Declaration } from '../../facts/scope.ts';
import { GLOBS, INNER_GLOBS, privateName } from '../../facts/traits.ts';
import { CRATES, INLINE } from '../names.ts';
import { isVisible } from './definitions.ts';
import { moduleNamed, type Frame } from './frame.ts';
import { firstOfPath, moduleName } from './paths.ts';
import { isCapitalised, type Node } from './syntax.ts';

/** One leaf of a `use` tree. */
export interface Import {
  /** It starts with the empty text after a leading `::`. */
  path: string[];
  offset: number;
  isPublic: boolean;
  /** A glob has none. */
  declaration: Declaration | undefined;
}

const USE_TOKEN = /r#|[\p{ID_Continue}]+|::|[{},*;]/gu;

/** Binds the names of a `use`. What they stand for is settled by `linkImports`, once all are bound. */
export function declareImports(frame: Frame, node: Node): Import[] {
  const imports: Import[] = [];
  const groups: string[][] = [];
  let path: string[] = [];
  let alias: string | undefined;
  let offset = node.start;
  const finish = (): void => {
    if (path.length > (groups.at(-1)?.length ?? 0)) {
      const declaration = path.at(-1) === '*' ? undefined : bind(frame, path, alias);
      imports.push({
        path: declaration ? path : path.slice(0, -1),
        offset,
        isPublic: isVisible(frame, node),
        declaration,
      });
    }
    alias = undefined;
  };
  const start = frame.code.indexOf('use', node.start) + 'use'.length;
  for (const { 0: token, index } of `${frame.code.slice(start, node.end)};`.matchAll(USE_TOKEN)) {
    if (token === '{') groups.push([...path]);
    else if (token === ',' || token === '}' || token === ';') {
      finish();
      if (token === '}') groups.pop();
      path = [...(groups.at(-1) ?? [])];
    } else if (token === '::') path = path.length ? path : [''];
    else if (token === 'as') alias = '';
    else if (token === 'r#') continue;
    else if (alias !== undefined) alias = token;
    else {
      path.push(token);
      offset = start + index;
    }
  }
  return imports;
}

/** `isModule` tells the top of a module, whose imports are its members too, from a block. */
export function linkImports(frame: Frame, imports: readonly Import[], isModule: boolean): void {
  const { facts, file, module, scope } = frame;
  const crates = moduleNamed(file, CRATES);
  const globs = imports.filter(({ declaration }) => !declaration);
  frame.hasGlobs ||= globs.length > 0;
  // Crates come first here, or finding what a glob leads to would ask the globs.
  const free = new Scope();
  free.open(crates);
  free.open(module.self);
  const opened: Expression[] = [];
  for (const { path, offset, isPublic, declaration } of imports) {
    const [first = '', ...rest] = path[0] === '' ? path.slice(1) : path;
    const start = path[0] === '' ? moduleNamed(file, first) : firstOfPath(frame, first, free);
    const value = rest.reduce((owner, name) => facts.member(facts.wrap(Op.Qualifier, owner), name), start);
    const line = frame.lineOf(offset);
    facts.addSite(SiteKind.Import, undefined, line, facts.keyword(value, path.join('::')));
    if (declaration) {
      declaration.value = value;
      facts.addSite(SiteKind.Mention, undefined, line, facts.declared(declaration));
      if (isModule) addMember(frame, declaration.name, facts.declared(declaration), isPublic);
    } else if (isModule) {
      const isAncestor = path.every((name) => name === 'super' || name === 'crate');
      addMember(frame, isAncestor ? INNER_GLOBS : GLOBS, value, isPublic);
    } else opened.push(value);
    if (!isModule && (!declaration || isCapitalised(declaration.name))) facts.addExport(EXTENSION_SOURCES, value);
  }
  if (!globs.length) return;
  if (!isModule) {
    frame.scope = new Scope(scope);
    frame.blockGlobs = [...frame.blockGlobs, ...opened.map((source) => ({ source, around: scope.parent }))];
  }
  for (const source of [...(isModule ? [module.self] : opened), crates]) frame.scope.open(source);
}

/** Makes a name a member of the frame's module. */
export function addMember({ facts, module, file }: Frame, name: string, value: Expression, isPublic: boolean): void {
  const key = isPublic || file.stubBlocks ? name : privateName(name);
  if (module.names.length) facts.addToScope(INLINE + module.names.join('/'), key, value);
  else facts.addExport(key, value);
}

export function bindModule({ facts, scope }: Frame, name: string, module: Expression): void {
  facts.declare(Kind.Import, moduleName(name), scope).value = module;
}

function bind(frame: Frame, path: string[], alias: string | undefined): Declaration {
  const { facts, scope, file } = frame;
  if (path.at(-1) === 'self' && path.length > 1) path.pop();
  // A trait that is imported as `_` must still be found by its name.
  const name = alias && alias !== '_' ? alias : path.at(-1)!;
  const isHidden = alias === '_';
  // In `use anyhow::anyhow`, the first name is not the one that is being bound.
  const isOwnStart = path[0] === name && !/^(?:self|super|crate)$/.test(name) && !isCapitalised(name);
  if (isOwnStart && !scope.find(moduleName(name), Meaning.Namespace)) bindModule(frame, name, moduleNamed(file, name));
  const declaration = facts.declare(Kind.Import, name, isHidden ? undefined : scope);
  file.importedPaths.set(declaration, path);
  return declaration;
}
