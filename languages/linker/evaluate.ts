import { AWAIT_STEP, ELEMENT_STEP, INSTANCE_STEP } from '../../contracts/exports.ts';
import { CONSTRUCT_MEMBER, Kind, Meaning, Op, type Expression } from '../facts/model.ts';
import { asInstanceOf, basesOf, bindTypeParameters, canonical, typeParametersOf } from './ancestry.ts';
import { expectedArgument, parameterType, resultOfCall, resultOfCalling } from './calls.ts';
import { innerTypeOf, typeOfDeclarations } from './declarations.ts';
import { apparent, builtin, lookUp } from './members.ts';
import { importedModule } from './modules.ts';
import { find, findType, typeOfAll, typeOfFound } from './names.ts';
import { narrow } from './narrowing.ts';
import { widestOf } from './nominal/fit.ts';
import { originsOf, stepFrom } from './outside.ts';
import type { Program } from './program.ts';
import type { Declaration, SourceFile } from './source-file.ts';
import { commonType, destructured, instanceWithBindings, outputOf } from './traits/types.ts';
import {
  NOTHING,
  OUTSIDE_INSTANCE,
  Tag,
  UNKNOWN_TYPE,
  classOf,
  instance,
  intersection,
  isOpaque,
  isOutsideMember,
  literal,
  mapUnion,
  parameter,
  outside,
  predicate,
  substitute,
  tuple,
  union,
  type Found,
  type Type,
} from './types.ts';

export function typeOf(file: SourceFile, expression: Expression): Type {
  const { memo } = file.program;
  const op = file.op(expression);
  if (op === Op.Unknown) return UNKNOWN_TYPE;
  // These are the expressions that others share, or that cost much.
  if (
    op === Op.Call ||
    op === Op.New ||
    op === Op.Common ||
    op === Op.Expected ||
    op === Op.Union ||
    op >= Op.Destructured
  ) {
    return memo.get(file.results.at(expression), () => evaluate(file, expression), undefined, UNKNOWN_TYPE);
  }
  memo.descend();
  const type = evaluate(file, expression);
  memo.ascend();
  return type;
}

export function typesOf(file: SourceFile, list: Expression): Type[] {
  return file.list(list).map((item) => typeOf(file, item));
}

export function memberType(type: Type, name: string, program: Program): Type {
  return typeOfAll(lookUp(type, name, Meaning.Value, program));
}

function evaluate(file: SourceFile, expression: Expression): Type {
  const { program } = file;
  const first = file.first(expression);
  const second = file.second(expression);
  switch (file.op(expression)) {
    case Op.Nothing:
      return NOTHING;
    case Op.Declared:
      return typeOfDeclarations([file.declaration(first)]);
    case Op.Name:
    case Op.Free:
    case Op.Unqualified:
    case Op.Provided:
    case Op.Required:
      return typeOfAll(find(file, expression, Meaning.Value));
    case Op.Member: {
      const found = find(file, expression, Meaning.Value);
      if (!found.every(isOutsideMember) || program.rules.classesAreObjects || program.rules.traits)
        return typeOfAll(found);
      const result = throughIndexer(typeOf(file, first), UNKNOWN_TYPE, program);
      return result.tag === Tag.Unknown ? outside(result, found.flatMap(originsOf)) : result;
    }
    case Op.Module:
      return importedModule(file, first) ?? UNKNOWN_TYPE;
    case Op.Index:
      return mapUnion(typeOf(file, first), (part) => indexed(part, typeOf(file, second), program));
    case Op.Call:
    case Op.New:
      return resultOfCall(file, expression);
    case Op.Qualifier:
    case Op.Applied:
    case Op.Targeted:
    case Op.Keyword:
      return typeOf(file, first);
    case Op.This: {
      const owner = file.declaration(first);
      return owner.kind === Kind.Extension ? innerTypeOf(owner) : parameter(canonical(owner));
    }
    case Op.Super:
      return classOf(basesOf(canonical(file.declaration(first)))[0] ?? UNKNOWN_TYPE);
    case Op.ClassOf:
      return classOf(typeOf(file, first));
    case Op.Await:
      return awaited(typeOf(file, first), program);
    case Op.Spread:
    case Op.Element:
      return elementOf(typeOf(file, first), program);
    case Op.Union:
      return (program.rules.traits ? commonType : union)(typesOf(file, first));
    case Op.Destructured:
      return destructured(file, expression);
    case Op.Common:
      return widestOf(typeOf(file, first), program);
    case Op.Intersection:
      return intersection(typesOf(file, first));
    case Op.Tuple:
      return tuple(typesOf(file, first));
    case Op.Text:
      return literal(file.text(first));
    case Op.Integer:
      return literal(first);
    case Op.Builtin:
      return builtin(file.text(first), typesOf(file, second), program);
    case Op.Instance: {
      if (program.rules.traits) return instanceWithBindings(file, expression);
      const found = findType(file, first);
      const given = typesOf(file, second);
      return found.length ? union(found.map((each) => namedType(each, given, program))) : UNKNOWN_TYPE;
    }
    case Op.Expected:
      return expectedArgument(file, first, second);
    case Op.ParameterOf:
      return parameterType(typeOf(file, first), second, program);
    case Op.Predicate:
      return predicate(typeOf(file, first), second);
    case Op.Narrowed:
    case Op.Excluded:
    case Op.Guarded:
    case Op.Discriminated:
    case Op.Assigned:
      return narrow(file, expression);
    default:
      return UNKNOWN_TYPE;
  }
}

export function namedType(found: Found, given: readonly Type[], program: Program): Type {
  if (found.tag === Tag.Declarations) {
    for (const declaration of found.declarations) {
      const { kind } = declaration;
      if (kind === Kind.Class || kind === Kind.Interface) return instance(canonical(declaration), given);
      if (kind === Kind.TypeParameter) return parameter(declaration);
      if (kind === Kind.TypeAlias) return expandAlias(declaration, given);
    }
    if (found.declarations[0]!.kind === Kind.Namespace) return OUTSIDE_INSTANCE;
  }
  return mapUnion(typeOfFound(found), (value) => instanceMadeBy(value, given, program));
}

function expandAlias(alias: Declaration, given: readonly Type[]): Type {
  const target = innerTypeOf(alias);
  if (!target.isOpen) return target;
  const map = new Map<Declaration, Type>();
  bindTypeParameters(typeParametersOf(alias), given, map);
  return substitute(target, map);
}

function instanceMadeBy(value: Type, given: readonly Type[], program: Program): Type {
  switch (value.tag) {
    case Tag.ClassOf:
      return given.length && value.inner.tag === Tag.Instance ? instance(value.inner.declaration, given) : value.inner;
    case Tag.Function:
      return value.declarations[0]!.hasMembers ? instance(value.declarations[0]!) : value;
    case Tag.Outside:
      return stepFrom(value, INSTANCE_STEP, OUTSIDE_INSTANCE);
    case Tag.Module:
      return value.target.kind === 'package' ? stepFrom(value, INSTANCE_STEP, OUTSIDE_INSTANCE) : UNKNOWN_TYPE;
    case Tag.Tuple:
      return union(value.parts.map((part) => instanceMadeBy(part, given, program)));
    case Tag.Intersection:
      return intersection(value.parts.map((part) => instanceMadeBy(part, given, program)));
    case Tag.Parameter:
      return instanceMadeBy(apparent(value, program), given, program);
    case Tag.Instance:
    case Tag.Object:
      return resultOfCalling(memberType(value, CONSTRUCT_MEMBER, program), [], program);
    default:
      return stepFrom(value, INSTANCE_STEP, UNKNOWN_TYPE);
  }
}

export function awaited(type: Type, program: Program): Type {
  return mapUnion(type, (part) => {
    if (part.tag === Tag.OutsideInstance) return stepFrom(part, AWAIT_STEP, UNKNOWN_TYPE);
    if (isOpaque(part)) return stepFrom(part, AWAIT_STEP, part);
    if (program.rules.traits) return outputOf(part, program);
    if (part.tag !== Tag.Instance) return part;
    for (const [name, position] of Object.entries(program.rules.awaitables)) {
      const awaitable = builtin(name, [], program);
      const seen = awaitable.tag === Tag.Instance ? asInstanceOf(part, awaitable.declaration) : undefined;
      if (!seen) continue;
      program.memo.descend();
      const result = awaited(seen.parts[position] ?? UNKNOWN_TYPE, program);
      program.memo.ascend();
      return result;
    }
    return part;
  });
}

export function elementOf(type: Type, program: Program): Type {
  return mapUnion(type, (part) => {
    if (part.tag === Tag.Tuple) return union(part.parts);
    if (part.tag === Tag.Nothing) return part;
    if (isOpaque(part)) return stepFrom(part, ELEMENT_STEP, UNKNOWN_TYPE);
    const step = (current: Type, method: string): Type =>
      resultOfCalling(memberType(current, method, program), [], program);
    return program.rules.iteration.reduce(step, part);
  });
}

function indexed(type: Type, key: Type, program: Program): Type {
  if (type.tag === Tag.Nothing) return type;
  const isPosition = key.tag === Tag.Literal && typeof key.value === 'number';
  if (type.tag === Tag.Tuple && isPosition) return type.parts[key.value as number] ?? UNKNOWN_TYPE;
  return mapUnion(key, (part) => {
    if (part.tag === Tag.Literal && !isPosition && !program.rules.classesAreObjects) {
      const found = lookUp(type, String(part.value), Meaning.Value, program);
      if (!found.every(isOutsideMember)) return typeOfAll(found);
    }
    const result = throughIndexer(type, part, program);
    return isPosition && result.tag === Tag.Unknown && !result.origins.length ? elementOf(type, program) : result;
  });
}

export function throughIndexer(type: Type, key: Type, program: Program): Type {
  return resultOfCalling(memberType(type, program.rules.indexMember, program), [key], program);
}
