// A type may be declared in several places: as the parts of a partial class, or with blocks of methods that attach to it.
import { Flag, Kind, Meaning, UNKNOWN } from '../facts/model.ts';
import { innerTypeOf } from './declarations.ts';
import { listAt } from './list-at.ts';
import { Cell } from './memo.ts';
import { find } from './names.ts';
import type { Declaration } from './source-file.ts';
import { Tag, alternatives } from './types.ts';

/** Every declaration that gives a type members or bases. The first stands for them all. */
export function partsOf(type: Declaration): readonly Declaration[] {
  if (!mayHaveParts(type)) return type.namesakes;
  return type.file.program.memo.get((type.partsCell ??= new Cell()), findParts, type, type.namesakes);
}

/** The members of all its parts, by name. */
export function membersOf(type: Declaration): ReadonlyMap<string, readonly Declaration[]> {
  if (!mayHaveParts(type)) return type.members;
  return type.file.program.memo.get((type.membersCell ??= new Cell()), gatherMembers, type, type.members);
}

function mayHaveParts(type: Declaration): boolean {
  return (type.kind === Kind.Class || type.kind === Kind.Interface) && type.value !== UNKNOWN;
}

function findParts(type: Declaration): readonly Declaration[] {
  const found = find(type.file, type.value, Meaning.Type).flatMap((each) =>
    each.tag === Tag.Declarations ? each.declarations : [],
  );
  // A block in a file that every build takes serves each build's twin of the type.
  const isTarget = (target: Declaration): boolean =>
    target === type || (!!type.file.program.rules.structural && target.name === type.name);
  // Another type of the same name has its blocks in the same place.
  const isOwn = (block: Declaration): boolean =>
    block.kind === Kind.Extension &&
    alternatives(innerTypeOf(block)).some((target) => target.tag === Tag.Instance && isTarget(target.declaration));
  const arity = type.typeParameters.length;
  const partial = type.has(Flag.Partial)
    ? found.filter((each) => each.has(Flag.Partial) && each.typeParameters.length === arity)
    : [];
  return [...(partial.includes(type) ? partial : type.namesakes), ...found.filter(isOwn)];
}

function gatherMembers(type: Declaration): ReadonlyMap<string, readonly Declaration[]> {
  const own = new Map<string, Declaration[]>();
  const implemented = new Map<string, Declaration[]>();
  for (const part of partsOf(type)) {
    const table = part.kind === Kind.Extension && part.bases.length ? implemented : own;
    for (const [name, members] of part.members) {
      // Parts in one file already hold each other's members.
      const list = listAt(table, name);
      for (const member of members) if (!list.includes(member)) list.push(member);
    }
  }
  // A type's own member hides one that it has for the sake of an interface.
  for (const [name, members] of implemented) if (!own.has(name)) own.set(name, members);
  return own;
}
