// A trait may be implemented for a type from outside the repository, or for every type within a bound. Such a block
// cannot be found from its type, so it is found from the name of the method.
import { EXTENSION_SOURCES, Flag, Kind, Meaning, UNKNOWN } from '../../facts/model.ts';
import { DECLARING_TRAITS, FOREIGN_BLOCKS, blocksScope, methodScope } from '../../facts/traits.ts';
import { innerTypeOf } from '../declarations.ts';
import { typeOf } from '../evaluate.ts';
import { infer } from '../inference.ts';
import { exportKey } from '../keys.ts';
import { moduleMember } from '../modules.ts';
import { find } from '../names.ts';
import { isSameClass } from '../outside.ts';
import type { Program } from '../program.ts';
import type { Declaration, SourceFile } from '../source-file.ts';
import { Tag, declared, objectType, substitute, type Found, type Instance, type Type } from '../types.ts';
import { dereferenced, lineageOf, mayBeSame, viewsOf } from './members.ts';

/** The method that a trait in the file's sight gives to a receiver that has none of that name. */
export function foreignMethod(file: SourceFile, receiver: Type, name: string): readonly Found[] | undefined {
  const { program } = file;
  if (receiver.tag === Tag.Module || receiver.tag === Tag.Unknown) return undefined;
  const traits = inScope(program, methodScope(name), DECLARING_TRAITS).filter((trait) => isInSight(file, trait));
  if (!traits.length) return undefined;
  const blocks = traits.flatMap((trait) =>
    inScope(program, blocksScope(trait.name), FOREIGN_BLOCKS).flatMap((block) => {
      const base = typeOf(block.file, block.bases[0]!);
      return base.tag === Tag.Instance && base.declaration === trait ? { block, base } : [];
    }),
  );
  const steps = [...dereferenced(receiver, program)];
  // What a pointer leads to may well have the method itself.
  if (steps.length > 1 && viewsOf(steps.at(-1)!, program)[0]!.tag === Tag.Unknown) return undefined;
  for (const step of steps) {
    const fitting = blocks.filter(({ block, base }) => {
      const target = innerTypeOf(block);
      if (receiver.tag === Tag.ClassOf) return !isMoreExact(target, step) && fits(target, step, program);
      return !(step === steps[0] && needsPointer(base.declaration.members.get(name)!)) && fits(target, step, program);
    });
    const [first] = fitting;
    if (!first) continue;
    if (fitting.some(({ base }) => base.declaration !== first.base.declaration)) return undefined;
    const map = new Map<Declaration, Type>();
    infer(innerTypeOf(first.block), step, map, program);
    const self = receiver.tag === Tag.ClassOf ? receiver : step;
    // Where several blocks fit, only the trait is certain.
    const own = fitting.length === 1 && first.block.members.get(name);
    return [
      own
        ? declared(own, { ...objectType(first.block), bindings: { earlier: undefined, map } }, self)
        : declared(first.base.declaration.members.get(name)!, substitute(first.base, map) as Instance, self),
    ];
  }
  return undefined;
}

/** Such a method, as one of `self: Pin<&mut Self>`, is a method of the pointer and not of the bare type. */
export function needsPointer(methods: readonly Declaration[]): boolean {
  return methods.every(({ parameters: [first] }) => {
    if (!first?.has(Flag.Receiver) || first.type === UNKNOWN) return false;
    const type = innerTypeOf(first);
    return type.tag === Tag.Instance && type.declaration.file.isStub && type.parts.length > 0;
  });
}

/** A block for `Arc<Cart>` says nothing about `Arc::from_raw`, which the stub may simply lack. */
function isMoreExact(target: Type, named: Type): boolean {
  const isPlain = (part: Type | undefined): boolean => part?.tag === Tag.Instance;
  const given = named.tag === Tag.Instance ? named.parts : [];
  return target.tag === Tag.Instance && target.parts.some((part, at) => isPlain(part) && !isPlain(given[at]));
}

function inScope(program: Program, scope: string, name: string): Declaration[] {
  return declarationsAmong(moduleMember(program.module({ kind: 'scope', name: scope }), name, Meaning.Type));
}

function isInSight(file: SourceFile, trait: Declaration): boolean {
  file.program.memo.depend(exportKey(file.path, EXTENSION_SOURCES));
  const sources = (file.exports.get(EXTENSION_SOURCES) ?? []).flatMap((each) => find(file, each, Meaning.Namespace));
  const named = sources.flatMap((each) =>
    each.tag === Tag.Module ? moduleMember(each, trait.name, Meaning.Type) : each,
  );
  return declarationsAmong(named).includes(trait);
}

function fits(target: Type, receiver: Type, program: Program): boolean {
  if (receiver.tag === Tag.Unknown) return false;
  const views = viewsOf(receiver, program);
  if (target.tag !== Tag.Parameter || target.declaration.kind !== Kind.TypeParameter) {
    const wanted = viewsOf(target, program)[0]!;
    return views.some((view) => isSameClass(view, wanted)) && mayBeSame(target, receiver, program);
  }
  // One of the repository's types may meet a bound by a macro or by another such block, and the code compiles.
  const isOwn = views.every((view) => view.tag === Tag.Instance && !view.declaration.file.isStub);
  const lineage = views.flatMap(lineageOf);
  const bounds = target.declaration.type ? viewsOf(target, program) : [];
  // A standard trait with methods, such as `Iterator`, is seldom derived, so its block would be in sight.
  const mayBeUnseen = (bound: Type): boolean =>
    bound.tag === Tag.Instance && (!bound.declaration.file.isStub || !bound.declaration.members.size);
  return bounds.every((bound) => (isOwn && mayBeUnseen(bound)) || lineage.some((each) => isSameClass(each, bound)));
}

function declarationsAmong(found: readonly Found[]): Declaration[] {
  return found.flatMap((each) => (each.tag === Tag.Declarations ? each.declarations : []));
}
