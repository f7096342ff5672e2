import type { Expression } from '../../facts/model.ts';
import { fitsCount, invocationAt } from '../calls.ts';
import { find, typeOfFound } from '../names.ts';
import { CALLED } from '../nominal/overloads.ts';
import { expectationOf, parametersOf, signaturesOf } from '../signatures.ts';
import type { Declaration, SourceFile } from '../source-file.ts';
import { Tag, UNKNOWN_TYPE, declared, type Found } from '../types.ts';
import { areTwins, dereferenced, mayBeSame, rootTraitOf } from './members.ts';

/** What a call leads to. Where several blocks give a type a method of that name, the arguments must leave one. */
export function implementationCalled(file: SourceFile, call: Expression): readonly Found[] {
  const search = (): readonly Found[] =>
    find(file, file.first(call), CALLED).map((found) =>
      found.tag === Tag.Declarations && found.owner && isInDoubt(found.declarations)
        ? choose(file, call, found)
        : found,
    );
  // No meaning is 0, so no name has this key.
  return file.program.memo.get(file.freeNames.at(-call * 16), search, undefined, [UNKNOWN_TYPE]);
}

/** A method that every type has may also come from a block that a macro makes, so even one candidate must fit. */
function isInDoubt(declarations: readonly Declaration[]): boolean {
  const { file, name, parameters } = declarations[0]!;
  if (!areTwins(declarations)) return true;
  return !file.isStub && rootTraitOf(file.program).declaration.members.has(name) && parameters.length > 0;
}

function choose(file: SourceFile, call: Expression, found: Found & { tag: Tag.Declarations }): Found {
  const { program } = file;
  const { values } = invocationAt(file, call);
  const counted = signaturesOf(typeOfFound(found), false, program).filter((each) =>
    fitsCount(parametersOf(each), values),
  );
  const fitting = counted.filter((signature) =>
    parametersOf(signature).every((taker, position) => {
      const wanted = expectationOf(signature, taker, position);
      const given = values[position]!.type();
      return [...dereferenced(given, program)].some((step) => mayBeSame(wanted, step, program));
    }),
  );
  const left = fitting.map(({ declaration }) => declaration!);
  return left.length && areTwins(left) ? declared(left, found.owner, found.receiver) : UNKNOWN_TYPE;
}
