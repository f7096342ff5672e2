import { Flag, Kind, MEANINGS, Meaning, Op, UNKNOWN, type Expression } from '../facts/model.ts';
import { typeOfDeclarations, typeOfMember } from './declarations.ts';
import { typeOf } from './evaluate.ts';
import { extensionMethod } from './extensions.ts';
import { lookUp, lookUpInherited } from './members.ts';
import { freeName, importedModule, isKnown, providedName, submoduleOf, wholeModule } from './modules.ts';
import { findUnqualified } from './nominal/hierarchy.ts';
import { CellTable, type Declaration, type SourceFile } from './source-file.ts';
import { findThroughTraits } from './traits/paths.ts';
import { Tag, UNKNOWN_TYPE, declared, union, type Found, type Type } from './types.ts';

const NONE: readonly Found[] = [];

/** What a name or member leads to, with imports followed. Empty when nothing there has one of these meanings. */
export function find(file: SourceFile, expression: Expression, meanings: Meaning): readonly Found[] {
  const { memo } = file.program;
  memo.descend();
  const found = findByOperator(file, withoutNarrowing(file, expression), meanings);
  memo.ascend();
  return found;
}

/** A value can serve as a type: a constructor function, or a variable that holds a class. */
export function findType(file: SourceFile, expression: Expression): readonly Found[] {
  const found = find(file, expression, Meaning.Type);
  return found.some((each) => each.tag !== Tag.Unknown) ? found : find(file, expression, Meaning.Value);
}

export function typeOfFound(found: Found): Type {
  if (found.tag !== Tag.Declarations) return found;
  return found.owner ? typeOfMember(found, found.owner) : typeOfDeclarations(found.declarations);
}

export function typeOfAll(found: readonly Found[]): Type {
  if (found.length === 1) return typeOfFound(found[0]!);
  return found.length ? union(found.map(typeOfFound)) : UNKNOWN_TYPE;
}

/** Keeps the declarations that have one of these meanings, and puts what imports lead to in their place. */
export function select(declarations: readonly Declaration[], meanings: Meaning): readonly Found[] {
  const only = declarations.length === 1 ? declarations[0]! : undefined;
  if (only?.kind === Kind.Import) return followImport(only, meanings);
  if (only) return meaningsOf(only) & meanings ? [declared(declarations)] : NONE;
  const imported = declarations.flatMap((each) => (each.kind === Kind.Import ? followImport(each, meanings) : NONE));
  const own = declarations.filter(
    (each) => each.kind !== Kind.Import && meaningsOf(each) & meanings && !(imported.length && isStandIn(each)),
  );
  return own.length ? [...imported, declared(own)] : imported;
}

/** Narrowing changes a value's type, not what it is called. */
export function withoutNarrowing(file: SourceFile, expression: Expression): Expression {
  for (let steps = 0; steps < 1000; steps++) {
    const op = file.op(expression);
    if (op === Op.Intersection && file.second(file.first(expression)) === 1) {
      expression = file.list(file.first(expression))[0]!;
    } else if (op >= Op.Narrowed || op === Op.Applied) expression = file.first(expression);
    else break;
  }
  return expression;
}

function findByOperator(file: SourceFile, expression: Expression, meanings: Meaning): readonly Found[] {
  const first = file.first(expression);
  switch (file.op(expression)) {
    case Op.Name:
      return select(file.declaration(first).namesakes, meanings);
    case Op.Declared:
      return select([file.declaration(first)], meanings);
    case Op.Free: {
      const search = (): readonly Found[] => freeName(file, expression, meanings);
      const key = (file.second(expression) * file.facts.texts.length + first) * 16 + meanings;
      return file.program.memo.get(file.freeNames.at(key), search, undefined, NONE);
    }
    case Op.Unqualified:
      return findUnqualified(file, expression, meanings);
    case Op.Provided:
      return providedName(file, file.text(first), typeOf(file, file.second(expression)));
    case Op.Required: {
      const module = importedModule(file, first);
      return module ? wholeModule(module, meanings) : [UNKNOWN_TYPE];
    }
    case Op.Module:
      // A function may have the name of a module.
      return file.program.rules.traits && !(meanings & Meaning.Namespace) ? NONE : [typeOf(file, expression)];
    case Op.Member:
      return findMember(file, first, file.text(file.second(expression)), meanings);
    case Op.Union:
      return file.list(first).flatMap((part) => find(file, part, meanings));
    default:
      return [typeOf(file, expression)];
  }
}

function findMember(file: SourceFile, object: Expression, name: string, meanings: Meaning): readonly Found[] {
  if (file.op(object) === Op.Super) {
    const after = file.second(object) === UNKNOWN ? undefined : typeOf(file, file.second(object));
    return lookUpInherited(file.declaration(file.first(object)), name, after, meanings);
  }
  if (file.program.rules.traits) return findThroughTraits(file, object, name, meanings);
  const namespaces = meanings & Meaning.Value ? NONE : find(file, object, Meaning.Namespace);
  const isNamespace = namespaces.some((each) => each.tag !== Tag.Unknown);
  const owner = isNamespace ? typeOfAll(namespaces) : typeOf(file, object);
  const found = lookUp(owner, name, meanings, file.program);
  // Where types are nominal, only a call looks for them.
  const { hasExtensionMethods, nominal } = file.program.rules;
  return hasExtensionMethods && !nominal && meanings & Meaning.Value && !found.some(isKnown)
    ? (extensionMethod(file, owner, name) ?? found)
    : found;
}

function followImport(declaration: Declaration, meanings: Meaning): readonly Found[] {
  const { file, value } = declaration;
  const follow = (): readonly Found[] => {
    // A package that imports from itself can only mean a submodule.
    if (file.op(value) === Op.Member && file.op(file.first(value)) === Op.Module) {
      const module = importedModule(file, file.first(file.first(value)));
      const isOwn = module?.target.kind === 'file' && module.target.path === file.path;
      const submodule = isOwn && submoduleOf(module, file.text(file.second(value)));
      if (submodule) return [submodule];
    }
    return find(file, value, meanings);
  };
  return file.program.memo.get((declaration.importCells ??= new CellTable()).at(meanings), follow, undefined, NONE);
}

/** `name = None`, for when an import fails. */
function isStandIn(declaration: Declaration): boolean {
  const { kind, file, value } = declaration;
  return kind === Kind.Variable && file.op(value) === Op.Nothing && !declaration.has(Flag.Optional);
}

function meaningsOf({ kind, file }: Declaration): number {
  if (file.program.rules.traits && (kind === Kind.Class || kind === Kind.TypeAlias)) return MEANINGS[Kind.Namespace];
  if (kind === Kind.Class && file.program.rules.nominal) return MEANINGS[kind] | Meaning.Namespace;
  const { classesAreObjects, structural } = file.program.rules;
  return classesAreObjects || structural ? MEANINGS[kind] | Meaning.Value : MEANINGS[kind];
}
