import { afterEach, describe, expect, test } from 'vitest';
import { git } from '../../../tests/testing/folders.ts';
import { join } from 'node:path';
import { FILES, TAX, workshop } from './testing/workshop.ts';

const { agent, rival, person, colleague, caller, write, reset, root } = workshop();
const add = async (who, input) => (await who('add_annotation', { text: 'Look here', ...input })).annotation;
const placeOf = async (id) => (await agent('list_annotations', { id })).annotations[0].place;
const [TAX_PATH, CART_PATH] = ['src/billing/tax.ts', 'src/cart/cart.ts'];

afterEach(async () => {
  reset();
  for (const { id } of (await person('list_annotations', { budget: 1e6 })).annotations)
    await person('update_annotation', { id, status: 'dismissed' });
});

describe('rights', () => {
  test("an agent's text is never edited, only replaced, and by one entry in a race", async () => {
    const { id } = await add(agent, { target: 'addTax' });
    for (const who of [agent, person])
      await expect(who('update_annotation', { id, text: 'Other' })).rejects.toThrow('cannot be edited');
    const race = await Promise.allSettled([
      add(agent, { target: 'addTax', text: 'One', replaces: id }),
      add(rival, { target: 'addTax', text: 'Two', replaces: id }),
    ]);
    expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const [winner, ...others] = (await rival('list_annotations')).annotations;
    expect([winner.replaces, others]).toEqual([id, []]);
    expect((await agent('list_annotations', { id })).annotations).toMatchObject([
      { status: 'replaced', text: 'Look here', replaced_by: winner.id },
    ]);
    await expect(person('update_annotation', { id, status: 'active' })).rejects.toThrow('replaced already');
  });

  test("an agent cannot replace, close or edit a person's, even under that person's name", async () => {
    const { id } = await add(person, { target: 'addTax' });
    const namesake = caller({ actor: { kind: 'agent', name: 'clerk' } });
    for (const change of [{ status: 'resolved' }, { text: 'Other' }])
      await expect(namesake('update_annotation', { id, ...change })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(add(namesake, { target: 'addTax', replaces: id })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(colleague('update_annotation', { id, text: 'Other' })).rejects.toThrow('Only its author');
    const { annotation } = await person('update_annotation', { id, text: 'Better' });
    expect(annotation).toMatchObject({ text: 'Better', status: 'active', events: [{ former_text: 'Look here' }] });
  });

  test('an agent cannot undo what a person did with its own', async () => {
    const { id } = await add(agent, { target: 'addTax', type: 'suspected_bug' });
    await person('update_annotation', { id, status: 'dismissed', reason: 'As meant' });
    await expect(agent('update_annotation', { id, status: 'active' })).rejects.toThrow('A person made');
  });

  test('a repeated call adds nothing', async () => {
    expect((await add(agent, { target: 'isExempt' })).id).toBe((await add(rival, { target: 'isExempt' })).id);
    expect((await agent('list_annotations')).page.total).toBe(1);
  });
});

test.each([
  [{ target: `${TAX_PATH}:9-99` }, 'is no range'],
  [{ target: `${TAX_PATH}:7` }, 'is blank'],
  [{ target: 'addTax', to: 'Checkout' }, 'No edge leads'],
  [{ target: 'addTax', text: 'a\u202Eb' }, 'reorder'],
])('bad input %# is refused', (input, words) => expect(add(agent, input)).rejects.toThrow(words));

describe('a target is followed', () => {
  const renamed = TAX.replace('addTax', 'withTax');
  const [addTax, isExempt] = TAX.split('\n\n');
  test.each([
    ['an edit', 'addTax', { [TAX_PATH]: `\n${TAX.replace('0.25', '0.3')}` }, `${TAX_PATH}:2-7 addTax (edited since)`],
    ['a new name', 'addTax', { [TAX_PATH]: renamed }, `${TAX_PATH}:1-6 withTax (was ${TAX_PATH}::addTax)`],
    [
      'a move',
      'addTax',
      { [TAX_PATH]: isExempt, 'src/vat.ts': renamed },
      `src/vat.ts:1-6 withTax (was ${TAX_PATH}::addTax)`,
    ],
    ['removal', 'addTax', { [TAX_PATH]: isExempt }, `${TAX_PATH}::addTax (GONE)`],
    ['two heirs', 'addTax', { [TAX_PATH]: isExempt, 'a.ts': addTax, 'b.ts': addTax }, `${TAX_PATH}::addTax (GONE)`],
    [
      'a moved file',
      TAX_PATH,
      { [TAX_PATH]: null, 'src/vat.ts': TAX.replace('0.25', '1') },
      `src/vat.ts (was ${TAX_PATH}; edited since)`,
    ],
    [
      'lines above',
      `${TAX_PATH}:2-3`,
      { [TAX_PATH]: `// a\r\n\r\n${TAX.replaceAll('\n', '\r\n')}` },
      `${TAX_PATH}:4-5`,
    ],
    ['lines in a moved file', `${TAX_PATH}:2-3`, { [TAX_PATH]: null, 'v.ts': TAX }, `v.ts:2-3 (was in ${TAX_PATH})`],
    ['an edited line', `${TAX_PATH}:2-4`, { [TAX_PATH]: TAX.replace('0.25', '1') }, `${TAX_PATH}:2-4 (edited since)`],
    [
      'lines that are gone',
      `${TAX_PATH}:4`,
      { [TAX_PATH]: TAX.replace('net + tax', 'tax') },
      `lines of ${TAX_PATH}::addTax (once 4; their text is GONE: "const gross = net + tax;")`,
    ],
  ])('through %s', async (_, target, changes, place) => {
    const { id } = await add(agent, { target });
    write(changes);
    expect(await placeOf(id)).toBe(place);
  });

  test('but never onto what looked like it already', async () => {
    write({ 'src/copy.ts': addTax, 'src/twice.ts': 'one();\nlog();\ntwo();\nthree();\nfour();\nlog();\nfive();\n' });
    const ids = [await add(agent, { target: `${TAX_PATH}::addTax` }), await add(agent, { target: 'src/twice.ts:2' })];
    write({ [TAX_PATH]: isExempt, 'src/twice.ts': 'one();\ntwo();\nthree();\nfour();\nlog();\nfive();\n' });
    for (const { id } of ids) expect(await placeOf(id)).toContain('GONE');
  });

  test('as an edge, until that is gone', async () => {
    const { id, place } = await add(agent, { target: 'Cart.total', to: 'addTax', edge_type: 'CALLS' });
    expect(place).toBe(`${CART_PATH}:12 Cart.total -CALLS-> ${TAX_PATH}::addTax`);
    write({ [CART_PATH]: FILES[CART_PATH].replace('addTax(beforeTax)', 'beforeTax') });
    expect(await placeOf(id)).toContain('the edge is GONE');
  });

  test('in each worktree by itself', async () => {
    const { id } = await add(agent, { target: 'isExempt' });
    const folder = join(root, '../other');
    git(root, 'worktree', 'add', '-q', '--detach', folder);
    write({ [TAX_PATH]: addTax });
    expect(await placeOf(id)).toContain('GONE');
    expect((await caller({ folder })('list_annotations')).annotations).toMatchObject([
      { target: { state: 'present' } },
    ]);
  });
});

describe('answers', () => {
  const QUESTIONS = [
    ['get_source', { path: 'addTax' }],
    ['get_file_summary', { path: TAX_PATH }],
    ['who_calls', { function: 'addTax' }],
    ['find_references', { target: 'addTax' }],
    ['get_impact', { target: 'addTax' }],
    ['query_codebase', { query: 'addTax', top_k: 1 }],
    ['get_feature_trace', { feature: 'Checkout' }],
  ];

  test.each(QUESTIONS)('%s shows the active ones on its target, and no others', async (name, input) => {
    const plain = await rival.text(name, input);
    await add(agent, { target: 'src/text/pad.ts:2' });
    expect(await rival.text(name, input)).toBe(plain);
    const { id } = await add(person, { target: 'addTax', type: 'instruction', text: 'Ask\r\nfinance first' });
    const line = `${id} ${TAX_PATH}:1-6 addTax [instruction by a person, clerk] Ask finance first`;
    expect(await rival.text(name, input)).toContain(`\n\nAnnotations:\n${line}`);
    await person('update_annotation', { id, status: 'resolved' });
    expect(await rival.text(name, input)).toBe(plain);
  });

  test('they follow a move, and keep to the lines that are shown', async () => {
    await add(agent, { target: `${TAX_PATH}:3` });
    write({ [TAX_PATH]: null, 'src/vat.ts': TAX });
    expect(await agent.text('get_source', { path: 'src/vat.ts:2-3' })).toContain('[note by an agent, bot]');
    expect(await agent.text('get_source', { path: 'src/vat.ts:4-9' })).not.toContain('Annotations');
  });

  test("they fit the budget, a person's first", async () => {
    write({ 'src/long.ts': 'export const line = 1; // Long enough to fill a page.\n'.repeat(80) });
    await add(person, { target: 'src/long.ts' });
    for (const index of [1, 2, 3, 4]) await add(agent, { target: 'src/long.ts', text: `${index} ${'ü'.repeat(900)}` });
    const input = { path: 'src/long.ts', budget: 2000 };
    const { active_annotations: active, page } = await agent('get_source', input);
    expect([active.total, active.shown[0].author.kind, page.next_offset]).toEqual([5, 'person', page.count]);
    expect(Buffer.byteLength(await agent.text('get_source', input))).toBeLessThan(2000);
  });

  test('at the level metadata they have none, and no line ends in a bar', async () => {
    await add(agent, { target: 'addTax' });
    const outsider = caller({ access: { grants: [[{ repo: '*', level: 'metadata' }]], denies: [] } });
    const text = await outsider.text('who_calls', { function: 'addTax' });
    expect(text).toMatch(/invoice \[exact\]$/m);
    expect(text).not.toContain('Look here');
    for (const name of ['list_annotations', 'get_decisions', 'list_change_tasks'])
      await expect(outsider(name)).rejects.toThrow('needs the level code');
  });
});
