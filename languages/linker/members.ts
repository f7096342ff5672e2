import { Flag, Kind, Meaning } from '../facts/model.ts';
import { ancestryOf, argumentsOf, canonical, ownInstance } from './ancestry.ts';
import { innerTypeOf } from './declarations.ts';
import { exportOf, moduleMember } from './modules.ts';
import { select } from './names.ts';
import { inHierarchy } from './nominal/hierarchy.ts';
import { alsoFrom, stepFrom, stepped } from './outside.ts';
import { membersOf } from './parts.ts';
import type { Program } from './program.ts';
import type { Declaration } from './source-file.ts';
import { hasTraits, traitMember } from './traits/members.ts';
import {
  OUTSIDE,
  OUTSIDE_INSTANCE,
  OUTSIDE_MEMBER,
  Tag,
  UNKNOWN_TYPE,
  classOf,
  classOrigins,
  declared,
  instance,
  isOutsideMember,
  objectType,
  parameter,
  substitute,
  union,
  type Found,
  type Instance,
  type ObjectType,
  type Type,
} from './types.ts';

const NONE: readonly Found[] = [];
const UNKNOWN_MEMBER: readonly Found[] = [UNKNOWN_TYPE];
const OUTSIDE_MEMBERS: readonly Found[] = [OUTSIDE_MEMBER];

/** The member of each alternative of a type. Empty when the type is known, and has no such member. */
export function lookUp(type: Type, name: string, meanings: Meaning, program: Program): readonly Found[] {
  if (program.rules.traits && hasTraits(type)) {
    if (type.tag === Tag.Union) return type.parts.flatMap((part) => lookUp(part, name, meanings, program));
    return traitMember(type, name, meanings, program);
  }
  return lookUpFor(type, type, name, meanings, program);
}

/** `super.name` within a class, starting after that class or after the ancestor that is given. */
export function lookUpInherited(
  within: Declaration,
  name: string,
  after: Type | undefined,
  meanings: Meaning,
): readonly Found[] {
  const declaration = canonical(within);
  const self = parameter(declaration);
  const own = ownInstance(declaration);
  if (within.file.program.rules.nominal) return inHierarchy(own, self, name, meanings, true);
  const last = after?.tag === Tag.ClassOf ? apparent(after.inner, within.file.program) : after;
  if (last && last.tag !== Tag.Instance) return UNKNOWN_MEMBER;
  const passed = ancestryOf(declaration).findIndex(
    (each) => each.tag === Tag.Instance && each.declaration === last?.declaration,
  );
  if (last && last.declaration !== declaration && passed < 0) return UNKNOWN_MEMBER;
  const found = inAncestors(own, self, name, Side.Instance, passed + 1);
  return found.length ? found : inAncestors(own, classOf(self), name, Side.Static, passed + 1);
}

/** A type as its members are found: a parameter by its constraint, a literal or tuple by its class. */
export function apparent(type: Type, program: Program): Type {
  switch (type.tag) {
    case Tag.Parameter: {
      const { declaration } = type;
      if (declaration.kind === Kind.Object) return objectType(declaration);
      if (declaration.kind === Kind.Variable) return declaration.hasMembers ? objectType(declaration) : UNKNOWN_TYPE;
      if (declaration.kind !== Kind.TypeParameter) return ownInstance(declaration);
      program.memo.descend();
      const constraint = apparent(innerTypeOf(declaration), program);
      program.memo.ascend();
      return constraint;
    }
    case Tag.Literal:
      return typeof type.value === 'string' ? builtin(program.rules.stringType, [], program) : OUTSIDE_INSTANCE;
    case Tag.Tuple:
      return builtin(program.rules.tupleType, [union(type.parts)], program);
    case Tag.Predicate:
      return OUTSIDE_INSTANCE;
    default:
      return type;
  }
}

export function builtin(name: string, parts: readonly Type[], program: Program): Type {
  let declaration = program.builtins.get(name);
  if (declaration === undefined) {
    const [found] = exportOf(program.globals, name, Meaning.Type);
    const first = found?.tag === Tag.Declarations ? found.declarations[0]! : undefined;
    declaration = first?.kind === Kind.Class || first?.kind === Kind.Interface ? canonical(first) : null;
    program.builtins.set(name, declaration);
  }
  return declaration ? instance(declaration, parts) : OUTSIDE_INSTANCE;
}

enum Side {
  Instance,
  Static,
}

function lookUpFor(type: Type, receiver: Type, name: string, meanings: Meaning, program: Program): readonly Found[] {
  switch (type.tag) {
    case Tag.Unknown:
      return type.origins.length ? [stepFrom(type, name, UNKNOWN_TYPE)] : UNKNOWN_MEMBER;
    case Tag.Nothing:
      return NONE;
    case Tag.Outside:
      return [stepFrom(type, name, OUTSIDE)];
    case Tag.OutsideInstance:
      return [stepFrom(type, name, OUTSIDE_MEMBER)];
    case Tag.Module:
      return moduleMember(type, name, meanings);
    case Tag.Instance:
      return inClass(type, receiver, name, Side.Instance, meanings);
    case Tag.ClassOf: {
      const inner = apparent(type.inner, program);
      if (inner.tag === Tag.Instance) return inClass(inner, receiver, name, Side.Static, meanings);
      return inner === type.inner ? UNKNOWN_MEMBER : lookUpFor(classOf(inner), receiver, name, meanings, program);
    }
    case Tag.Function: {
      const owner = objectType(type.declarations[0]!);
      const found = own(owner, receiver, name, Side.Static, meanings);
      return found.length ? found : OUTSIDE_MEMBERS;
    }
    case Tag.Object:
      return own(type, receiver, name, undefined, meanings);
    case Tag.Union:
      return type.parts.flatMap((part) =>
        lookUpFor(part, receiver === type ? part : receiver, name, meanings, program),
      );
    case Tag.Intersection: {
      const candidates = type.parts.map((part) => lookUpFor(part, receiver, name, meanings, program));
      const best = candidates.find((found) => found.some((each) => each.tag === Tag.Declarations));
      return best ?? candidates.find((found) => found.length) ?? NONE;
    }
    default:
      return lookUpFor(apparent(type, program), receiver, name, meanings, program);
  }
}

function inClass(type: Instance, receiver: Type, name: string, side: Side, meanings: Meaning): readonly Found[] {
  if (type.declaration.file.program.rules.nominal) return inHierarchy(type, receiver, name, meanings);
  const found = own(type, receiver, name, side, meanings);
  if (found.length) return found;
  const inherited = inAncestors(type, receiver, name, side);
  // Stubs list only the members that carry types.
  return inherited.length || !type.declaration.file.isStub ? inherited : OUTSIDE_MEMBERS;
}

function inAncestors(type: Instance, receiver: Type, name: string, side: Side, start = 0): readonly Found[] {
  const { program } = type.declaration.file;
  let fallback = NONE;
  for (const ancestor of ancestryOf(type.declaration).slice(start)) {
    const bound = (): Type => (ancestor.isOpen ? substitute(ancestor, argumentsOf(type)) : ancestor);
    let found = NONE;
    if (ancestor.tag === Tag.OutsideInstance && side === Side.Static && !program.rules.classesAreObjects) {
      found = [stepped(classOrigins(ancestor), name, OUTSIDE_MEMBER)];
    } else if (ancestor.tag !== Tag.Instance) found = lookUpFor(bound(), receiver, name, Meaning.Value, program);
    else if (membersOf(ancestor.declaration).has(name)) {
      found = own(bound() as Instance, receiver, name, side, Meaning.Value);
    } else if (ancestor.declaration.file.isStub) found = OUTSIDE_MEMBERS;
    if (found.some((each) => each.tag === Tag.Declarations)) return found;
    // An ancestor that cannot be seen into surely has a constructor, but hardly the member of a later mixin.
    if (found.length && name === program.rules.constructorMember) return found;
    const isInDoubt = found[0]?.tag === Tag.Unknown && !isOutsideMember(found[0]);
    fallback = fallback === NONE ? found : isInDoubt ? alsoFrom(found, fallback) : alsoFrom(fallback, found);
  }
  return fallback;
}

function own(
  owner: Instance | ObjectType,
  receiver: Type,
  name: string,
  side: Side | undefined,
  meanings: Meaning,
): readonly Found[] {
  let members = membersOf(owner.declaration).get(name);
  if (!members) return NONE;
  const sharesSides = owner.tag === Tag.Instance && owner.declaration.file.program.rules.classesAreObjects;
  if (side !== undefined && !sharesSides) {
    members = members.filter((member) => member.has(Flag.Static) === (side === Side.Static));
  }
  return select(members, meanings).map((found) =>
    found.tag === Tag.Declarations && members.includes(found.declarations[0]!)
      ? declared(found.declarations, owner, receiver)
      : found,
  );
}
