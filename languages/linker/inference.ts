import { CONSTRUCT_MEMBER, Flag, Kind, UNKNOWN } from '../facts/model.ts';
import { ancestryOf, asInstanceOf } from './ancestry.ts';
import { memberType } from './evaluate.ts';
import { apparent } from './members.ts';
import type { Program } from './program.ts';
import { expectationOf, parametersOf, returnTypeOf, signaturesOf } from './signatures.ts';
import type { Declaration } from './source-file.ts';
import { behindPointers } from './traits/types.ts';
import { Tag, alternatives, union, type Instance, type ObjectType, type Type } from './types.ts';

/** How far types are compared by their members, which can go on for ever. */
const DEEPEST_STRUCTURE = 3;
const MOST_MEMBERS = 12;
/** Unions of object types multiply at each level, so the depth alone does not bound the work for one argument. */
const MOST_STEPS = 100;

/** How deep into members and signatures a comparison is, and how many more of those it may enter below the first. */
interface Descent {
  depth: number;
  steps: { left: number };
}

/** Learns type parameters in `expected` from the type that was given for it. The first that is learned stays. */
export function infer(
  expected: Type,
  given: Type,
  map: Map<Declaration, Type>,
  program: Program,
  descent: Descent = { depth: 0, steps: { left: MOST_STEPS } },
): void {
  if (!expected.isOpen || given.tag === Tag.Unknown) return;
  const further = (inner: Type, from: Type | undefined, into = map): void =>
    from && infer(inner, from, into, program, descent);

  if (expected.tag === Tag.Parameter) {
    const { declaration } = expected;
    const isInferable = declaration.kind === Kind.TypeParameter || declaration.has(Flag.Open);
    if (isInferable && (map.get(declaration)?.tag ?? Tag.Nothing) === Tag.Nothing) map.set(declaration, given);
  } else if (given.tag === Tag.Union) {
    const learned = new Map<Declaration, Type>();
    for (const part of given.parts) {
      const fromPart = new Map<Declaration, Type>();
      further(expected, part, fromPart);
      for (const [key, type] of fromPart) learned.set(key, union([learned.get(key) ?? type, type]));
    }
    for (const [key, type] of learned) if (!map.has(key)) map.set(key, type);
  } else if (expected.tag === Tag.Union) {
    // A bare parameter takes only what no other alternative explains.
    const known = map.size;
    for (const part of expected.parts) if (part.tag !== Tag.Parameter) further(part, given);
    if (map.size === known) for (const part of expected.parts) if (part.tag === Tag.Parameter) further(part, given);
  } else if (expected.tag === Tag.Intersection) {
    for (const part of expected.parts) further(part, given);
  } else if (expected.tag === Tag.ClassOf || expected.tag === Tag.Predicate) {
    if (given.tag === expected.tag) further(expected.inner, given.inner);
  } else if (expected.tag === Tag.Tuple) {
    if (given.tag === Tag.Tuple) expected.parts.forEach((part, index) => further(part, given.parts[index]));
  } else if (expected.tag === Tag.Function) {
    inferFromSignature(expected, given, false, map, program, descent);
  } else if (expected.tag === Tag.Instance && program.rules.traits) {
    const seen = behindPointers(given, expected.declaration, program);
    expected.parts.forEach((inner, index) => further(inner, seen?.parts[index]));
  } else if (expected.tag === Tag.Instance || expected.tag === Tag.Object) {
    const seen = apparent(given, program);
    const parts = seen.tag === Tag.Intersection ? seen.parts : [seen];
    for (const part of parts) {
      const same = part.tag === Tag.Instance ? asInstanceOf(part, expected.declaration) : undefined;
      if (!same || expected.tag !== Tag.Instance) continue;
      return expected.parts.forEach((inner, index) => further(inner, same.parts[index]));
    }
    if (!program.rules.nominal) inferFromMembers(expected, seen, map, program, descent);
    else if (seen.tag === Tag.Function) inferFromSignature(expected, seen, false, map, program, descent);
  }
}

/** False only when an argument of this type surely does not fit. */
export function mayAccept(expected: Type, given: Type, program: Program): boolean {
  if (given.tag === Tag.Union) return given.parts.every((part) => mayAccept(expected, part, program));
  if (given.tag === Tag.Nothing) return true;
  if (expected.tag === Tag.Union) return expected.parts.some((part) => mayAccept(part, given, program));
  if (expected.tag === Tag.Nothing) return given.tag === Tag.Unknown || given.tag === Tag.Parameter;
  if (expected.tag === Tag.Literal) return given.tag === Tag.Literal ? given.value === expected.value : !isSolid(given);
  const wanted = apparent(expected, program);
  if (wanted.tag === Tag.Union) return mayAccept(wanted, given, program);
  const seen = apparent(given, program);
  if (!isSolid(seen) || !isSolid(wanted)) return true;
  if (wanted.tag === Tag.ClassOf) return seen.tag === Tag.ClassOf;
  if (wanted.tag === Tag.Function) {
    const [signature] = signaturesOf(seen, false, program);
    if (!signature) return false;
    const wantsGuard = returnTypeOf(signaturesOf(wanted, false, program)[0]!).tag === Tag.Predicate;
    const { declaration } = signature;
    return (
      !wantsGuard || (!!declaration && declaration.type !== UNKNOWN && returnTypeOf(signature).tag === Tag.Predicate)
    );
  }
  if (wanted.tag !== Tag.Instance) return true;
  if (seen.tag === Tag.Instance) {
    if (asInstanceOf(seen, wanted.declaration)) return true;
    if (ancestryOf(seen.declaration).some((ancestor) => ancestor.tag !== Tag.Instance)) return true;
  }
  if (wanted.declaration.kind === Kind.Class) return false;
  // An interface can be met without naming it, but not by something that shares none of its members.
  const names = [...wanted.declaration.members.keys()];
  if (!names.length || names.includes(program.rules.callMember) || seen.tag === Tag.Object) return true;
  return seen.tag === Tag.Instance && names.some((name) => memberType(seen, name, program).tag !== Tag.Unknown);
}

function isSolid({ tag }: Type): boolean {
  return tag === Tag.Instance || tag === Tag.Function || tag === Tag.Object || tag === Tag.ClassOf;
}

function inferFromSignature(
  expected: Type,
  given: Type,
  isNew: boolean,
  map: Map<Declaration, Type>,
  program: Program,
  { depth, steps }: Descent,
): void {
  if (depth > DEEPEST_STRUCTURE || (depth > 0 && steps.left-- <= 0)) return;
  const deeper = { depth: depth + 1, steps };
  const [wanted] = signaturesOf(expected, false, program);
  const offered = signaturesOf(given, isNew, program).at(-1);
  if (!wanted || !offered) return;
  const offeredParameters = parametersOf(offered);
  parametersOf(wanted).forEach((taker, position) => {
    const counterpart = offeredParameters[position];
    // A parameter without a type of its own takes it from `expected`, and has nothing to teach.
    if (!counterpart || counterpart.type === UNKNOWN) return;
    const type = expectationOf(offered, counterpart, position);
    if (!type.isOpen) infer(expectationOf(wanted, taker, position), type, map, program, deeper);
  });
  const result = returnTypeOf(wanted);
  if (result.isOpen) infer(result, returnTypeOf(offered), map, program, deeper);
}

function inferFromMembers(
  expected: Instance | ObjectType,
  given: Type,
  map: Map<Declaration, Type>,
  program: Program,
  { depth, steps }: Descent,
): void {
  const { members, kind } = expected.declaration;
  if (depth >= DEEPEST_STRUCTURE || members.size > MOST_MEMBERS) return;
  if (kind === Kind.Class && !expected.declaration.file.isStub) return;
  if (depth > 0 && steps.left-- <= 0) return;
  const deeper = { depth: depth + 1, steps };
  for (const name of members.keys()) {
    const wanted = memberType(expected, name, program);
    if (!wanted.isOpen) continue;
    if (name === CONSTRUCT_MEMBER || name === program.rules.callMember) {
      inferFromSignature(wanted, given, name === CONSTRUCT_MEMBER, map, program, deeper);
    } else if (name === program.rules.indexMember && given.tag === Tag.Object && !given.declaration.members.has(name)) {
      const values = [...given.declaration.members.keys()].map((key) => memberType(given, key, program));
      const [indexer] = signaturesOf(wanted, false, program);
      if (indexer) infer(returnTypeOf(indexer), union(values), map, program, deeper);
    } else {
      for (const part of alternatives(wanted)) infer(part, memberType(given, name, program), map, program, deeper);
    }
  }
}
