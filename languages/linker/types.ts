import { INSTANCE_STEP } from '../../contracts/exports.ts';
import type { ModuleTarget } from '../language.ts';
import type { Program } from './program.ts';
import type { CellTable, Declaration } from './source-file.ts';

export enum Tag {
  Unknown,
  Nothing,
  /** A package outside the repository, or something that it exports. */
  Outside,
  /** An instance of an outside type. Its members are outside, but they may hold anything. */
  OutsideInstance,
  Module,
  Instance,
  ClassOf,
  Function,
  /** An object literal, a type literal, a namespace, or a variable that was given members. */
  Object,
  /** A type parameter, a parameter without a type, or the `this` of the class that it names. */
  Parameter,
  Union,
  Intersection,
  Tuple,
  Literal,
  Predicate,
  /** What a name leads to when that is a declaration. It is no type. */
  Declarations,
}

interface Shape<Name extends Tag> {
  readonly tag: Name;
  /** Whether substitution could change it. */
  readonly isOpen: boolean;
  /** Bounds the cost of walking it. */
  readonly size: number;
}

/** Something that cannot be seen into. */
export interface Opaque extends Shape<Tag.Unknown | Tag.Nothing | Tag.Outside | Tag.OutsideInstance> {
  /** A member of something outside: no use of the repository's, though what it holds could be anything. */
  readonly isOutsideMember: boolean;
  /** The export names of outside packages that lead to it. */
  readonly origins: readonly string[];
}

export interface Module extends Shape<Tag.Module> {
  readonly program: Program;
  readonly target: ModuleTarget;
  /** Both by meanings and then by name, since one joined key would be built and hashed for each look-up. */
  readonly members: CellTable<string, readonly Found[]>[];
  /** What its wildcards give. */
  readonly passedAlong: CellTable<string, readonly Found[]>[];
}

export interface Instance extends Shape<Tag.Instance> {
  readonly declaration: Declaration;
  readonly parts: readonly Type[];
}

/** Functions and objects are read lazily, so they carry the substitutions that their insides still need. */
export interface FunctionType extends Shape<Tag.Function> {
  readonly declarations: readonly Declaration[];
  readonly bindings: Bindings | undefined;
  /** What it was read from, if it is a member. */
  readonly receiver: Type | undefined;
}

export interface ObjectType extends Shape<Tag.Object> {
  readonly declaration: Declaration;
  readonly bindings: Bindings | undefined;
}

export type Type =
  | Opaque
  | Module
  | Instance
  | FunctionType
  | ObjectType
  | (Shape<Tag.ClassOf> & { readonly inner: Type })
  | (Shape<Tag.Predicate> & { readonly inner: Type; readonly position: number })
  | (Shape<Tag.Parameter> & { readonly declaration: Declaration })
  | (Shape<Tag.Union | Tag.Intersection | Tag.Tuple> & { readonly parts: readonly Type[] })
  | (Shape<Tag.Literal> & { readonly value: string | number });

export type TypeMap = ReadonlyMap<Declaration, Type>;

/** Substitutions to apply in turn: `earlier` first. */
export interface Bindings {
  readonly earlier: Bindings | undefined;
  readonly map: TypeMap;
}

/** Same-named declarations that a name or member leads to. */
export interface Declarations {
  readonly tag: Tag.Declarations;
  readonly declarations: readonly Declaration[];
  /** For a member: the ancestor that declares it, and what it was read from. */
  readonly owner: Instance | ObjectType | undefined;
  readonly receiver: Type | undefined;
}

/** A name leads to declarations, or to a value that has none: a module, something outside, something unknown. */
export type Found = Declarations | Type;

const LARGEST = 400;
const MOST_ORIGINS = 6;

export const UNKNOWN_TYPE = opaque(Tag.Unknown, false, []);
export const NOTHING = opaque(Tag.Nothing, false, []);
export const OUTSIDE = opaque(Tag.Outside, false, []);
export const OUTSIDE_INSTANCE = opaque(Tag.OutsideInstance, false, []);
export const OUTSIDE_MEMBER = opaque(Tag.Unknown, true, []);

export function isOpaque(found: Found): found is Opaque {
  return found.tag <= Tag.OutsideInstance;
}

export function isOutsideMember(found: Found): boolean {
  return found.tag === Tag.Unknown && found.isOutsideMember;
}

/** The same kind of thing, with these origins. */
export function outside({ tag, isOutsideMember }: Opaque, origins: readonly string[]): Opaque {
  return opaque(tag, isOutsideMember, origins);
}

export function withOrigins(type: Opaque, more: readonly string[]): Opaque {
  return more.length ? outside(type, [...new Set([...type.origins, ...more])].slice(0, MOST_ORIGINS)) : type;
}

/** The origins of the class of an outside instance. */
export function classOrigins({ origins }: Opaque): string[] {
  return origins.flatMap((origin) => (origin.endsWith(INSTANCE_STEP) ? origin.slice(0, -INSTANCE_STEP.length) : []));
}

export function declared(
  declarations: readonly Declaration[],
  owner?: Instance | ObjectType,
  receiver?: Type,
): Declarations {
  return { tag: Tag.Declarations, declarations, owner, receiver };
}

export function instance(declaration: Declaration, parts: readonly Type[] = []): Instance {
  const size = sizeOf(parts);
  if (size > LARGEST) return instance(declaration);
  return { tag: Tag.Instance, isOpen: parts.some(isOpen), size, declaration, parts };
}

export function functionType(declarations: readonly Declaration[], receiver?: Type): FunctionType {
  return { tag: Tag.Function, isOpen: true, size: 1, declarations, bindings: undefined, receiver };
}

export function objectType(declaration: Declaration): ObjectType {
  return { tag: Tag.Object, isOpen: true, size: 1, declaration, bindings: undefined };
}

export function parameter(declaration: Declaration): Type {
  return { tag: Tag.Parameter, isOpen: true, size: 1, declaration };
}

export function literal(value: string | number): Type {
  return { tag: Tag.Literal, isOpen: false, size: 1, value };
}

export function classOf(inner: Type): Type {
  if (inner.tag === Tag.Union) return union(inner.parts.map(classOf));
  if (inner.tag === Tag.OutsideInstance) return outside(OUTSIDE, classOrigins(inner));
  if (inner.tag === Tag.Unknown) return inner.origins.length ? outside(inner, []) : inner;
  if (inner.tag === Tag.Nothing) return inner;
  return { tag: Tag.ClassOf, isOpen: inner.isOpen, size: inner.size + 1, inner };
}

export function predicate(inner: Type, position: number): Type {
  return { tag: Tag.Predicate, isOpen: inner.isOpen, size: inner.size + 1, inner, position };
}

export function tuple(parts: readonly Type[]): Type {
  return composite(Tag.Tuple, parts);
}

/** An unknown part stays, so that a use through this union is still counted as partly unresolved. */
export function union(types: readonly Type[]): Type {
  if (types.length === 1) return types[0]!;
  const parts: Type[] = [];
  for (const type of types) {
    for (const part of alternatives(type)) {
      if (part.tag === Tag.Nothing) continue;
      const same = parts.findIndex((other) => isSame(other, part));
      if (same < 0) parts.push(part);
      else if (isOpaque(part)) parts[same] = withOrigins(parts[same] as Opaque, part.origins);
    }
    if (parts.length > LARGEST) return UNKNOWN_TYPE;
  }
  return parts.length < 2 ? (parts[0] ?? NOTHING) : composite(Tag.Union, parts);
}

export function intersection(types: readonly Type[]): Type {
  if (types.length === 1) return types[0]!;
  const parts = types.flatMap((type) => (type.tag === Tag.Intersection ? type.parts : type === NOTHING ? [] : [type]));
  return parts.length < 2 ? (parts[0] ?? NOTHING) : composite(Tag.Intersection, parts);
}

export function alternatives(type: Type): readonly Type[] {
  return type.tag === Tag.Union ? type.parts : [type];
}

export function mapUnion(type: Type, change: (part: Type) => Type): Type {
  return type.tag === Tag.Union ? union(type.parts.map(change)) : change(type);
}

export function substitute(type: Type, map: TypeMap): Type {
  if (!type.isOpen || map.size === 0) return type;
  const inParts = (parts: readonly Type[]): Type[] => parts.map((part) => substitute(part, map));
  switch (type.tag) {
    case Tag.Parameter:
      return map.get(type.declaration) ?? type;
    case Tag.Instance:
      return instance(type.declaration, inParts(type.parts));
    case Tag.Union:
      return union(inParts(type.parts));
    case Tag.Intersection:
      return intersection(inParts(type.parts));
    case Tag.Tuple:
      return tuple(inParts(type.parts));
    case Tag.ClassOf:
      return classOf(substitute(type.inner, map));
    case Tag.Predicate:
      return predicate(substitute(type.inner, map), type.position);
    case Tag.Function:
    case Tag.Object:
      if (type.size > LARGEST) return UNKNOWN_TYPE;
      return { ...type, size: type.size + 4, bindings: { earlier: type.bindings, map } };
    default:
      return type;
  }
}

export function bind(type: Type, bindings: Bindings | undefined): Type {
  return bindings && type.isOpen ? substitute(bind(type, bindings.earlier), bindings.map) : type;
}

/** By structure alone: whether two answers are one object depends on what was remembered, and must not matter. */
function isSame(left: Type, right: Type): boolean {
  if (left === right) return true;
  if (left.tag !== right.tag || left.size !== right.size) return false;
  if (isOpaque(left)) return left.isOutsideMember === (right as Opaque).isOutsideMember;
  const other = right as Type & Partial<Record<'declaration' | 'declarations' | 'value' | 'inner' | 'parts', unknown>>;
  switch (left.tag) {
    case Tag.Literal:
      return left.value === other.value;
    case Tag.Parameter:
    case Tag.Object:
      return left.declaration === other.declaration;
    case Tag.Function:
      return left.declarations[0] === (other as FunctionType).declarations[0];
    case Tag.ClassOf:
    case Tag.Predicate:
      return isSame(left.inner, other.inner as Type);
    case Tag.Instance:
      return left.declaration === other.declaration && areSame(left.parts, other.parts as Type[]);
    case Tag.Union:
    case Tag.Intersection:
    case Tag.Tuple:
      return areSame(left.parts, other.parts as Type[]);
    default:
      return false;
  }
}

function areSame(left: readonly Type[], right: readonly Type[]): boolean {
  return left.length === right.length && left.every((part, index) => isSame(part, right[index]!));
}

function opaque(tag: Opaque['tag'], isOutsideMember: boolean, origins: readonly string[]): Opaque {
  return { tag, isOpen: false, size: 1, isOutsideMember, origins };
}

function composite(tag: Tag.Union | Tag.Intersection | Tag.Tuple, parts: readonly Type[]): Type {
  const size = sizeOf(parts);
  return size > LARGEST ? UNKNOWN_TYPE : { tag, isOpen: parts.some(isOpen), size, parts };
}

function sizeOf(parts: readonly Type[]): number {
  return parts.reduce((sum, part) => sum + part.size, 1);
}

function isOpen(type: Type): boolean {
  return type.isOpen;
}
