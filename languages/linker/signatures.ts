import { CONSTRUCT_MEMBER, Flag, Kind, Meaning, Op } from '../facts/model.ts';
import { ownInstance, typeParametersOf } from './ancestry.ts';
import { innerTypeOf } from './declarations.ts';
import { elementOf, memberType } from './evaluate.ts';
import { apparent, lookUp } from './members.ts';
import { typeOfAll } from './names.ts';
import type { Program } from './program.ts';
import type { Declaration } from './source-file.ts';
import { Tag, UNKNOWN_TYPE, bind, instance, type FunctionType, type Type } from './types.ts';

/** One way to call something. */
export interface Signature {
  /** Absent for a class without a known constructor. */
  readonly declaration: Declaration | undefined;
  readonly of: FunctionType | undefined;
  readonly typeParameters: readonly Declaration[];
  /** What an instantiation gives, whatever the constructor returns. */
  readonly made: Type | undefined;
}

/** The signatures of a type that is not a union. */
export function signaturesOf(callee: Type, isNew: boolean, program: Program): readonly Signature[] {
  switch (callee.tag) {
    case Tag.Function: {
      const first = callee.declarations[0]!;
      return signaturesOfFunction(callee, isNew && first.hasMembers ? instance(first) : undefined);
    }
    case Tag.ClassOf:
      return constructorsOf(callee.inner, program);
    case Tag.Instance:
    case Tag.Object: {
      const member = memberType(callee, isNew ? CONSTRUCT_MEMBER : program.rules.callMember, program);
      return member.tag === Tag.Function ? signaturesOfFunction(member, undefined) : [];
    }
    case Tag.Intersection:
      return callee.parts.flatMap((part) => signaturesOf(part, isNew, program));
    case Tag.Parameter:
      return signaturesOf(apparent(callee, program), isNew, program);
    default:
      return [];
  }
}

export function returnTypeOf({ declaration, of, made }: Signature): Type {
  return made ?? (declaration ? bind(innerTypeOf(declaration), of?.bindings) : UNKNOWN_TYPE);
}

/** The parameters that take arguments. A method that is read from its class takes its receiver as one. */
export function parametersOf({ declaration, of }: Signature): readonly Declaration[] {
  const parameters = declaration?.parameters ?? [];
  const first = parameters[0];
  if (!first?.has(Flag.Receiver)) return parameters;
  if (first.has(Flag.Explicit) && (!of?.receiver || of.receiver.tag === Tag.ClassOf)) return parameters;
  const isUnbound =
    first.file.program.rules.classesAreObjects &&
    of?.receiver?.tag === Tag.ClassOf &&
    first.file.op(first.value) === Op.This;
  return isUnbound ? parameters : parameters.slice(1);
}

/** The type that one argument for this parameter should have. */
export function expectationOf(signature: Signature, taker: Declaration, position: number): Type {
  const type = bind(innerTypeOf(taker), signature.of?.bindings);
  if (!taker.has(Flag.Rest)) return type;
  if (type.tag === Tag.Tuple) return type.parts[position - parametersOf(signature).indexOf(taker)] ?? UNKNOWN_TYPE;
  return elementOf(type, taker.file.program);
}

export function parameterAt(parameters: readonly Declaration[], position: number): Declaration | undefined {
  const rest = parameters.findIndex((each) => each.has(Flag.Rest));
  return parameters[rest >= 0 && position > rest ? rest : position];
}

function signaturesOfFunction(of: FunctionType, made: Type | undefined): Signature[] {
  const overloads = of.declarations.filter((each) => each.has(Flag.Overload));
  return (overloads.length ? overloads : of.declarations).map((declaration) => ({
    declaration,
    of,
    typeParameters: declaration.typeParameters,
    made,
  }));
}

function constructorsOf(inner: Type, program: Program): readonly Signature[] {
  const isBare = inner.tag === Tag.Instance && !inner.parts.length && inner.declaration.kind === Kind.Class;
  const typeParameters = isBare ? typeParametersOf(inner.declaration) : [];
  const made = isBare && typeParameters.length ? ownInstance(inner.declaration) : inner;
  const constructor = typeOfAll(lookUp(made, program.rules.constructorMember, Meaning.Value, program));
  if (constructor.tag !== Tag.Function) return [{ declaration: undefined, of: undefined, typeParameters, made }];
  return signaturesOfFunction(constructor, made).map((signature) => ({ ...signature, typeParameters }));
}
