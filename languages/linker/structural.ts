// Interfaces that a type meets by its methods alone. Interfaces are indexed by a method's name and types by what they
// embed, so that only likely pairs are compared, and an edit relinks only the types that it could concern.
import { Flag, Kind, Meaning, heirIndex, interfaceIndex } from '../facts/model.ts';
import { ancestryOf, argumentsOf, basesOf, DEEPEST_EMBEDDING } from './ancestry.ts';
import { innerTypeOf } from './declarations.ts';
import { Matcher, spellSignature } from './identity.ts';
import { scopedNameKey } from './keys.ts';
import { Cell } from './memo.ts';
import { find } from './names.ts';
import { membersOf } from './parts.ts';
import type { Program } from './program.ts';
import type { Declaration } from './source-file.ts';
import { Tag, alternatives } from './types.ts';

type Methods = ReadonlyMap<string, readonly Declaration[]>;

/** It is in doubt when either side embeds something outside, whose methods are not known. */
interface Match {
  met: Declaration;
  isCertain: boolean;
}

const methodsOf = remembered(gatherMethods, new Map());
/** The interfaces of the repository that a concrete type meets, or may meet. */
export const interfacesMetBy = remembered(findInterfaces, []);
const heirsOf = remembered(findHeirs, []);
const signatureOf = remembered((method) => spellSignature(method), { head: undefined, parts: [] });

/** Each method of a block, with an interface's method whose calls may reach it, also through a type that embeds its own. */
export function implementationsIn(block: Declaration): (Match & { method: Declaration })[] {
  const family = new Map(
    alternatives(innerTypeOf(block)).flatMap((type) => (type.tag === Tag.Instance ? [[type.declaration, 0]] : [])),
  );
  for (const [type, depth] of family) {
    if (depth === DEEPEST_EMBEDDING) break;
    for (const heir of heirsOf(type)) if (!family.has(heir)) family.set(heir, depth + 1);
  }
  const pairs: (Match & { method: Declaration })[] = [];
  for (const type of family.keys()) {
    for (const { met, isCertain } of interfacesMetBy(type)) {
      for (const [name, [implemented]] of methodsOf(met)) {
        const method = block.members.get(name)?.[0];
        if (method && methodsOf(type).get(name)?.includes(method)) pairs.push({ method, met: implemented!, isCertain });
      }
    }
  }
  return pairs;
}

function findInterfaces(type: Declaration): readonly Match[] {
  if (type.has(Flag.Structural)) return [];
  const { program, path } = type.file;
  const methods = methodsOf(type);
  const mayHaveMore = embedsUnknown(type);
  const names = [...methods.keys()];
  const candidates = new Set(names.flatMap((name) => indexed(program, interfaceIndex(name))));
  // An interface without methods of its own is found by what it embeds.
  for (const name of names) {
    for (const standard of program.rules.structural!.standardInterfacesWith(name)) {
      for (const heir of indexed(program, heirIndex(standard))) if (heir.has(Flag.Structural)) candidates.add(heir);
    }
  }
  const matches: Match[] = [];
  for (const candidate of candidates) {
    // Most fail here, before anything is read about what they embed.
    if (!mayHaveMore && ![...candidate.members.keys()].every((name) => methods.has(name))) continue;
    const wanted = methodsOf(candidate);
    const shared = [...wanted].filter(([name]) => methods.has(name));
    const isWhole = shared.length === wanted.size;
    if (!shared.length || !(isWhole || mayHaveMore)) continue;
    if (!program.rules.structural!.mayMeet(path, candidate.file.path, [...wanted.keys()])) continue;
    const embedded = [...ancestryOf(type), ...ancestryOf(candidate)];
    const matcher = new Matcher(
      new Map(
        embedded.flatMap((each) => (each.tag === Tag.Instance && each.parts.length ? [...argumentsOf(each)] : [])),
      ),
    );
    const isMet = shared.every(([name, [signature]]) =>
      methods.get(name)!.some((each) => matcher.isSame(signatureOf(each), signatureOf(signature!))),
    );
    if (!isMet) continue;
    matches.push({ met: candidate, isCertain: isWhole && !embedsUnknown(candidate) });
    for (const heir of heirsOf(candidate)) if (heir.has(Flag.Structural)) candidates.add(heir);
  }
  return matches;
}

function embedsUnknown(type: Declaration): boolean {
  return !type.has(Flag.Distinct) && ancestryOf(type).some(({ tag }) => tag !== Tag.Instance);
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
