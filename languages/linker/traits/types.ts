import { Kind, Meaning, Op, type Expression } from '../../facts/model.ts';
import { lastName } from '../../facts/notes.ts';
import { innerTypeOf } from '../declarations.ts';
import { memberType, namedType, typeOf } from '../evaluate.ts';
import { infer } from '../inference.ts';
import { builtin } from '../members.ts';
import { find } from '../names.ts';
import type { Program } from '../program.ts';
import type { Declaration, SourceFile } from '../source-file.ts';
import { Tag, UNKNOWN_TYPE, alternatives, parameter, substitute, union, type Found, type Type } from '../types.ts';
import { dereferenced, seenAs } from './members.ts';

/** The type that an `Instance` expression stands for. A `Keyword` among its arguments binds an associated type. */
export function instanceWithBindings(file: SourceFile, expression: Expression): Type {
  const { program } = file;
  const found = find(file, file.first(expression), Meaning.Type);
  const written = file.list(file.second(expression));
  if (written.length && !found.some(({ tag }) => tag === Tag.Declarations || tag === Tag.ClassOf)) {
    const name = file.text(lastName(file.facts, file.first(expression)));
    const standIn = program.rules.traits!.standIn(name);
    if (standIn) return builtin(standIn, argumentsFor(undefined, file, written), program);
  }
  const types = found.map((each) => namedType(each, argumentsFor(each, file, written), program));
  return types.length ? union(types) : UNKNOWN_TYPE;
}

/** The type of the field that a pattern takes from its subject. */
export function destructured(file: SourceFile, expression: Expression): Type {
  const { program } = file;
  const field = file.second(expression);
  const name = file.text(file.second(field));
  const subject = (): Type => typeOf(file, file.first(field));
  const [found] = find(file, file.first(expression), Meaning.Value);
  const variant = found?.tag === Tag.Declarations ? found.declarations[0]! : undefined;
  if (variant?.kind !== Kind.Function) {
    const type = memberType(subject(), name, program);
    if (type.tag !== Tag.Unknown || !found) return type;
    return memberType(namedType(found, [], program), name, program);
  }
  const [member] = variant.members.get(name) ?? [];
  const type = member ? innerTypeOf(member) : UNKNOWN_TYPE;
  if (!type.isOpen) return type;
  const map = new Map<Declaration, Type>();
  infer(innerTypeOf(variant), subject(), map, program);
  return substitute(type, onlyOwn(variant.typeParameters, map));
}

/** What `.await` gives, also behind a pointer. A stub's type may stand for an outside future that gives the same. */
export function outputOf(type: Type, program: Program): Type {
  for (const [name, position] of Object.entries(program.rules.awaitables)) {
    const future = builtin(name, [], program);
    const seen = future.tag === Tag.Instance && behindPointers(type, future.declaration, program);
    if (seen) return seen.parts[position] ?? UNKNOWN_TYPE;
  }
  return type.tag === Tag.Instance && type.declaration.file.isStub ? type : UNKNOWN_TYPE;
}

export function behindPointers(type: Type, wanted: Declaration, program: Program): ReturnType<typeof seenAs> {
  for (const step of dereferenced(type, program)) {
    const seen = seenAs(step, wanted, program);
    if (seen) return seen;
  }
  return undefined;
}

/** Only a signature's own type parameters are open to inference, and what nothing told about one is unknown. */
export function onlyOwn(own: readonly Declaration[], map: ReadonlyMap<Declaration, Type>): Map<Declaration, Type> {
  return new Map(own.map((each) => [each, map.get(each) ?? UNKNOWN_TYPE]));
}

/** The branches of a condition have one type, so the one that is best known speaks for all. */
export function commonType(types: readonly Type[]): Type {
  const parts = types.flatMap(alternatives);
  const known = (type: Type): number =>
    type.tag === Tag.Nothing
      ? -1
      : type.tag === Tag.Unknown
        ? 0
        : 1 + ('parts' in type ? type.parts.reduce((sum, part) => sum + known(part), 0) : 0);
  return parts.reduce((best, each) => (known(each) > known(best) ? each : best));
}

function argumentsFor(found: Found | undefined, file: SourceFile, written: readonly Expression[]): Type[] {
  const given = written.filter((each) => file.op(each) !== Op.Keyword).map((each) => typeOf(file, each));
  if (given.length === written.length) return given;
  const bindings = written.filter((each) => file.op(each) === Op.Keyword);
  if (found?.tag !== Tag.Declarations) return [...given, ...bindings.map((each) => typeOf(file, each))];
  return found.declarations[0]!.typeParameters.map((each, position) => {
    const binding = bindings.find((keyword) => file.text(file.second(keyword)) === each.name);
    return binding ? typeOf(file, binding) : (given[position] ?? parameter(each));
  });
}
