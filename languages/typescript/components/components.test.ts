import { expect, test } from 'vitest';
import { linkFiles } from '../../testing/link.ts';

const usesIn = (linked, type) =>
  linked.edges
    .filter((edge) => edge.type === type)
    .map(({ from, to, lines }) => `${from.split('::').at(-1)} -> ${to} ${lines}`)
    .sort();
const rowsOf = (linked, path) =>
  linked.symbols
    .filter((each) => each.path === path)
    .map(({ qualifiedName, start, end }) => `${qualifiedName} ${start}-${end}`);

test('a Vue file is its two scripts, and its template uses them', async () => {
  const linked = await linkFiles({
    'user-card.vue': '<template><p>It is {{ 1 }}</p></template>',
    'cart.ts': 'export class Cart { add() {} }',
    'Shop.vue': `<!-- The shop. <script>broken(</script> -->
<template>
  <template v-if="shown"><user-card @click="cart.add()" :title="\`\${label()}\`" /></template>
  <p v-for="row in rows" :class="{ label: row }" @click="save">{{ row() }} label</p>
  <AutoImported />
</template>
<script lang="ts">
export function label() {}
</script>
<script setup lang="ts" generic="T extends Map<string, Cart>">
import UserCard from './user-card.vue';
import { Cart } from './cart';
const cart = new Cart();
function save(item: T) {}
function row() {}
</script>
`,
  });
  expect(linked.extractions.get('Shop.vue')).toMatchObject({ doc: expect.stringContaining('The shop.') });
  expect(linked.extractions.get('Shop.vue')!.problem).toBeUndefined();
  expect(rowsOf(linked, 'Shop.vue')).toEqual(['Shop 2-6', 'label 8-8', 'cart 13-13', 'save 14-14', 'row 15-15']);
  expect(usesIn(linked, 'CALLS')).toEqual([
    'Shop -> Shop.vue::label 3',
    'Shop -> cart.ts::Cart.add 3',
    'Shop -> user-card.vue::UserCard 3',
    'cart -> cart.ts::Cart 13',
  ]);
  expect(usesIn(linked, 'REFERENCES')).toContain('Shop -> Shop.vue::save 4');
  // The loop's variable may hide the function, so that call is kept by name.
  expect(
    linked.unresolved
      .filter(({ kind }) => kind === 'call')
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['AutoImported', 'row']);
});

test('without setup, the default export is the component and the template is matched by name', async () => {
  const linked = await linkFiles({
    'Login.vue': `<template><form @submit="submit()" /></template>
<script>
function submit() {}
export default { methods: { submit() {} } };
</script>`,
    'Pug.vue': `<template lang="pug">\nbutton(@click="save")\n</template>\n<script setup>\nfunction save() {}\n</script>`,
    'main.js': `import Login from './Login';\nmount(Login);`,
  });
  expect(rowsOf(linked, 'Login.vue')).toEqual([
    'submit 3-3',
    'Login 4-4',
    'Login.methods 4-4',
    'Login.methods.submit 4-4',
  ]);
  expect(usesIn(linked, 'CALLS')).toEqual([]);
  expect(usesIn(linked, 'REFERENCES')).toEqual(['main.js -> Login.vue::Login 2']);
  expect(linked.unresolved.map(({ from, name }) => `${from} ${name}`)).toEqual(
    expect.arrayContaining(['Login.vue::Login submit', 'Pug.vue::Pug save']),
  );
});

test('a Svelte file has stores, actions and blocks, and SvelteKit has $lib', async () => {
  const linked = await linkFiles({
    'package.json': '{}',
    'src/lib/Row.svelte': '<script module>\nexport const size = () => 1;\n</script>\n<tr></tr>',
    'src/routes/+page.svelte': `<script lang="ts">
  import Row, { size } from '$lib/Row.svelte';
  const count = store();
  const open = store();
  function focus() {}
  function item() {}
  $: doubled = $count * 2;
</script>
<svelte:head><script>track(</script></svelte:head>
{#each [size()] as item}
  <Row use:focus title="It's {$open ? '}' : item()}" />
{/each}
<style>p { focus: 1 }</style>
`,
  });
  const page = 'src/routes/+page.svelte';
  expect(linked.extractions.get(page)!.problem).toBeUndefined();
  expect(usesIn(linked, 'CALLS')).toEqual([
    'Page -> src/lib/Row.svelte::Row 11',
    'Page -> src/lib/Row.svelte::size 10',
  ]);
  expect(usesIn(linked, 'REFERENCES')).toEqual([
    `Page -> ${page}::count 7`,
    `Page -> ${page}::focus 11`,
    `Page -> ${page}::open 11`,
  ]);
});

test('a broken or foreign script is reported with its line', async () => {
  const { extractions } = await linkFiles({
    'A.vue': '<template><p /></template>\n<script>\nfunction kept() {}\nconst = ;\n</script>',
    'B.vue': '<script lang="coffee">\nx -> 1\n</script>',
  });
  expect(extractions.get('A.vue')).toMatchObject({
    problem: expect.stringContaining('line 4'),
    symbols: [{ name: 'kept', start: 3 }],
  });
  expect(extractions.get('B.vue')!.problem).toBe('its script in coffee is not read');
});
