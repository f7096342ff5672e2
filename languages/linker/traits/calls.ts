import type { Expression } from '../../facts/model.ts';
import { fitsCount, invocationAt } from '../calls.ts';
import { typeOf } from '../evaluate.ts';
import { find, typeOfAll, typeOfFound } from '../names.ts';
import { CALLED } from '../nominal/overloads.ts';
import { partsOf } from '../parts.ts';
import { expectationOf, parametersOf, returnTypeOf, signaturesOf } from '../signatures.ts';
import type { Declaration, SourceFile } from '../source-file.ts';
import { Tag, UNKNOWN_TYPE, declared, type Found, type Type } from '../types.ts';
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

/** The type of what a call leads to. Candidates that the arguments leave open may still agree on their result. */
export function calleeAmongImplementations(file: SourceFile, call: Expression): Type {
  const chosen = typeOfAll(implementationCalled(file, call));
  if (chosen !== UNKNOWN_TYPE) return chosen;
  const open = typeOfAll(find(file, file.first(call), CALLED));
  const [first, ...others] = signaturesOf(open, false, file.program).map(returnTypeOf);
  const isSame = (other: Type): boolean =>
    first?.tag === Tag.Instance &&
    !first.parts.length &&
    other.tag === Tag.Instance &&
    other.declaration === first.declaration;
  return first && [first, ...others].every(isSame) ? open : chosen;
}

/** Blocks for the same type and trait cannot be in one build, whatever keeps their files apart. */
function areInRivalBlocks(members: readonly Declaration[], type: Declaration): boolean {
  const blocks = partsOf(type).filter((part) =>
    part.members.get(members[0]!.name)?.some((each) => members.includes(each)),
  );
  const traits = blocks.map(({ file, bases: [base] }) => {
    const trait = base ? typeOf(file, base) : undefined;
    return trait ? trait.tag === Tag.Instance && !trait.parts.length && trait.declaration : type;
  });
  return !type.typeParameters.length && traits.every((each) => each && each === traits[0]);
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
  return left.length && (areTwins(left) || areInRivalBlocks(left, found.owner!.declaration))
    ? declared(left, found.owner, found.receiver)
    : UNKNOWN_TYPE;
}
