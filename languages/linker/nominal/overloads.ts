import { Flag, Meaning, Op, type Expression } from '../../facts/model.ts';
import { lastName } from '../../facts/notes.ts';
import { fitsCount, invocationAt, takerOf, type Invocation } from '../calls.ts';
import { innerTypeOf } from '../declarations.ts';
import { typeOfFound } from '../names.ts';
import type { Program } from '../program.ts';
import { expectationOf, parametersOf, signaturesOf, type Signature } from '../signatures.ts';
import type { Declaration, SourceFile } from '../source-file.ts';
import { Tag, UNKNOWN_TYPE, bind, declared, isOpaque, type Declarations, type Found, type Type } from '../types.ts';
import { findCallees } from './callees.ts';
import { Fit, erased, fitOf, isArray } from './fit.ts';

export const CALLED = Meaning.Value | Meaning.Called;

/** A signature, with what it wants of each argument and how well that fits. */
interface Candidate {
  signature: Signature;
  wanted: Type[];
  fits: Fit[];
  /** It needs defaults, or gathers arguments. */
  stretches: boolean;
}

/** The methods that a call ends at. It is unknown when overloads of several classes remain possible. */
export function findCalled(file: SourceFile, call: Expression): readonly Found[] {
  const found = findCallees(file, call);
  const [first] = found;
  if (first?.tag !== Tag.Declarations) return found;
  const { nodeId } = first.declarations[0]!;
  if (found.length === 1 && (!first.owner || first.declarations.every((each) => each.nodeId === nodeId))) return found;
  const { program } = file;
  const hidden = found.filter((each) => each.tag !== Tag.Declarations);
  const groups = found.filter((each) => each.tag === Tag.Declarations);
  if (groups.every(({ declarations }) => declarations[0]!.file.isStub)) return hidden.length ? hidden : found;
  const signatures = groups.flatMap((group) => signaturesOf(typeOfFound(group), false, program));
  // A field that is called holds whatever runs.
  if (!first.declarations.includes(signatures[0]?.declaration as Declaration)) return [first];
  const nodeOf = ({ declaration }: Signature): string => declaration?.nodeId ?? '';
  const isOneNode = (some: readonly Signature[]): boolean => some.every((each) => nodeOf(each) === nodeOf(some[0]!));
  const invocation = invocationAt(file, call);
  const counted = byCount(withinReach(file, signatures, first), invocation);
  const isSettled = isOneNode(counted) && !hidden.length;
  const left = isSettled ? counted : byTypes(ofNearestClass(counted, signatures, invocation), invocation);
  // A call that fits nothing is broken, and whoever changed the method needs to find it.
  const possible = left.length || hidden.length ? left : counted.length ? counted : signatures;
  if (!possible.length || !isOneNode(possible)) return !possible.length && hidden.length ? hidden : [UNKNOWN_TYPE];
  const declaration = possible[0]!.declaration!;
  const { owner, receiver } = groups.find(({ declarations }) => declarations.includes(declaration)) ?? first;
  return [declared([declaration], owner, receiver)];
}

/** An overload that stands for all that remain possible, because they agree on the `outcome` that is asked about. */
export function chooseOverload(
  signatures: readonly Signature[],
  invocation: Invocation,
  outcome: (signature: Signature) => Type,
): Signature | undefined {
  const counted = byCount(signatures, invocation);
  if (counted.length < 2) return counted[0];
  const agree = ([first, ...others]: readonly Signature[]): boolean =>
    others.every((other) => isSameErasure(outcome(first!), outcome(other), invocation.program));
  if (!outcome(counted[0]!).isOpen && agree(counted)) return counted[0];
  const left = byTypes(counted, invocation);
  return agree(left) ? left[0] : undefined;
}

/** Those that the arguments may fit. */
export function applicable(signatures: readonly Signature[], invocation: Invocation): readonly Signature[] {
  return byTypes(byCount(signatures, invocation), invocation);
}

/** The nearest of the inherited methods that takes what `method` takes. */
export function overriddenBy(method: Declaration, inherited: readonly Declarations[]): Declaration | undefined {
  const { program } = method.file;
  const own: Signature = { declaration: method, of: undefined, typeParameters: [], made: undefined };
  return inherited
    .flatMap((group) => signaturesOf(typeOfFound(group), false, program))
    .find((other) => !other.declaration?.has(Flag.Static) && takesTheSame(own, other, program))?.declaration;
}

/** Whether the last argument is the whole array of a parameter that gathers the remaining ones. */
export function passesWhole(signature: Signature, { values, program }: Invocation): boolean {
  const parameters = parametersOf(signature);
  const last = parameters.at(-1);
  if (!last?.has(Flag.Rest) || values.length !== parameters.length) return false;
  const given = values.at(-1)!.type();
  return isArray(given, program) && fitOf(declaredType(signature, last), given, program) !== Fit.No;
}

export function declaredType(signature: Signature, taker: Declaration): Type {
  return bind(innerTypeOf(taker), signature.of?.bindings);
}

/** Without the private methods of another file, unless that file holds only a part of their class. */
function withinReach(file: SourceFile, signatures: readonly Signature[], nearest: Declarations): readonly Signature[] {
  if (nearest.owner?.declaration.has(Flag.Partial)) return signatures;
  return signatures.filter(({ declaration }) => !declaration?.has(Flag.Private) || declaration.file === file);
}

/** Those of the nearest class, if one that it introduces surely fits. An override counts as its ancestor's. */
function ofNearestClass(
  counted: readonly Signature[],
  all: readonly Signature[],
  invocation: Invocation,
): readonly Signature[] {
  const { program } = invocation;
  if (!program.rules.nominal!.nearestClassWins) return counted;
  const nearest = counted.filter(({ of }) => of === counted[0]!.of);
  const isIntroduced = (signature: Signature): boolean =>
    !all.some((other) => other.of !== signature.of && takesTheSame(signature, other, program));
  // Type arguments are not compared, so a fit is only sure without any.
  const isPlain = (type: Type): boolean => type.tag === Tag.Instance && !type.parts.length;
  const surelyFits = (signature: Signature): boolean => {
    const { wanted, fits } = candidateOf(signature, invocation);
    return wanted.every(isPlain) && fits.every((fit) => fit === Fit.Yes);
  };
  return nearest.some((each) => surelyFits(each) && isIntroduced(each)) ? nearest : counted;
}

/** Those that take so many arguments, without the ones that a nearer one overrides. */
function byCount(signatures: readonly Signature[], { values, typeArguments, program }: Invocation): Signature[] {
  const kept: Signature[] = [];
  for (const signature of signatures) {
    if (signature.declaration && !fitsCount(parametersOf(signature), values)) continue;
    // Only where a method may be overloaded by its type parameters do they have to be given in full.
    const isMisapplied = typeArguments.length > 0 && signature.typeParameters.length !== typeArguments.length;
    if (isMisapplied && program.rules.hasExtensionMethods) continue;
    const overrides = (nearer: Signature): boolean =>
      nearer.of !== signature.of &&
      nearer.of?.receiver === signature.of?.receiver &&
      takesTheSame(nearer, signature, program);
    if (!kept.some(overrides)) kept.push(signature);
  }
  return kept;
}

/** Those that the arguments may fit, without the ones that lose to another that they surely fit. */
function byTypes(signatures: readonly Signature[], invocation: Invocation): readonly Signature[] {
  const { values, program } = invocation;
  if (values.some(({ isSpread }) => isSpread)) return signatures;
  const candidates = signatures
    .map((signature) => candidateOf(signature, invocation))
    .filter(({ fits }) => !fits.includes(Fit.No));
  const isNarrower = (left: Candidate, right: Candidate): boolean =>
    left.wanted.every(
      (type, position) =>
        isSameErasure(type, right.wanted[position]!, program) ||
        fitOf(right.wanted[position]!, erased(type, program), program) === Fit.Yes,
    );
  // A doubt about an argument that both take as the same type does not tell them apart.
  const beats = (winner: Candidate, loser: Candidate): boolean =>
    winner.fits.every((fit, at) => fit === Fit.Yes || isSameErasure(winner.wanted[at]!, loser.wanted[at]!, program)) &&
    (winner.stretches === loser.stretches ? isNarrower(winner, loser) && !isNarrower(loser, winner) : loser.stretches);
  return candidates
    .filter((candidate) => !candidates.some((other) => other !== candidate && beats(other, candidate)))
    .map(({ signature }) => signature);
}

function candidateOf(signature: Signature, invocation: Invocation): Candidate {
  const { values, program } = invocation;
  const parameters = parametersOf(signature);
  const isWhole = passesWhole(signature, invocation);
  const wanted = values.map((value, position) => {
    const taker = takerOf(parameters, value, position);
    if (!taker) return UNKNOWN_TYPE;
    return isWhole ? declaredType(signature, taker) : expectationOf(signature, taker, position);
  });
  const fits = wanted.map((type, position) => fitOf(type, values[position]!.type(), program));
  const stretches = !isWhole && (parameters.length !== values.length || !!parameters.at(-1)?.has(Flag.Rest));
  return { signature, wanted, fits, stretches };
}

function takesTheSame(left: Signature, right: Signature, program: Program): boolean {
  const [own, others] = [parametersOf(left), parametersOf(right)];
  return (
    own.length === others.length &&
    own.every((taker, position) => {
      const other = others[position]!;
      const [type, otherType] = [declaredType(left, taker), declaredType(right, other)];
      if (!isOpaque(type) || !isOpaque(otherType)) return isSameErasure(type, otherType, program);
      // Outside types are told apart by how they are written, unless one came in as a type argument.
      return innerTypeOf(taker).isOpen || innerTypeOf(other).isOpen || writtenName(taker) === writtenName(other);
    })
  );
}

function isSameErasure(leftType: Type, rightType: Type, program: Program): boolean {
  const [left, right] = [erased(leftType, program), erased(rightType, program)];
  if (isOpaque(left) && isOpaque(right)) return left.tag === right.tag && left.origins[0] === right.origins[0];
  if (left.tag !== Tag.Instance || right.tag !== Tag.Instance || left.declaration !== right.declaration) return false;
  const [item, otherItem] = [left.parts[0], right.parts[0]];
  return !isArray(left, program) || !item || !otherItem || isSameErasure(item, otherItem, program);
}

function writtenName({ file, type }: Declaration): string {
  return file.text(lastName(file.facts, file.op(type) === Op.Instance ? file.first(type) : type));
}
