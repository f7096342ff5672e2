import { Flag, Kind, Meaning, type Expression } from '../../facts/model.ts';
import { ancestryOf, argumentsOf } from '../ancestry.ts';
import { builtin, lookUp } from '../members.ts';
import { find, select } from '../names.ts';
import { alsoFrom } from '../outside.ts';
import { membersOf } from '../parts.ts';
import type { Declaration, SourceFile } from '../source-file.ts';
import { OUTSIDE_MEMBER, Tag, declared, isOutsideMember, substitute } from '../types.ts';
import type { Found, Instance, Type } from '../types.ts';

const NONE: readonly Found[] = [];
const OUTSIDE_MEMBERS: readonly Found[] = [OUTSIDE_MEMBER];

/**
 * The nearest member of a name, static or not. For a call, the methods of every ancestor, nearest first, and last what
 * an ancestor that cannot be seen into may add.
 */
export function inHierarchy(
  type: Instance,
  receiver: Type,
  name: string,
  meanings: Meaning,
  skipsOwn = false,
): readonly Found[] {
  const { program } = type.declaration.file;
  const { rootType, methodsStandApart } = program.rules.nominal!;
  if (name === program.rules.constructorMember) {
    const constructors = membersOf(type.declaration).get(name);
    return constructors ? [declared(constructors, type, receiver)] : NONE;
  }
  const isCalled = (meanings & Meaning.Called) !== 0;
  const root = builtin(rootType, [], program);
  const ancestors = ancestryOf(type.declaration);
  const methods: Found[] = [];
  let hidden = NONE;
  for (let index = skipsOwn ? 0 : -1; index <= ancestors.length; index++) {
    const owner = index < 0 ? type : (ancestors[index] ?? root);
    if (owner.tag !== Tag.Instance) {
      if (!(meanings & Meaning.Value)) continue;
      const possible = lookUp(owner, name, meanings, program);
      hidden = hidden === NONE || hidden === OUTSIDE_MEMBERS ? possible : alsoFrom(hidden, possible);
      continue;
    }
    const isLast = index === ancestors.length;
    if (owner.declaration.file.isStub && !isLast && hidden === NONE) hidden = OUTSIDE_MEMBERS;
    const members = membersOf(owner.declaration).get(name);
    const found = members && select(members, meanings)[0];
    if (found?.tag !== Tag.Declarations) continue;
    const visible = index < 0 ? found.declarations : found.declarations.filter((each) => !each.has(Flag.Private));
    const others = methodsStandApart ? visible.filter((each) => !isMethod(each)) : visible;
    const wanted = methodsStandApart && (isCalled || !others.length) ? visible.filter(isMethod) : others;
    if (!wanted.length) continue;
    const bound = index >= 0 && owner.isOpen ? (substitute(owner, argumentsOf(type)) as Instance) : owner;
    const member = declared(wanted, bound, receiver);
    if (isMethod(wanted[0]!)) methods.push(member);
    else if (!methods.length || (methodsStandApart && !isCalled)) return [member];
  }
  if (!methods.length) return hidden;
  return isCalled ? [...methods, ...hidden] : [methods[0]!];
}

/** What `Op.Unqualified` leads to. What is surely declared further out wins over what may be hidden here. */
export function findUnqualified(file: SourceFile, expression: Expression, meanings: Meaning): readonly Found[] {
  const search = (): readonly Found[] => {
    const near = find(file, file.first(expression), meanings);
    if (!file.second(expression) || near.some(isDeclared)) return near;
    const far = find(file, file.second(expression), meanings);
    if (!far.length || !near.length) return far.length ? far : near;
    return far.some(isDeclared) || isOutsideMember(near[0]!) ? far : alsoFrom(far, near);
  };
  return file.program.memo.get(file.freeNames.at(-(expression * 16 + meanings)), search, undefined, NONE);
}

function isDeclared({ tag }: Found): boolean {
  return tag === Tag.Declarations;
}

function isMethod(declaration: Declaration): boolean {
  return declaration.kind === Kind.Function && !declaration.has(Flag.Getter);
}
