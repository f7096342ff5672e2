import { expect, test } from 'vitest';
import { indexedRepository } from './testing/indexed-repository.ts';

const shop = indexedRepository({
  'src/cart.h': 'int total(void);\n',
  'src/cart.c': '#include "cart.h"\nint total(void) { return 1; }\nint idle(void) { return 0; }\n',
  'src/main.cpp': '#include "cart.h"\nint main() { return total(); }\n',
  'lib/steps.sh': 'deploy() { :; }\n',
  'bin/release': '#!/bin/bash\n. "$(dirname "$0")/../lib/steps.sh"\ndeploy\n',
  'web/Till.vue':
    '<template><p @click="pay" /></template>\n<script setup>\nfunction pay() {}\nfunction spare() {}\n</script>\n',
  'web/main.js': "import Till from './Till.vue';\nmount(Till);\nmount(total());\n",
});

test('calls in an outlined language are heuristic, and cross from C++ to C but not from JavaScript', async () => {
  const answer = await shop.json('who_calls', { function: 'src/cart.c::total' });
  expect(answer.uses).toEqual([]);
  expect(answer.heuristic.map(({ from }) => from)).toEqual(['src/main.cpp::main']);
});

test.each([
  ['who_calls', { function: 'idle' }],
  ['find_references', { target: 'idle' }],
  ['who_imports', { path: 'src/cart.h' }],
  ['get_impact', { target: 'idle' }],
  ['get_impact', { target: 'bin/release' }],
  ['get_file_summary', { path: 'bin/release' }],
  ['get_status', {}],
])('%s says that the language is only outlined', async (name, input) => {
  expect(await shop.text(name, input)).toMatch(/only outlined/i);
});

test('a script without an extension calls and imports', async () => {
  expect((await shop.json('who_calls', { function: 'deploy' })).heuristic).toMatchObject([{ from: 'bin/release' }]);
  expect((await shop.json('who_imports', { path: 'lib/steps.sh' })).uses).toMatchObject([{ from: 'bin/release' }]);
});

test('neither outlined code nor what a template uses is reported as unused', async () => {
  const { unused } = await shop.json('analyze_graph', { analysis: 'unused' });
  expect(unused.map(({ id }) => id)).toEqual(['web/Till.vue::spare']);
});
