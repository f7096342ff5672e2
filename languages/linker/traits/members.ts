import { Flag, Kind, Meaning } from '../../facts/model.ts';
import { ancestryOf, argumentsOf, asInstanceOf } from '../ancestry.ts';
import { innerTypeOf } from '../declarations.ts';
import { apparent, builtin } from '../members.ts';
import { alsoFrom, stepFrom } from '../outside.ts';
import { membersOf, partsOf } from '../parts.ts';
import type { Program } from '../program.ts';
import type { Declaration } from '../source-file.ts';
import {
  OUTSIDE_MEMBER,
  Tag,
  UNKNOWN_TYPE,
  classOf,
  declared,
  isOpaque,
  parameter,
  substitute,
  type Found,
  type Instance,
  type Type,
} from '../types.ts';

const NONE: readonly Found[] = [];
const MOST_STEPS = 8;

/**
 * The member of a value or a type: its own, then a trait's, then that of what it dereferences to. For a call it is a
 * method, and else a field before a method. Several candidates are given only for a call, whose arguments may decide.
 */
export function traitMember(type: Type, name: string, meanings: Meaning, program: Program): readonly Found[] {
  const isPath = type.tag === Tag.ClassOf;
  if (isPath && !(meanings & Meaning.Value)) return associatedType(type.inner, name, program);
  const isCalled = (meanings & Meaning.Called) !== 0;
  const mayBeMethod = isCalled || program.rules.traits!.impliedMethods.includes(name);
  const isWanted = (member: Declaration): boolean => {
    if (member.kind === Kind.Variable) return isPath ? member.has(Flag.Static) : !isCalled;
    return member.kind === Kind.Function && (isPath || mayBeMethod);
  };
  let fallback = NONE;
  for (const step of isPath ? [type.inner] : dereferenced(type, program)) {
    const receiver = isPath ? type : step;
    if (step.tag === Tag.Tuple && /^\d/.test(name)) return [step.parts[Number(name)] ?? UNKNOWN_TYPE];
    const views = viewsOf(step, program);
    for (const view of views) {
      if (view.tag === Tag.Function && name === program.rules.callMember) return [view];
      if (view.tag !== Tag.Instance) continue;
      const found = inType(view, name, isWanted);
      if (!found) continue;
      const fields = found.members.filter(({ kind }) => kind === Kind.Variable);
      const members = fields.length ? fields : found.members;
      return isCalled || !isPath || areTwins(members) ? [declared(members, found.owner, receiver)] : [UNKNOWN_TYPE];
    }
    const root = rootTraitOf(program);
    const common = !views.some(({ tag }) => tag === Tag.Instance)
      ? undefined
      : root.declaration.members.get(name)?.filter(isWanted);
    if (common?.length) return [declared(common, root, receiver)];
    for (const each of views.flatMap(lineageOf)) {
      if (each.tag === Tag.Instance && !each.declaration.file.isStub) continue;
      const isHidden = each.tag === Tag.Unknown || each.tag === Tag.Nothing;
      const possible = [stepFrom(each, name, isHidden ? UNKNOWN_TYPE : OUTSIDE_MEMBER)];
      fallback = fallback === NONE || isHidden ? alsoFrom(possible, fallback) : alsoFrom(fallback, possible);
    }
    // What one of the repository's types lacks may come from a macro, so nothing rules the repository out.
    const isOwn = views.every((view) => view.tag === Tag.Instance && !view.declaration.file.isStub);
    if (isOwn) fallback = alsoFrom([UNKNOWN_TYPE], fallback);
  }
  return fallback;
}

export function hasTraits(type: Type): boolean {
  return !isOpaque(type) && type.tag !== Tag.Module;
}

export function rootTraitOf(program: Program): Instance {
  return builtin(program.rules.traits!.rootTrait, [], program) as Instance;
}

/** The type, then what it dereferences to, and so on. */
export function* dereferenced(type: Type, program: Program): Generator<Type> {
  const { declaration } = builtin(program.rules.traits!.dereferenceTrait, [], program) as Instance;
  let step: Type | undefined = type;
  for (let count = 0; step && count < MOST_STEPS; count++) {
    // A type without fields is also its only value.
    if (step.tag === Tag.ClassOf) step = step.inner;
    yield step;
    step = seenAs(step, declaration, program)?.parts[0];
  }
}

/** The type as an instance of a class or a trait, if it is one. */
export function seenAs(type: Type, wanted: Declaration, program: Program): Instance | undefined {
  for (const view of viewsOf(type, program)) {
    const seen = view.tag === Tag.Instance ? asInstanceOf(view, wanted) : undefined;
    if (seen) return seen;
  }
  return undefined;
}

/** A type as its members are found, or each of its bounds. */
export function viewsOf(type: Type, program: Program): readonly Type[] {
  const seen = apparent(type, program);
  return seen.tag === Tag.Intersection ? seen.parts.flatMap((part) => viewsOf(part, program)) : [seen];
}

export function lineageOf(type: Type): readonly Type[] {
  return type.tag === Tag.Instance ? [type, ...ancestryOf(type.declaration)] : [type];
}

/** One member, or several of which the build takes one. */
export function areTwins(members: readonly Declaration[]): boolean {
  return members.length === 1 || members.every((each) => each.has(Flag.Conditional));
}

/** False only when they surely differ. What a type parameter or an outside type stands for could be anything. */
export function mayBeSame(left: Type, right: Type, program: Program): boolean {
  const isPlain = ({ tag }: Type): boolean => [Tag.Instance, Tag.Literal, Tag.Tuple, Tag.Nothing].includes(tag);
  const isOwn = (type: Type): boolean => type.tag === Tag.Instance && !type.declaration.file.isStub;
  if (left.tag === Tag.OutsideInstance) return !isOwn(right);
  if (right.tag === Tag.OutsideInstance) return !isOwn(left);
  if (!isPlain(left) || !isPlain(right)) return true;
  if (left.tag === Tag.Tuple && right.tag === Tag.Tuple) {
    const { parts } = right;
    return left.parts.length === parts.length && left.parts.every((part, at) => mayBeSame(part, parts[at]!, program));
  }
  const [one, other] = [apparent(left, program), apparent(right, program)];
  if ([one, other].some((each) => each.tag === Tag.Instance && each.declaration.has(Flag.Trait))) return true;
  if (one.tag !== Tag.Instance || other.tag !== Tag.Instance) return one.tag === other.tag;
  return (
    one.declaration === other.declaration &&
    one.parts.every((part, index) => mayBeSame(part, other.parts[index] ?? UNKNOWN_TYPE, program))
  );
}

function inType(
  type: Instance,
  name: string,
  isWanted: (member: Declaration) => boolean,
): { members: readonly Declaration[]; owner: Instance } | undefined {
  const own = declaredFor(type, name, isWanted);
  if (own.length) return { members: own, owner: type };
  for (const ancestor of ancestryOf(type.declaration)) {
    const members = ancestor.tag === Tag.Instance && ancestor.declaration.members.get(name)?.filter(isWanted);
    if (!members || !members.length) continue;
    return { members, owner: (ancestor.isOpen ? substitute(ancestor, argumentsOf(type)) : ancestor) as Instance };
  }
  return undefined;
}

/** Of the blocks that fit: those without a trait, or else those for the type itself, or else those for references. */
function declaredFor(type: Instance, name: string, isWanted: (member: Declaration) => boolean): readonly Declaration[] {
  if (!membersOf(type.declaration).has(name)) return [];
  const { program } = type.declaration.file;
  const ranks: Declaration[][] = [[], [], []];
  for (const part of partsOf(type.declaration)) {
    const members = part.members.get(name)?.filter(isWanted);
    if (!members?.length) continue;
    const isBlock = part.kind === Kind.Extension;
    if (isBlock && type.parts.length && !mayBeSame(innerTypeOf(part), type, program)) continue;
    const rank = ranks[!isBlock || !part.bases.length ? 0 : part.has(Flag.Indirect) ? 2 : 1]!;
    for (const member of members) if (!rank.includes(member)) rank.push(member);
  }
  return ranks.find((rank) => rank.length) ?? [];
}

/** A trait holds its associated types as further type parameters. */
function associatedType(type: Type, name: string, program: Program): readonly Found[] {
  for (const view of viewsOf(type, program)) {
    if (view.tag !== Tag.Instance) continue;
    for (const each of lineageOf(view)) {
      if (each.tag !== Tag.Instance || !each.declaration.has(Flag.Trait)) continue;
      const { typeParameters } = each.declaration;
      const position = typeParameters.findIndex((declaration) => declaration.name === name);
      if (position < 0) continue;
      const given = asInstanceOf(view, each.declaration)?.parts[position];
      return [classOf(given ?? parameter(typeParameters[position]!))];
    }
    // The trait is outside.
    const [alias] = declaredFor(view, name, ({ kind }) => kind === Kind.TypeAlias);
    if (alias) return [classOf(substitute(innerTypeOf(alias), argumentsOf(view)))];
  }
  return [OUTSIDE_MEMBER];
}
