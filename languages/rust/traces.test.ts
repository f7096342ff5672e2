import { expect, test } from 'vitest';
import { traces } from './traces.ts';

test('a backtrace takes the place of the line that its panic names', () => {
  const [failure] = traces.read(
    `thread 'main' (71) panicked at src/cart.rs:4:9:
no items
stack backtrace:
   0: core::panicking::panic_fmt
             at /rustc/5980761/library/core/src/panicking.rs:80:14
   1: <shop::cart::Cart<T> as shop::Priced>::total::{{closure}}
             at ./src/cart.rs:4:9
   2:     0x55d0 - shop::cart::<impl shop::Cart>::pay::h0123456789abcdef
             at ./src/cart.rs:12:5
   3: __libc_start_main
   4: serde_json::de::from_str
             at /home/u/.cargo/registry/src/index-1949cf8c/serde_json-1.0.1/src/de.rs:7:1`.split('\n'),
  );
  expect(failure.message).toBe('no items');
  expect(failure.frames.map((frame) => [frame.function, frame.line, traces.placeOf(frame.file).kind])).toEqual([
    ['panic_fmt', 80, 'runtime'],
    ['Cart.total', 4, 'own'],
    ['Cart.pay', 12, 'own'],
    ['from_str', 7, 'dependency'],
  ]);
  expect(traces.placeOf(failure.frames[3].file).packageName).toBe('serde_json');
});

test('a panic without a backtrace has one frame', () => {
  expect(traces.read(["thread 'w' panicked at 'too late', src/lib.rs:3:5"])).toEqual([
    { message: 'too late', role: 'raised', frames: [{ file: 'src/lib.rs', line: 3 }] },
  ]);
});
