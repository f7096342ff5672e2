import { Flag, Kind, UNKNOWN } from '../../facts/model.ts';
import { ancestryOf, asInstanceOf } from '../ancestry.ts';
import { apparent, builtin } from '../members.ts';
import { membersOf } from '../parts.ts';
import type { Program } from '../program.ts';
import { parametersOf, signaturesOf } from '../signatures.ts';
import { Tag, UNKNOWN_TYPE, alternatives, isOpaque, type Instance, type Opaque, type Type } from '../types.ts';

export enum Fit {
  No,
  Maybe,
  Yes,
}

/** Whether a value of the given type can be passed where the other is wanted. Only an array's type argument counts. */
export function fitOf(wanted: Type, given: Type, program: Program): Fit {
  const fit = fitByAncestry(wanted, given, program);
  const member = program.rules.nominal!.conversionMember;
  if (fit !== Fit.No || member === undefined || given.tag === Tag.Function) return fit;
  const converts = (type: Type): boolean => type.tag === Tag.Instance && membersOf(type.declaration).has(member);
  // Outside types take texts and numbers in this way, and stubs leave out their ancestors.
  const seen = apparent(given, program);
  const isOpen = wanted.tag === Tag.OutsideInstance && seen.tag === Tag.Instance && seen.declaration.file.isStub;
  return isOpen || converts(wanted) || converts(seen) ? Fit.Maybe : Fit.No;
}

/** The alternative that all others convert to. Beside an unknown one, that may be the wider. */
export function widestOf(type: Type, program: Program): Type {
  const parts = alternatives(type);
  const takesAll = (wanted: Type): boolean =>
    parts.every((part) => part === wanted || fitOf(apparent(wanted, program), part, program) === Fit.Yes);
  return parts.find(takesAll) ?? UNKNOWN_TYPE;
}

function fitByAncestry(wantedType: Type, givenType: Type, program: Program): Fit {
  if (givenType.tag === Tag.Nothing) return Fit.Yes;
  if (givenType.tag === Tag.Union) return Math.min(...givenType.parts.map((part) => fitOf(wantedType, part, program)));
  const wanted = erased(wantedType, program);
  if (givenType.tag === Tag.Function) return fitOfLambda(wanted, givenType, program);
  if (isRoot(wanted, program)) return Fit.Yes;
  // A type parameter may be one that inference left open.
  const given = apparent(givenType, program);
  if (given.tag === Tag.Intersection) return Math.max(...given.parts.map((part) => fitOf(wanted, part, program)));
  if (wanted.tag === Tag.OutsideInstance) return fitOfOutside(wanted, given, program);
  if (wanted.tag !== Tag.Instance) return Fit.Maybe;
  const mayBeHidden = wanted.declaration.file.isStub && !isClosed(wanted, program);
  if (given.tag === Tag.OutsideInstance) return mayBeHidden ? Fit.Maybe : Fit.No;
  if (given.tag !== Tag.Instance) return Fit.Maybe;
  if (asInstanceOf(given, wanted.declaration)) {
    const [wantedItem, givenItem] = [wanted.parts[0], given.parts[0]];
    return isArray(wanted, program) && wantedItem && givenItem ? fitOf(wantedItem, givenItem, program) : Fit.Yes;
  }
  if (isClosed(given, program) && wanted.declaration.file.isStub) {
    const wider = program.rules.nominal!.conversions[given.declaration.name]!;
    return wider.includes(wanted.declaration.name) ? Fit.Yes : Fit.No;
  }
  const hidden = ancestryOf(given.declaration).filter(isOpaque);
  return hidden.some(({ tag }) => mayBeHidden || tag === Tag.Unknown) ? Fit.Maybe : Fit.No;
}

/** A type parameter as its constraint, or else as the root of all types. */
export function erased(type: Type, program: Program): Type {
  const isFree =
    type.tag === Tag.Parameter && type.declaration.kind === Kind.TypeParameter && type.declaration.type === UNKNOWN;
  const seen = isFree ? builtin(program.rules.nominal!.rootType, [], program) : apparent(type, program);
  return seen.tag === Tag.Intersection ? seen.parts[0]! : seen;
}

export function isArray(type: Type, { rules }: Program): type is Instance {
  return type.tag === Tag.Instance && type.declaration.file.isStub && type.declaration.name === rules.tupleType;
}

function fitOfLambda(wanted: Type, lambda: Type, program: Program): Fit {
  if (wanted.tag !== Tag.Instance) return Fit.Maybe;
  const [signature] = signaturesOf(wanted, false, program);
  if (!signature) return ancestryOf(wanted.declaration).some(isOpaque) ? Fit.Maybe : Fit.No;
  const count = parametersOf(signature).length;
  const offered = signaturesOf(lambda, false, program).map(parametersOf);
  if (offered.some((parameters) => parameters.some((each) => each.has(Flag.Rest)))) return Fit.Maybe;
  return offered.some(({ length }) => length === count) ? Fit.Yes : Fit.No;
}

function fitOfOutside(wanted: Opaque, given: Type, program: Program): Fit {
  const isWanted = (type: Type): boolean =>
    type.tag === Tag.OutsideInstance && type.origins.some((origin) => wanted.origins.includes(origin));
  if (given.tag !== Tag.Instance) return isWanted(given) ? Fit.Yes : Fit.Maybe;
  if (isClosed(given, program)) return Fit.No;
  const line = [given, ...ancestryOf(given.declaration)];
  if (line.some(isWanted)) return Fit.Yes;
  // Stubs leave out ancestors, but only those of the standard library, which has no origins.
  const mayHide = (type: Type): boolean =>
    type.tag !== Tag.Instance || (type.declaration.file.isStub && !wanted.origins.length && !isRoot(type, program));
  return line.some(mayHide) ? Fit.Maybe : Fit.No;
}

export function isRoot(type: Type, { rules }: Program): boolean {
  return type.tag === Tag.Instance && type.declaration.file.isStub && type.declaration.name === rules.nominal!.rootType;
}

function isClosed({ declaration }: Instance, { rules }: Program): boolean {
  return declaration.file.isStub && Object.hasOwn(rules.nominal!.conversions, declaration.name);
}
