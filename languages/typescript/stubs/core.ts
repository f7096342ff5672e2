import { ELEMENT_MEMBER } from '../members.ts';
import { methods, opaque } from './notation.ts';

/** The language's own types, other than collections. A signature says only what carries a type along. */
export const CORE = `
export type Partial<T> = T;
export type Required<T> = T;
export type Readonly<T> = T;
export type NonNullable<T> = T;
export type NoInfer<T> = T;
export type Pick<T, K> = T;
export type Omit<T, K> = T;
export type Exclude<T, U> = T;
export type Extract<T, U> = T;
export type Record<K, V> = { [key: string]: V };
export type PropertyKey = string | number;
export type Uppercase<T> = string;
export type Lowercase<T> = string;
export type Capitalize<T> = string;
export type Uncapitalize<T> = string;
export type ReturnType<T> = unknown;
export type InstanceType<T> = unknown;
export type Parameters<T> = unknown[];
export type ConstructorParameters<T> = unknown[];
export type ThisType<T> = {};

export interface Object {}
export declare const Object: {
  assign<T, A, B, C>(target: T, first?: A, second?: B, third?: C): C & B & A & T;
  freeze<T>(value: T): T;
  seal<T>(value: T): T;
  preventExtensions<T>(value: T): T;
  defineProperty<T>(value: T, key: any, descriptor: any): T;
  defineProperties<T>(value: T, descriptors: any): T;
  create<T>(prototype: T, descriptors?: any): T;
  values<T>(value: { [key: string]: T }): T[];
  entries<T>(value: { [key: string]: T }): [string, T][];
  fromEntries<T>(entries: Iterable<[any, T]>): { [key: string]: T };
  groupBy<T>(values: Iterable<T>, key: (value: T, index: number) => any): { [key: string]: T[] };
  ${methods('keys getOwnPropertyNames', 'string[]')}
  ${methods('is hasOwn isFrozen isSealed isExtensible', 'boolean')}
  ${methods('getPrototypeOf setPrototypeOf getOwnPropertyDescriptor getOwnPropertyDescriptors getOwnPropertySymbols', 'any')}
};


export interface String {
  '${ELEMENT_MEMBER}'(): string;
  [index: number]: string;
  length: number;
  split(...values: any[]): string[];
  match(pattern: any): RegExpMatchArray;
  matchAll(pattern: any): IterableIterator<RegExpMatchArray>;
  replace(pattern: any, replacement: (match: string, ...groups: string[]) => any): string;
  replaceAll(pattern: any, replacement: (match: string, ...groups: string[]) => any): string;
  ${methods(
    `at charAt concat normalize padEnd padStart repeat slice substr substring toLowerCase toUpperCase toLocaleLowerCase
     toLocaleUpperCase toString trim trimEnd trimStart trimLeft trimRight valueOf`,
    'string',
  )}
  ${methods('charCodeAt codePointAt indexOf lastIndexOf localeCompare search', 'number')}
  ${methods('endsWith includes startsWith', 'boolean')}
}
export declare const String: { (value?: any): string; ${methods('fromCharCode fromCodePoint raw', 'string')} };

export interface Number { ${methods('toFixed toPrecision toExponential toString toLocaleString', 'string')} }
export declare const Number: {
  (value?: any): number;
  ${methods('parseInt parseFloat', 'number')}
  ${methods('isFinite isInteger isNaN isSafeInteger', 'boolean')}
};
export interface Boolean { valueOf(): boolean }
export declare const Boolean: (value?: any) => boolean;

export declare class RegExp {
  exec(text: string): RegExpExecArray;
  test(text: string): boolean;
  source: string;
  flags: string;
  lastIndex: number;
}
export interface RegExpMatchArray extends Array<string> { groups: { [name: string]: string }; index: number }
export interface RegExpExecArray extends RegExpMatchArray {}
export interface TemplateStringsArray extends Array<string> { raw: string[] }

export declare class Error { name: string; message: string; stack: string }
export declare class TypeError extends Error {}
export declare class RangeError extends Error {}
export declare class SyntaxError extends Error {}
export declare class ReferenceError extends Error {}
export declare class AggregateError extends Error {}

export declare const JSON: { parse(...values: any[]): any; stringify(...values: any[]): string };
export declare const Proxy: new <T>(target: T, handler: any) => T;
export declare const globalThis: any, eval: any;
export declare function structuredClone<T>(value: T): T;

type Later<T> = T | PromiseLike<T>;
export interface PromiseLike<T> {
  then<A>(fulfilled?: (value: T) => Later<A>, rejected?: (reason: any) => any): PromiseLike<A>;
}
export declare class Promise<T> extends PromiseLike<T> {
  constructor(executor: (resolve: (value: T) => void, reject: (reason?: any) => void) => void);
  then<A>(fulfilled?: (value: T) => Later<A>, rejected?: (reason: any) => any): Promise<A>;
  catch(rejected?: (reason: any) => any): Promise<T>;
  finally(settled?: () => void): Promise<T>;
  static resolve<T>(value?: Later<T>): Promise<T>;
  static reject(reason?: any): Promise<never>;
  static race<T>(values: Iterable<Later<T>>): Promise<T>;
  static any<T>(values: Iterable<Later<T>>): Promise<T>;
  // Each of the first six positions keeps its own type. An array gives them all the type of its elements.
  static all<T, A = T, B = T, C = T, D = T, E = T, F = T>(
    values: Iterable<Later<T>> & [Later<A>, Later<B>, Later<C>, Later<D>, Later<E>, Later<F>],
  ): Promise<[A, B, C, D, E, F]>;
  static allSettled<T>(values: Iterable<Later<T>>): Promise<{ status: string; value: T; reason: any }[]>;
  static withResolvers<T>(): { promise: Promise<T>; resolve(value: T): void; reject(reason?: any): void };
}

${opaque(`
  Function Math Date Symbol BigInt Reflect Intl Atomics WebAssembly FinalizationRegistry EvalError URIError NaN Infinity
  arguments parseInt parseFloat isNaN isFinite encodeURI decodeURI encodeURIComponent decodeURIComponent
  ArrayBuffer SharedArrayBuffer ArrayBufferLike ArrayBufferView DataView Int8Array Uint8Array Uint8ClampedArray
  Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array BigInt64Array BigUint64Array
  PropertyDescriptor IArguments ImportMeta Disposable AsyncDisposable
`)}
`;
