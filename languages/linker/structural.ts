// Interfaces that a type meets by its methods alone. Interfaces are indexed by a method's name and types by what they
// embed, so that only likely pairs are compared, and an edit relinks only the types that it could concern.
import { Flag, Kind, Meaning, heirIndex, interfaceIndex } from '../facts/model.ts';
import { ancestryOf, basesOf } from './ancestry.ts';
import { innerTypeOf } from './declarations.ts';
import { scopedNameKey } from './keys.ts';
import { Cell } from './memo.ts';
import { find } from './names.ts';
import { membersOf } from './parts.ts';
import type { Program } from './program.ts';
import type { Declaration } from './source-file.ts';
import { Tag, alternatives, isOpaque, type Type } from './types.ts';

type Methods = ReadonlyMap<string, readonly Declaration[]>;

const DEEPEST_SIGNATURE = 4;

const methodsOf = remembered(gatherMethods, new Map());
/** The interfaces of the repository that a concrete type meets. */
export const interfacesMetBy = remembered(findInterfaces, []);
const heirsOf = remembered(findHeirs, []);

/** Each method of a block, with an interface's method whose calls may reach it, also through a type that embeds its own. */
export function implementationsIn(block: Declaration): [method: Declaration, implemented: Declaration][] {
  const family = new Set(
    alternatives(innerTypeOf(block)).flatMap((type) => (type.tag === Tag.Instance ? type.declaration : [])),
  );
  for (const type of family) for (const heir of heirsOf(type)) family.add(heir);
  const pairs: [Declaration, Declaration][] = [];
  for (const type of family) {
    for (const met of interfacesMetBy(type)) {
      for (const [name, [implemented]] of methodsOf(met)) {
        const method = block.members.get(name)?.[0];
        if (method && methodsOf(type).get(name)!.includes(method)) pairs.push([method, implemented!]);
      }
    }
  }
  return pairs;
}

function findInterfaces(type: Declaration): readonly Declaration[] {
  if (type.has(Flag.Structural)) return [];
  const { program, path } = type.file;
  const methods = methodsOf(type);
  const candidates = new Set([...methods.keys()].flatMap((name) => indexed(program, interfaceIndex(name))));
  const met: Declaration[] = [];
  for (const candidate of candidates) {
    // Most fail here, before anything is read about what they embed.
    if (![...candidate.members.keys()].every((name) => methods.has(name))) continue;
    const wanted = methodsOf(candidate);
    const isMet =
      ancestryOf(candidate).every(({ tag }) => tag === Tag.Instance) &&
      program.rules.structural!.mayMeet(path, candidate.file.path, [...wanted.keys()]) &&
      [...wanted].every(([name, [signature]]) =>
        methods.get(name)?.some((each) => isSameSignature(each, signature!, 0)),
      );
    if (!isMet) continue;
    met.push(candidate);
    // One that only embeds others has no method to be found by.
    for (const heir of heirsOf(candidate)) if (heir.has(Flag.Structural)) candidates.add(heir);
  }
  return met;
}

function findHeirs(type: Declaration): readonly Declaration[] {
  return indexed(type.file.program, heirIndex(type.name)).filter((heir) =>
    basesOf(heir).some((base) => base.tag === Tag.Instance && base.declaration === type),
  );
}

/** Its own and promoted methods. A nearer field hides one. */
function gatherMethods(type: Declaration): Methods {
  const members = new Map<string, readonly Declaration[]>();
  const inherited = type.has(Flag.Distinct) ? [] : ancestryOf(type);
  for (const each of [type, ...inherited.flatMap((base) => (base.tag === Tag.Instance ? base.declaration : []))]) {
    for (const [name, namesakes] of membersOf(each)) if (!members.has(name)) members.set(name, namesakes);
  }
  return new Map([...members].filter(([, [first]]) => first!.kind === Kind.Function));
}

function isSameSignature(left: Declaration, right: Declaration, depth: number): boolean {
  if (depth > DEEPEST_SIGNATURE) return true;
  const [ours, theirs] = [left, right].map((each) => [
    each,
    ...each.parameters.filter((parameter) => !parameter.has(Flag.Receiver)),
  ]);
  return (
    ours!.length === theirs!.length &&
    ours!.every((each, index) => {
      const other = theirs![index]!;
      return each.has(Flag.Rest) === other.has(Flag.Rest) && isSameType(innerTypeOf(each), innerTypeOf(other), depth);
    })
  );
}

/** A type parameter fits anything. Two types that cannot be seen into are told apart only by their origins. */
function isSameType(left: Type, right: Type, depth: number): boolean {
  if (left.tag === Tag.Parameter || right.tag === Tag.Parameter)
    return left.tag !== Tag.Nothing && right.tag !== Tag.Nothing;
  if (left.tag === Tag.Union) return left.parts.some((part) => isSameType(part, right, depth));
  if (right.tag === Tag.Union) return isSameType(right, left, depth);
  if (left.tag !== right.tag) return false;
  if (isOpaque(left) && isOpaque(right)) return left.origins[0] === right.origins[0];
  if (left.tag === Tag.Function && right.tag === Tag.Function)
    return isSameSignature(left.declarations[0]!, right.declarations[0]!, depth + 1);
  if (left.tag === Tag.Instance && right.tag === Tag.Instance) {
    if (left.declaration !== right.declaration && (left.declaration.name || right.declaration.name)) return false;
  }
  if (!('parts' in left && 'parts' in right)) return false;
  return (
    left.parts.length === right.parts.length &&
    left.parts.every((part, index) => isSameType(part, right.parts[index]!, depth))
  );
}

function indexed(program: Program, index: string): Declaration[] {
  program.memo.depend(scopedNameKey(index, ''));
  return (program.scopes.tableOf(index, program).get('') ?? [])
    .flatMap(({ file, expressions }) => expressions.flatMap((expression) => find(file, expression, Meaning.Type)))
    .flatMap((found) => (found.tag === Tag.Declarations ? found.declarations : []));
}

function remembered<Value>(compute: (type: Declaration) => Value, onCycle: Value): (type: Declaration) => Value {
  const cells = new WeakMap<Declaration, Cell<Value>>();
  return (type) => {
    if (!cells.has(type)) cells.set(type, new Cell());
    return type.file.program.memo.get(cells.get(type)!, compute, type, onCycle);
  };
}
