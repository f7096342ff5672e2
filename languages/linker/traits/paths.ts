import { Meaning, Op, type Expression } from '../../facts/model.ts';
import { typeOf } from '../evaluate.ts';
import { lookUp } from '../members.ts';
import { isKnown } from '../modules.ts';
import { find, typeOfFound } from '../names.ts';
import type { SourceFile } from '../source-file.ts';
import { Tag, UNKNOWN_TYPE, type Found, type Type } from '../types.ts';
import { foreignMethod } from './foreign.ts';

/** What `object.name` or `object::name` leads to. */
export function findThroughTraits(
  file: SourceFile,
  object: Expression,
  name: string,
  meanings: Meaning,
): readonly Found[] {
  return ownersAt(file, object).flatMap((owner) => {
    const found = lookUp(owner, name, meanings, file.program);
    const isMissing = meanings & Meaning.Called && !found.some(isKnown);
    return (isMissing && foreignMethod(file, owner, name)) || found;
  });
}

function ownersAt(file: SourceFile, object: Expression): Type[] {
  if (file.op(object) !== Op.Qualifier) return [typeOf(file, object)];
  // A module that passes on a function of its own name is asked about that name while it answers.
  const owners = find(file, object, Meaning.Namespace).map(typeOfFound);
  const known = owners.filter(({ tag }) => tag !== Tag.Unknown);
  return known.length ? known : [owners[0] ?? UNKNOWN_TYPE];
}
