import { EXTENSION_SOURCES, Meaning, UNKNOWN, extensionName } from '../facts/model.ts';
import { ancestryOf } from './ancestry.ts';
import { innerTypeOf } from './declarations.ts';
import { exportKey } from './keys.ts';
import { apparent } from './members.ts';
import { moduleMember } from './modules.ts';
import { isRoot } from './nominal/fit.ts';
import { isSameClass } from './outside.ts';
import type { Program } from './program.ts';
import { sourcesIn } from './scopes.ts';
import type { Declaration, SourceFile } from './source-file.ts';
import { Tag, alternatives, declared, objectType, type Found, type Type } from './types.ts';

/** The functions that a file's imports offer as this method of the receiver, if there are any. */
export function extensionMethod(file: SourceFile, receiver: Type, name: string): readonly Found[] | undefined {
  const { program } = file;
  if (receiver.tag === Tag.Module || receiver.tag === Tag.ClassOf || receiver.tag === Tag.Unknown) return undefined;
  const fitting = extensionsNamed(file, name).filter(
    ({ parameters: [first] }) => first && fitsReceiver(innerTypeOf(first), receiver, program),
  );
  return fitting.length ? [declared(fitting, objectType(fitting[0]!), receiver)] : undefined;
}

/** Those that a file's imports offer, whatever their receivers. */
export function extensionsNamed(file: SourceFile, name: string): readonly Declaration[] {
  const { memo } = file.program;
  const search = (): readonly Declaration[] => {
    memo.depend(exportKey(file.path, EXTENSION_SOURCES));
    const offered = (file.exports.get(EXTENSION_SOURCES) ?? [])
      .flatMap((expression) => sourcesIn(file, expression))
      .flatMap((source) => (source.tag === Tag.Module ? moduleMember(source, extensionName(name), Meaning.Value) : []))
      .flatMap((found) => (found.tag === Tag.Declarations ? found.declarations : []));
    return [...new Set(offered)];
  };
  return memo.get(file.extensions.at(name), search, undefined, []);
}

/** True only when it surely does. */
export function fitsReceiver(expected: Type, receiver: Type, program: Program): boolean {
  if (expected.tag === Tag.Parameter && expected.declaration.type === UNKNOWN) return true;
  const wanted = apparent(expected, program);
  if (program.rules.nominal && isRoot(wanted, program)) return true;
  if (wanted.tag === Tag.Intersection) return wanted.parts.every((part) => fitsReceiver(part, receiver, program));
  return alternatives(apparent(receiver, program)).some((seen) => {
    if (seen.tag === Tag.Intersection) return seen.parts.some((part) => fitsReceiver(wanted, part, program));
    const lineage = seen.tag === Tag.Instance ? [seen, ...ancestryOf(seen.declaration)] : [seen];
    return lineage.some((each) => isSameClass(each, wanted));
  });
}
