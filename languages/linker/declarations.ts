import { Flag, Kind, Meaning, UNKNOWN } from '../facts/model.ts';
import { ancestryOf, argumentsOf, canonical } from './ancestry.ts';
import { resultOfCalling } from './calls.ts';
import { typeOf } from './evaluate.ts';
import { lookUp } from './members.ts';
import { typeOfAll } from './names.ts';
import type { Declaration } from './source-file.ts';
import {
  NOTHING,
  Tag,
  UNKNOWN_TYPE,
  bind,
  classOf,
  functionType,
  instance,
  intersection,
  mapUnion,
  objectType,
  parameter,
  substitute,
  union,
  type Declarations,
  type Instance,
  type ObjectType,
  type Type,
} from './types.ts';

/** The type of the value that same-named declarations give a name. */
export function typeOfDeclarations(declarations: readonly Declaration[], receiver?: Type): Type {
  if (declarations.length === 1) return typeOfDeclaration(declarations[0]!, receiver);
  const stated = declarations.find(statesType) ?? declarations.find((each) => each.has(Flag.Getter));
  if (stated) return typeOfDeclaration(stated, receiver);
  const functions = declarations.filter((each) => each.kind === Kind.Function);
  const others = declarations.filter((each) => each.kind !== Kind.Function && each.kind !== Kind.Namespace);
  const types = others.map((each) => typeOfDeclaration(each, receiver));
  if (functions.length) types.unshift(functionType(functions, receiver));
  return types.length ? union(types) : objectType(declarations[0]!);
}

/** The type of a member, as the ancestor's type arguments and the receiver make it. */
export function typeOfMember({ declarations, receiver }: Declarations, owner: Instance | ObjectType): Type {
  if (owner.tag === Tag.Object) return bind(typeOfDeclarations(declarations, receiver), owner.bindings);
  const inherited = inheritedStatement(declarations, owner);
  if (inherited) return typeOfMember({ ...inherited, receiver }, inherited.owner!);
  let type = typeOfDeclarations(declarations, receiver);
  if (type.isOpen) {
    const self = receiver?.tag === Tag.ClassOf ? receiver.inner : (receiver ?? owner);
    type = substitute(type, argumentsOf(owner).set(owner.declaration, self));
  }
  const member = declarations[0]!;
  const isAttribute =
    member.kind === Kind.Variable &&
    member.has(Flag.Static) &&
    member.file.program.rules.descriptorMember !== undefined;
  return isAttribute ? mapUnion(type, (part) => throughDescriptor(part, member, receiver ?? owner)) : type;
}

/** What a variable holds, a function returns, an alias stands for, or a type parameter is constrained to. */
export function innerTypeOf(declaration: Declaration): Type {
  return declaration.file.program.memo.get(declaration.typeCell, computeInnerType, declaration, UNKNOWN_TYPE);
}

function computeInnerType(declaration: Declaration): Type {
  const { file, type, value } = declaration;
  if (type !== UNKNOWN || declaration.kind === Kind.TypeParameter) return typeOf(file, type);
  return declaration.has(Flag.Open) ? parameter(declaration) : typeOf(file, value);
}

function typeOfDeclaration(declaration: Declaration, receiver: Type | undefined): Type {
  switch (declaration.kind) {
    case Kind.Function:
      return declaration.has(Flag.Getter) ? innerTypeOf(declaration) : functionType([declaration], receiver);
    case Kind.Class:
      return classOf(instance(canonical(declaration)));
    case Kind.Object:
    case Kind.Namespace:
      return objectType(declaration);
    case Kind.Variable: {
      const type = innerTypeOf(declaration);
      return declaration.hasMembers ? intersection([objectType(declaration), type]) : type;
    }
    case Kind.Import:
      return innerTypeOf(declaration);
    case Kind.TypeAlias:
      return classOf(innerTypeOf(declaration));
    default:
      return UNKNOWN_TYPE;
  }
}

function statesType(declaration: Declaration): boolean {
  return declaration.kind === Kind.Variable && declaration.type !== UNKNOWN;
}

/** Where attributes need no declaration, assigning to one keeps the type that an ancestor stated for it. */
function inheritedStatement(declarations: readonly Declaration[], owner: Instance): Declarations | undefined {
  const member = declarations[0]!;
  if (!member.file.program.rules.classesAreObjects) return undefined;
  if (declarations.some((each) => each.kind !== Kind.Variable || statesType(each))) return undefined;
  for (const ancestor of ancestryOf(owner.declaration)) {
    const stated = ancestor.tag === Tag.Instance && ancestor.declaration.members.get(member.name)?.find(statesType);
    if (!stated) continue;
    const bound = substitute(ancestor, argumentsOf(owner)) as Instance;
    return { tag: Tag.Declarations, declarations: [stated], owner: bound, receiver: undefined };
  }
  return undefined;
}

function throughDescriptor(type: Type, member: Declaration, receiver: Type): Type {
  if (type.tag !== Tag.Instance) return type;
  const { program } = member.file;
  const getter = lookUp(type, program.rules.descriptorMember!, Meaning.Value, program);
  if (getter[0]?.tag !== Tag.Declarations) return type;
  const isOnClass = receiver.tag === Tag.ClassOf;
  const result = resultOfCalling(
    typeOfAll(getter),
    isOnClass ? [NOTHING, receiver] : [receiver, classOf(receiver)],
    program,
  );
  // An untyped descriptor mostly gives itself to its class.
  return result.tag === Tag.Unknown && isOnClass ? type : result;
}
