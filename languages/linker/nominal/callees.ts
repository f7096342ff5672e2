import { Flag, Op, type Expression } from '../../facts/model.ts';
import { invocationAt } from '../calls.ts';
import { innerTypeOf } from '../declarations.ts';
import { typeOf } from '../evaluate.ts';
import { extensionsNamed, fitsReceiver } from '../extensions.ts';
import { find, typeOfFound, withoutNarrowing } from '../names.ts';
import { signaturesOf } from '../signatures.ts';
import type { Declaration, SourceFile } from '../source-file.ts';
import { Tag, UNKNOWN_TYPE, declared, objectType, type Found, type Type } from '../types.ts';
import { Fit, erased, fitOf } from './fit.ts';
import { CALLED, applicable } from './overloads.ts';

/** What a call chooses among: the receiver's own methods or, when none of them fits, extension methods. */
export function findCallees(file: SourceFile, call: Expression): readonly Found[] {
  const { program } = file;
  const own = find(file, file.first(call), CALLED);
  const callee = withoutNarrowing(file, file.first(call));
  if (!program.rules.hasExtensionMethods || file.op(callee) !== Op.Member) return own;
  const offered = extensionsNamed(file, file.text(file.second(callee))).filter(
    (each) => each.file === file || !each.has(Flag.Private),
  );
  if (!offered.length) return own;
  const receiver = typeOf(file, file.first(callee));
  if (receiver.tag === Tag.Module || receiver.tag === Tag.ClassOf) return own;

  const invocation = invocationAt(file, call);
  const fitting = (found: readonly Found[]): Declaration[] => {
    const signatures = found.flatMap((each) => signaturesOf(typeOfFound(each), false, program));
    return applicable(signatures, invocation).flatMap(({ declaration }) => declaration ?? []);
  };
  const groupOf = (methods: readonly Declaration[]): Found[] => [declared(methods, objectType(methods[0]!), receiver)];
  // A class does not offer what it implements only for its interface.
  const isOfClass = receiver.tag === Tag.Instance && !isInterface(receiver) && !receiver.declaration.file.isStub;
  const methods = own.filter((each) => each.tag === Tag.Declarations && !(isOfClass && isInterface(each.owner)));
  if (fitting(methods).length) return own;
  const mayTake = offered.filter((each) => fitOf(receiverOf(each), receiver, program) !== Fit.No);
  const isKnown = receiver.tag !== Tag.Unknown && receiver.tag !== Tag.Outside;
  const surelyTake = isKnown ? mayTake.filter((each) => fitsReceiver(receiverOf(each), receiver, program)) : [];
  const left = surelyTake.filter((each) => fitting(groupOf([each])).length);
  if (left.length) return groupOf(withNearestReceiver(left, receiver));
  // A type from outside may have ancestors that one of them extends.
  return mayTake.length > surelyTake.length && !methods.length ? [UNKNOWN_TYPE] : own;
}

/** One of the repository's. A stub calls its classes interfaces too. */
function isInterface(type: Type | undefined): boolean {
  return type?.tag === Tag.Instance && type.declaration.has(Flag.Interface) && !type.declaration.file.isStub;
}

function receiverOf(method: Declaration): Type {
  return innerTypeOf(method.parameters[0]!);
}

/** Without those that extend an ancestor of what another one extends. A type parameter is the receiver's very type. */
function withNearestReceiver(methods: readonly Declaration[], receiver: Type): readonly Declaration[] {
  const { program } = methods[0]!.file;
  const taken = methods.map(receiverOf).map((type) => erased(type.tag === Tag.Parameter ? receiver : type, program));
  const isNearer = (near: Type, far: Type): boolean =>
    fitOf(far, near, program) === Fit.Yes && fitOf(near, far, program) !== Fit.Yes;
  return methods.filter((_, at) => !taken.some((other) => isNearer(other, taken[at]!)));
}
