import { expect, test } from 'vitest';
import type { Part } from './edits.ts';
import { FileText } from './file-text.ts';
import { faultOf } from './left-behind.ts';
import { resignedOverloads } from './overloads.ts';

const OWNER = `class Owner {
  private Pet first = find("a", 1, 2, 3, 4);
  @Tags(names = {"a", "b"})
  Pet find(String name) { return find(name, false); }
  Pet find(Integer id) { if (id > 0) { return null; } }
  Pet find(String name, boolean isNew) { return null; }
  static class Inner { Pet find(int a, int b) {} }
  int size() { return 0; }
  Pet find(int a, int b, int c, int d, int e) { return null; }
}`;
const METHOD = { type: 'Method', name: 'find', id: 'Owner.java::Owner.find', start: 3 };
const CLASS = { type: 'Class', name: 'Owner', id: 'Owner.java::Owner', start: 1 };

function faultsAfter(node, from, to, count) {
  const part = (text) => ({ node: { ...node, path: 'Owner.java' }, source: new FileText('Owner.java', text) }) as Part;
  const call = { text: '', count, keywords: [], spreads: false };
  return resignedOverloads(part(OWNER), part(OWNER.replace(from, to))).flatMap(
    (change) => faultOf(call, change, true) ?? [],
  );
}

test('a change to a later overload breaks its own calls, and no others', () => {
  const change = ['boolean isNew', 'boolean isNew, int limit'] as const;
  expect(faultsAfter(METHOD, ...change, 2)).toEqual([{ reason: 'does not pass limit', certain: true }]);
  expect(faultsAfter(METHOD, ...change, 1)).toEqual([]);
});

test('an overload that stands apart is found through its class', () => {
  expect(faultsAfter(CLASS, ', int e', '', 5)).toEqual([
    { reason: 'passes 5 arguments, and it takes 4', certain: true },
  ]);
});

test('a call that another overload could take is only in doubt', () => {
  expect(faultsAfter(METHOD, 'Integer id', 'Integer id, int limit', 1)).toEqual([
    { reason: 'does not pass limit, unless it means another overload', certain: false },
  ]);
});

test('a new overload breaks nothing', () => {
  expect(faultsAfter(METHOD, 'Pet find(Integer', 'Pet find() {}\n  Pet find(Integer', 1)).toEqual([]);
});
