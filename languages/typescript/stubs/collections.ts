import { ELEMENT_MEMBER, RESULT_MEMBER } from '../members.ts';
import { methods } from './notation.ts';

/** What arrays and iterators do alike. `result` is the generic type that `map` gives. */
function traversals(result: string): string {
  const visit = 'value: T, index: number, all: T[]';
  return `
    forEach(visit: (${visit}) => void, self?: any): void;
    map<U>(convert: (${visit}) => U, self?: any): ${result}<U>;
    flatMap<U>(convert: (${visit}) => U | U[], self?: any): ${result}<U>;
    filter(test: (${visit}) => unknown, self?: any): ${result}<T>;
    find(test: (${visit}) => unknown, self?: any): T;
    some(test: (${visit}) => unknown, self?: any): boolean;
    every(test: (${visit}) => unknown, self?: any): boolean;
    reduce(combine: (total: T, ${visit}) => unknown): T;
    reduce<U>(combine: (total: U, ${visit}) => unknown, start: U): U;`;
}

/** Iterables and containers, which carry the types of their elements into loops and callbacks. */
export const COLLECTIONS = `
export interface Iterable<T> { '${ELEMENT_MEMBER}'(): T; '[Symbol.iterator]'(): Iterator<T> }
export interface IteratorResult<T> { value: T; done: boolean }
export interface Iterator<T, R = any> {
  '${ELEMENT_MEMBER}'(): T;
  '${RESULT_MEMBER}'(): R;
  ${methods('next return throw', 'IteratorResult<T>')}
}
export interface IterableIterator<T, R = any> extends Iterator<T, R>, Iterable<T> {
  '${ELEMENT_MEMBER}'(): T;
  '[Symbol.iterator]'(): this;
  ${traversals('IterableIterator')}
  ${methods('take drop', 'this')}
  toArray(): T[];
}
export interface Generator<T, R = any> extends IterableIterator<T, R> {}
export interface AsyncIterable<T> { '${ELEMENT_MEMBER}'(): T; '[Symbol.asyncIterator]'(): AsyncIterator<T> }
export interface AsyncIterator<T> { '${ELEMENT_MEMBER}'(): T; ${methods('next return throw', 'Promise<IteratorResult<T>>')} }
export interface AsyncIterableIterator<T> extends AsyncIterator<T>, AsyncIterable<T> {}
export interface AsyncGenerator<T> extends AsyncIterableIterator<T> {}

export interface ArrayLike<T> { [index: number]: T; length: number }
export type ReadonlyArray<T> = Array<T>;
export interface Array<T> extends Iterable<T>, ArrayLike<T> {
  ${traversals('Array')}
  reduceRight<U>(combine: (total: U, value: T, index: number) => unknown, start?: U): U;
  findLast(test: (value: T, index: number) => unknown): T;
  findIndex(test: (value: T, index: number) => unknown): number;
  findLastIndex(test: (value: T, index: number) => unknown): number;
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  flat<U>(this: U[][], depth?: number): U[];
  push(...values: T[]): number;
  unshift(...values: T[]): number;
  ${methods('at pop shift', 'T')}
  ${methods('concat slice splice toSpliced reverse toReversed with fill copyWithin', 'T[]')}
  ${methods('indexOf lastIndexOf', 'number')}
  ${methods('join toString', 'string')}
  includes(value: any, from?: number): boolean;
  keys(): IterableIterator<number>;
  values(): IterableIterator<T>;
  entries(): IterableIterator<[number, T]>;
}
export declare const Array: {
  new <T>(...values: any[]): T[];
  <T>(...values: any[]): T[];
  from<T>(values: Iterable<T>): T[];
  from<T, U>(values: Iterable<T>, convert: (value: T, index: number) => U): U[];
  of<T>(...values: T[]): T[];
  isArray(value: any): boolean;
};

export type ReadonlyMap<K, V> = Map<K, V>;
export declare class Map<K, V> extends Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V;
  set(key: K, value: V): this;
  ${methods('has delete', 'boolean')}
  clear(): void;
  size: number;
  forEach(visit: (value: V, key: K) => void, self?: any): void;
  keys(): IterableIterator<K>;
  values(): IterableIterator<V>;
  entries(): IterableIterator<[K, V]>;
  static groupBy<K, T>(values: Iterable<T>, key: (value: T, index: number) => K): Map<K, T[]>;
}
export declare class WeakMap<K, V> extends Map<K, V> {}

export type ReadonlySet<T> = Set<T>;
export declare class Set<T> extends Iterable<T> {
  constructor(values?: Iterable<T>);
  add(value: T): this;
  ${methods('has delete isSubsetOf isSupersetOf isDisjointFrom', 'boolean')}
  ${methods('union intersection difference symmetricDifference', 'Set<T>')}
  clear(): void;
  size: number;
  forEach(visit: (value: T, key: T) => void, self?: any): void;
  ${methods('keys values', 'IterableIterator<T>')}
  entries(): IterableIterator<[T, T]>;
}
export declare class WeakSet<T> extends Set<T> {}

export declare class WeakRef<T> { constructor(target: T); deref(): T }
`;
