import { Meaning, Op, type Expression } from '../../facts/model.ts';
import { typeOf } from '../evaluate.ts';
import { lookUp } from '../members.ts';
import { isKnown } from '../modules.ts';
import { find, typeOfFound } from '../names.ts';
import { CALLED } from '../nominal/overloads.ts';
import type { Program } from '../program.ts';
import type { SourceFile } from '../source-file.ts';
import { Tag, UNKNOWN_TYPE, type Found, type Type } from '../types.ts';
import { foreignMethod, needsPointer } from './foreign.ts';

/** What `object.name` or `object::name` leads to. */
export function findThroughTraits(
  file: SourceFile,
  object: Expression,
  name: string,
  meanings: Meaning,
): readonly Found[] {
  return ownersAt(file, object).flatMap((owner) => {
    const found = lookUp(owner, name, meanings, file.program);
    const isOutOfReach = (each: Found): boolean =>
      each.tag === Tag.Declarations &&
      each.receiver === owner &&
      owner.tag !== Tag.ClassOf &&
      needsPointer(each.declarations);
    const isMissing = meanings & Meaning.Called && found.every((each) => !isKnown(each) || isOutOfReach(each));
    return (isMissing && foreignMethod(file, owner, name)) || found;
  });
}

/** One step of an export's name, which does not say whether it is a module, a type, a field or a method. */
export function stepThroughTraits(owner: Type, name: string, mayBeCalled: boolean, program: Program): readonly Found[] {
  const meanings = owner.tag === Tag.Module ? [Meaning.Namespace, Meaning.Value] : [Meaning.Value];
  const attempts = (mayBeCalled ? [CALLED, ...meanings] : meanings).map((each) => lookUp(owner, name, each, program));
  return attempts.find((found) => found.some(isKnown)) ?? attempts.find((found) => found.length) ?? [];
}

function ownersAt(file: SourceFile, object: Expression): Type[] {
  if (file.op(object) !== Op.Qualifier) return [typeOf(file, object)];
  // A module that passes on a function of its own name is asked about that name while it answers.
  const owners = find(file, object, Meaning.Namespace).map(typeOfFound);
  const known = owners.filter(({ tag }) => tag !== Tag.Unknown);
  return known.length ? known : [owners[0] ?? UNKNOWN_TYPE];
}
