import { CALL_STEP, INSTANCE_STEP, parameterStep } from '../../contracts/exports.ts';
import { Flag, Op, UNKNOWN, type Expression } from '../facts/model.ts';
import { bindTypeParameters } from './ancestry.ts';
import { innerTypeOf } from './declarations.ts';
import { typeOf, typesOf } from './evaluate.ts';
import { infer, mayAccept } from './inference.ts';
import { findType, typeOfFound, withoutNarrowing } from './names.ts';
import { findCallees } from './nominal/callees.ts';
import { chooseOverload, declaredType, passesWhole } from './nominal/overloads.ts';
import { stepFrom } from './outside.ts';
import type { Program } from './program.ts';
import { expectationOf, parameterAt, parametersOf, returnTypeOf, signaturesOf, type Signature } from './signatures.ts';
import type { Declaration, SourceFile } from './source-file.ts';
import { calleeAmongImplementations } from './traits/calls.ts';
import { onlyOwn } from './traits/types.ts';
import {
  NOTHING,
  OUTSIDE_INSTANCE,
  Tag,
  UNKNOWN_TYPE,
  alternatives,
  intersection,
  mapUnion,
  substitute,
  union,
  type Type,
} from './types.ts';

/** Most results need no argument's type, so each is worked out only when asked for. */
interface Argument {
  readonly keyword: string | undefined;
  readonly isSpread: boolean;
  type(): Type;
}

export interface Invocation {
  readonly isNew: boolean;
  readonly values: readonly Argument[];
  readonly typeArguments: readonly Type[];
  readonly program: Program;
  /** The type that is expected of the result. */
  readonly target?: () => Type;
}

export function resultOfCall(file: SourceFile, call: Expression): Type {
  const invocation = invocationAt(file, call);
  return mapUnion(calleeOf(file, call), (callee) => resultOf(callee, invocation));
}

/** For the calls that a language makes by itself: iteration, indexing, descriptors. */
export function resultOfCalling(callee: Type, types: readonly Type[], program: Program): Type {
  const values = types.map((type) => ({ keyword: undefined, isSpread: false, type: () => type }));
  return mapUnion(callee, (part) => resultOf(part, { isNew: false, values, typeArguments: [], program }));
}

/** What a call expects at a position, as far as its other arguments settle the type parameters. */
export function expectedArgument(file: SourceFile, call: Expression, position: number): Type {
  const invocation = invocationAt(file, call);
  // The types of this argument and of later callbacks may well rest on the answer.
  const counts = (value: Argument, index: number): boolean =>
    index < position || (index > position && value.type().tag !== Tag.Function && value.type().tag !== Tag.Object);
  return mapUnion(calleeOf(file, call), (callee) => {
    if (callee.tag === Tag.Nothing) return callee;
    const value = invocation.values[position];
    const signatures = signaturesOf(callee, invocation.isNew, file.program);
    const expectedBy = (each: Signature): Type => {
      const other = value && takerOf(parametersOf(each), value, position);
      return other ? expectationOf(each, other, position) : UNKNOWN_TYPE;
    };
    // Overloads that differ in what a callback returns still agree on the one thing that it takes.
    const byParameter = (): Signature | undefined => {
      const lambda = value?.type();
      if (lambda?.tag !== Tag.Function || lambda.declarations[0]!.parameters.length !== 1) return undefined;
      return choose(signatures, invocation, (each) => parameterType(expectedBy(each), 0, file.program));
    };
    const signature = choose(signatures, invocation, expectedBy) ?? (file.program.rules.nominal && byParameter());
    const taker = signature && value && takerOf(parametersOf(signature), value, position);
    if (!taker) {
      const isPlaced = invocation.values.slice(0, position + 1).every((each) => !each.keyword && !each.isSpread);
      return isPlaced ? stepFrom(callee, parameterStep(position), UNKNOWN_TYPE) : UNKNOWN_TYPE;
    }
    const expected = expectationOf(signature, taker, position);
    return expected.isOpen ? substitute(expected, typeArgumentsFor(signature, invocation, counts)) : expected;
  });
}

/** The type of a parameter of whatever part of `context` can be called. */
export function parameterType(context: Type, position: number, program: Program): Type {
  const types = alternatives(context).flatMap((part) => {
    const [signature] = signaturesOf(part, false, program);
    const taker = signature && parameterAt(parametersOf(signature), position);
    return taker ? [expectationOf(signature, taker, position)] : [];
  });
  if (types.length) return union(types);
  return mapUnion(context, (part) => stepFrom(part, parameterStep(position), UNKNOWN_TYPE));
}

/** Overloads from several ancestors act as the signatures of one callee. */
function calleeOf(file: SourceFile, call: Expression): Type {
  if (file.program.rules.traits) return calleeAmongImplementations(file, call);
  if (!file.program.rules.nominal) return typeOf(file, file.first(call));
  // A field may have the name of the type that is instantiated.
  const found = file.op(call) === Op.New ? findType(file, file.first(call)) : findCallees(file, call);
  if (file.op(call) === Op.New && found.length) return typeOfFound(found[0]!);
  const methods = found.filter(({ tag }) => tag === Tag.Declarations);
  if (methods.length) return intersection(methods.map(typeOfFound));
  return found.length ? union(found.map(typeOfFound)) : UNKNOWN_TYPE;
}

export function invocationAt(file: SourceFile, call: Expression): Invocation {
  const written = file.first(call);
  const isTargeted = file.op(written) === Op.Targeted;
  const callee = isTargeted ? file.first(written) : written;
  return {
    target: isTargeted ? () => typeOf(file, file.second(written)) : undefined,
    isNew: file.op(call) === Op.New || file.op(withoutNarrowing(file, callee)) === Op.Super,
    values: file.list(file.second(call)).map((value) => ({
      keyword: file.op(value) === Op.Keyword ? file.text(file.second(value)) : undefined,
      isSpread: file.op(value) === Op.Spread,
      type: () => typeOf(file, value),
    })),
    typeArguments: file.op(callee) === Op.Applied ? typesOf(file, file.second(callee)) : [],
    program: file.program,
  };
}

function resultOf(callee: Type, invocation: Invocation): Type {
  if (callee.tag === Tag.Nothing) return NOTHING;
  if (callee.tag === Tag.Outside && invocation.isNew) return stepFrom(callee, INSTANCE_STEP, OUTSIDE_INSTANCE);
  const signatures = signaturesOf(callee, invocation.isNew, invocation.program);
  // Whichever constructor runs, it makes its class.
  const signature = choose(signatures, invocation, returnTypeOf) ?? (invocation.isNew ? signatures[0] : undefined);
  if (!signature) return stepFrom(callee, invocation.isNew ? INSTANCE_STEP : CALL_STEP, UNKNOWN_TYPE);
  const result = returnTypeOf(signature);
  return result.isOpen ? substitute(result, typeArgumentsFor(signature, invocation)) : result;
}

/** The first overload that nothing speaks against. */
function choose(
  signatures: readonly Signature[],
  invocation: Invocation,
  outcome: (signature: Signature) => Type,
): Signature | undefined {
  const { values, program } = invocation;
  if (program.rules.nominal) return chooseOverload(signatures, invocation, outcome);
  if (signatures.length < 2) return signatures[0];
  const fitting = signatures.filter((signature) => fitsCount(parametersOf(signature), values));
  if (fitting.length < 2) return fitting[0] ?? signatures[0];
  const accepts = (signature: Signature): boolean => {
    const parameters = parametersOf(signature);
    return values.every((value, position) => {
      const taker = takerOf(parameters, value, position);
      return !taker || mayAccept(expectationOf(signature, taker, position), value.type(), program);
    });
  };
  return fitting.find(accepts) ?? fitting[0];
}

export function fitsCount(parameters: readonly Declaration[], values: readonly Argument[]): boolean {
  if (values.some((value) => value.isSpread)) return true;
  const takers = values.map((value, position) => takerOf(parameters, value, position));
  if (takers.includes(undefined) && !parameters.some((each) => each.has(Flag.Rest))) return false;
  return parameters.every((each) => each.has(Flag.Optional | Flag.Rest) || takers.includes(each));
}

export function takerOf(
  parameters: readonly Declaration[],
  value: Argument,
  position: number,
): Declaration | undefined {
  if (value.keyword === undefined) return parameterAt(parameters, position);
  return parameters.find((each) => each.name === value.keyword);
}

function typeArgumentsFor(
  signature: Signature,
  invocation: Invocation,
  counts: (value: Argument, position: number) => boolean = () => true,
): Map<Declaration, Type> {
  const { values, typeArguments, program, target } = invocation;
  const map = new Map<Declaration, Type>();
  // Where types are declared, only a signature's own type parameters are open to inference.
  if ((program.rules.nominal || program.rules.traits) && !signature.typeParameters.length) return map;
  if (!typeArguments.length || (program.rules.traits && typeArguments.every(({ tag }) => tag === Tag.Unknown))) {
    const receiver = signature.declaration?.parameters[0];
    if (receiver?.has(Flag.Receiver) && receiver.type !== UNKNOWN && signature.of?.receiver) {
      infer(innerTypeOf(receiver), signature.of.receiver, map, program);
    }
    const parameters = parametersOf(signature);
    for (const [position, value] of values.entries()) {
      const taker = takerOf(parameters, value, position);
      // After a spread, positions no longer tell which parameter takes what.
      if (value.isSpread && !taker?.has(Flag.Rest)) break;
      const expected = taker && expectationOf(signature, taker, position);
      if (!expected?.isOpen || !counts(value, position)) continue;
      const isWhole = program.rules.nominal && taker!.has(Flag.Rest) && passesWhole(signature, invocation);
      infer(isWhole ? declaredType(signature, taker!) : expected, value.type(), map, program);
    }
    if (target && signature.typeParameters.some((each) => !map.has(each))) {
      infer(returnTypeOf(signature), target(), map, program);
    }
  }
  if (program.rules.nominal) for (const key of map.keys()) if (!signature.typeParameters.includes(key)) map.delete(key);
  bindTypeParameters(signature.typeParameters, typeArguments, map);
  return program.rules.traits ? onlyOwn(signature.typeParameters, map) : map;
}
