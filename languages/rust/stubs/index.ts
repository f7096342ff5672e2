import { STUB_MARK } from '../names.ts';
import { COLLECTIONS } from './collections.ts';
import { CORE } from './core.ts';
import { POINTERS } from './pointers.ts';

/** The standard library is one stub, and each of its modules leads to all of it. */
export const GLOBAL_STUB = 'std.rs';

export const STANDARD_MODULES: ReadonlySet<string> = new Set(
  `any atomic borrow boxed btree_map cell clone cmp collections convert default error ffi fmt fs future hash hash_map io
  iter mem mpsc net ops option path pin prelude process ptr rc result slice str string sync task thread time vec`.split(
    /\s+/,
  ),
);

/** `fn a|b(…);` declares both. */
export const STUBS: Readonly<Record<string, string>> = {
  [GLOBAL_STUB]: [STUB_MARK, CORE, COLLECTIONS, POINTERS]
    .join('\n')
    .replace(/fn ([\w|]+)([^;]*;)/g, (_, names: string, rest: string) =>
      names
        .split('|')
        .map((name) => `fn ${name}${rest}`)
        .join(' '),
    ),
};

const STAND_INS: readonly [name: RegExp, stub: string][] = [
  [/^(?:Lock)?Result$/, 'Result'],
  [/^(?:\w*Hash|Index|BTree)Map$/, 'HashMap'],
  [/^(?:\w*Hash|Index|BTree)Set$/, 'HashSet'],
  [/^(?:Thin|Array)Vec$|^Slab$/, 'Vec'],
  [/^(?:Mutex|RwLock)$/, 'PlainLock'],
  [/^(?:Owned|Mapped)?(?:Mutex|RwLockRead|RwLockWrite)Guard$|^(?:Arc|Lazy)$/, 'Guard'],
  [/^OnceCell$/, 'OnceLock'],
  [/^(?:Local)?BoxFuture$/, 'Future'],
  [/^(?:State|Json|Extension|Query|Form|Path)$/, 'Extractor'],
];

/** Widely used crates have types that hold their argument just as one of the standard library's does. */
export function standIn(name: string): string | undefined {
  return STAND_INS.find(([pattern]) => pattern.test(name))?.[1];
}
