import { Flag, Kind, Meaning, UNKNOWN } from '../facts/model.ts';
import { innerTypeOf } from './declarations.ts';
import { typeOf } from './evaluate.ts';
import { infer } from './inference.ts';
import { Cell } from './memo.ts';
import { select } from './names.ts';
import { partsOf } from './parts.ts';
import type { Declaration } from './source-file.ts';
import { Tag, alternatives, instance, parameter, substitute, type Instance, type Type, UNKNOWN_TYPE } from './types.ts';

/** Each type lists all that it embeds, so without an end a chain of them would cost its length squared. */
export const DEEPEST_EMBEDDING = 300;

/** Of a class and the interfaces that merge with it, the one that stands for them all. */
export function canonical(declaration: Declaration): Declaration {
  if (declaration.has(Flag.Partial)) return partsOf(declaration)[0]!;
  const { namesakes } = declaration;
  if (namesakes.length === 1 || (declaration.kind !== Kind.Class && declaration.kind !== Kind.Interface)) {
    return declaration;
  }
  return namesakes.find(({ kind }) => kind === Kind.Class) ?? namesakes.find(({ kind }) => kind === Kind.Interface)!;
}

/** An instance as the class's own body sees it. */
export function ownInstance(declaration: Declaration): Instance {
  return instance(declaration, typeParametersOf(declaration).map(parameter));
}

/** Everything that a class inherits from, in the order that members are looked up, in its own type parameters. */
export function ancestryOf(declaration: Declaration): readonly Type[] {
  return declaration.file.program.memo.get((declaration.ancestryCell ??= new Cell()), linearise, declaration, []);
}

export function basesOf(declaration: Declaration): Type[] {
  return partsOf(declaration)
    .flatMap(({ file, bases }) => bases.map((base) => typeOf(file, base)))
    .flatMap(alternatives)
    .flatMap((base) => (base.tag === Tag.Intersection ? base.parts : [base]));
}

/** The instance's type arguments by parameter, with defaults for those left out. */
export function argumentsOf(type: Instance): Map<Declaration, Type> {
  const { declaration, parts } = type;
  const map = new Map<Declaration, Type>();
  bindTypeParameters(typeParametersOf(declaration), parts, map);
  // Each declaration that merges with it names the parameters anew.
  for (const other of parts.length ? partsOf(declaration) : declaration.namesakes) {
    if (other.kind === Kind.Extension) infer(innerTypeOf(other), type, map, other.file.program);
    else if (other !== declaration) bindTypeParameters(other.typeParameters, parts, map);
  }
  return map;
}

export function bindTypeParameters(
  typeParameters: readonly Declaration[],
  given: readonly Type[],
  map: Map<Declaration, Type>,
): void {
  typeParameters.forEach((each, index) => {
    const type = given[index] ?? (each.value === UNKNOWN ? undefined : substitute(typeOf(each.file, each.value), map));
    if (type && !map.has(each)) map.set(each, type);
  });
}

/** The instance seen as one of its ancestors, if that is one. */
export function asInstanceOf(type: Instance, ancestor: Declaration): Instance | undefined {
  if (type.declaration === ancestor) return type;
  const found = ancestryOf(type.declaration).find((each) => each.tag === Tag.Instance && each.declaration === ancestor);
  return found && (found.isOpen ? (substitute(found, argumentsOf(type)) as Instance) : (found as Instance));
}

/** Where type variables are declared apart, they may be imported, and a class that lists none has its bases'. */
export function typeParametersOf(declaration: Declaration): readonly Declaration[] {
  const { file, typeParameters } = declaration;
  if (!file.program.rules.classesAreObjects) return typeParameters;
  if (typeParameters.length) {
    return typeParameters
      .flatMap((each) => select([each], Meaning.Type))
      .flatMap((found) => (found.tag === Tag.Declarations ? found.declarations : []))
      .filter(({ kind }) => kind === Kind.TypeParameter);
  }
  const used = new Set<Declaration>();
  const collect = (type: Type): void => {
    if (type.tag === Tag.Parameter && type.declaration.kind === Kind.TypeParameter) used.add(type.declaration);
    else if (type.isOpen && 'parts' in type) type.parts.forEach(collect);
  };
  for (const base of declaration.bases) if (file.second(base) !== UNKNOWN) collect(typeOf(file, base));
  return [...used];
}

function shallowestFirst(declaration: Declaration, bases: readonly Type[]): Type[] {
  const order = [...bases];
  const seen = new Set([declaration]);
  for (let [depth, at] = [1, 0]; at < order.length; depth++) {
    for (const end = order.length; at < end; at++) {
      const each = order[at]!;
      if (each.tag !== Tag.Instance || seen.has(each.declaration)) continue;
      seen.add(each.declaration);
      for (const base of basesOf(each.declaration)) {
        if (depth === DEEPEST_EMBEDDING) return [...order, UNKNOWN_TYPE];
        order.push(base.isOpen ? substitute(base, argumentsOf(each)) : base);
      }
    }
  }
  return order;
}

/** C3, which for a single line of classes and their interfaces is the plain order. */
function linearise(declaration: Declaration): readonly Type[] {
  const bases = basesOf(declaration).filter((base) => base.tag !== Tag.Instance || base.declaration !== declaration);
  if (declaration.file.program.rules.structural) return shallowestFirst(declaration, bases);
  const lines = bases.map((base) => {
    if (base.tag !== Tag.Instance) return [base];
    const further = ancestryOf(base.declaration);
    const map = further.some((each) => each.isOpen) ? argumentsOf(base) : undefined;
    return [base, ...(map ? further.map((each) => substitute(each, map)) : further)];
  });
  if (lines.length < 2) return lines[0] ?? [];

  const isSameClass = (left: Type, right: Type): boolean =>
    left.tag === Tag.Instance && right.tag === Tag.Instance && left.declaration === right.declaration;
  const order: Type[] = [];
  for (let rest = lines; rest.length; rest = rest.filter((line) => line.length)) {
    const isFree = (line: Type[]): boolean =>
      rest.every((other) => other.findIndex((each) => isSameClass(each, line[0]!)) < 1);
    // An inconsistent hierarchy has no free head, and goes on from left to right.
    const next = (rest.find(isFree) ?? rest[0]!).shift()!;
    order.push(next);
    rest = rest.map((line) => line.filter((each) => !isSameClass(each, next)));
  }
  return order;
}
