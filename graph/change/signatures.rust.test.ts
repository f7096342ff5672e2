import { expect, test } from 'vitest';
import { FileText } from './file-text.ts';
import { callsOn, misfitOf, signatureOf } from './signatures.ts';

const signature = "pub fn sort<'a, F: Fn(A, B) -> C>(&'a mut self, by: F, all: HashMap<&'a K, V>) -> u8";
const node = { path: 'a.rs', name: 'sort', type: 'Method', signature };

test.each([
  ['x.sort(by, all)', undefined],
  ['x.sort(|a, b| a, all)', undefined],
  ['x.sort(by, HashMap::<K, V>::new())', undefined],
  ['Cart::sort(&mut x, by, all)', undefined],
  ['Cart::sort(&mut x, by)', 'does not pass all'],
  ['x.sort(|a| a, all, 1)', 'passes 3 arguments, and it takes 2'],
])('%s is held against a Rust signature', (text, misfit) => {
  const source = new FileText('a.rs', text);
  expect(misfitOf(callsOn(source, 1, ['sort'])[0], signatureOf(node, source))).toBe(misfit);
});
