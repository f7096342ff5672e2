// Members that the compiler adds. They have no symbols of their own.
import { Flag, Kind, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { CONSTRUCTOR, FUNCTIONAL_METHOD } from '../names.ts';
import type { Field } from './fields.ts';
import type { EnclosingClass, Frame } from './frame.ts';
import { isParameter } from './methods.ts';
import { arrayOf } from './types.ts';

const OF_EVERY_OBJECT = new Set(['equals', 'hashCode', 'toString']);

/** An interface with one abstract method is the type of a lambda, which takes its parameters' types from it. */
export function addFunctionalMethod({ frame, declaration }: EnclosingClass, methods: readonly Declaration[]): void {
  const [only, other] = methods.filter(({ name }) => !OF_EVERY_OBJECT.has(name));
  if (!only || other) return;
  const parameters = only.parameters!.map(({ type }) => type);
  addMethod(frame, declaration, FUNCTIONAL_METHOD, only.type, parameters);
}

export function addEnumMethods({ frame, declaration }: EnclosingClass): void {
  const own = frame.facts.generic(Op.Instance, frame.facts.declared(declaration));
  addMethod(frame, declaration, 'values', arrayOf(frame, own), []).flags = Flag.Static;
  addMethod(frame, declaration, 'valueOf', own, [frame.builtin('String')]).flags = Flag.Static;
}

/** A call of an accessor ends at its component. */
export function addRecordMembers({ frame, declaration }: EnclosingClass, fields: readonly Field[]): void {
  const components = fields.flatMap((field) => (isParameter(field.node) ? field.declaration : []));
  for (const { name, type, symbol } of components) {
    if (!hasMethod(declaration, name, 0)) addMethod(frame, declaration, name, type, []).symbol = symbol;
  }
  const types = components.map(({ type }) => type);
  addMethod(frame, declaration, CONSTRUCTOR, UNKNOWN, types);
  // Record patterns go by the first constructor.
  declaration.members!.unshift(declaration.members!.pop()!);
}

export function addMethod(
  { facts }: Frame,
  owner: Declaration,
  name: string,
  result: Expression,
  parameters: readonly Expression[],
): Declaration {
  const method = facts.declare(Kind.Function, name);
  method.type = result;
  method.line = owner.line;
  method.parameters = parameters.map((type) => Object.assign(facts.declare(Kind.Variable, ''), { type }));
  (owner.members ??= []).push(method);
  return method;
}

export function hasMethod({ members }: Declaration, name: string, count: number): boolean {
  return members!.some((member) => member.name === name && member.parameters?.length === count);
}
