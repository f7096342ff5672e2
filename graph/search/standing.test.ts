import { expect, test } from 'vitest';
import { indexedRepository } from '../../services/query/testing/indexed-repository.ts';

const adr = (status) => `# Storage\n\n## Status\n\n${status}\n\n## Decision\n\nKeep invoices.\n`;
const { json, text } = indexedRepository({
  'codeatlas.yaml': `source_of_truth: spec/z.md
deprecated: attic
rules:
  - { id: no-floats, text: Money is whole cents., paths: pay.ts, priority: high }
  - { id: gone, text: No longer., status: inactive }
`,
  'pay.ts': `/** Sends money. @see x
 * @deprecated Use transfer. */
export function wireFunds() {}
/** Sends money. */
export function transfer() {}
/** @deprecated */
export class Telex { /** Sends money. */ dial() {} }
`,
  'attic/cheque.ts': '/** Sends money by post. */\nexport function postCheque() {}\n',
  'spec/a.md': 'Rounding goes up.\n',
  'spec/z.md': 'Rounding goes up.\n',
  'adr/0001-a.md': adr('Accepted'),
  'adr/0002-b.md': adr('Proposed'),
  'adr/0003-c.md': adr('Accepted\n\nSupersedes 1'),
  ...Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`many/m${n}.ts`, '// parcel parcel\n'])),
  'many/z.ts': '/** A parcel, and a great deal of other words.\n * @deprecated */\nexport function ship() {}\n',
});
const ids = async (query, more?) => (await json('query_codebase', { query, ...more })).hits.map(({ id }) => id);

test('what is no longer in force is left out, and the answer says what', async () => {
  expect(await text('query_codebase', { query: 'sends', language: 'typescript' })).toMatchInlineSnapshot(`
    "1. pay.ts:5 Function transfer
       export function transfer()
       Sends money.

    Rules in codeatlas.yaml:
    no-floats [high] for all: Money is whole cents.

    Left out 3 hits no longer in force, which include_deprecated shows: attic/cheque.ts:2 postCheque (deprecated in codeatlas.yaml), pay.ts:7 Telex (deprecated), pay.ts:3 wireFunds (deprecated)"
  `);
});

test.each([
  ['wireFunds', {}, 'pay.ts::wireFunds'],
  ['how to wire funds', {}, 'pay.ts::wireFunds'],
  ['Telex.dial', {}, 'pay.ts::Telex.dial'],
  ['postCheque', {}, 'attic/cheque.ts::postCheque'],
  ['0001-a.md', {}, 'adr/0001-a.md'],
  ['sends', { path: 'attic' }, 'attic/cheque.ts::postCheque'],
  ['deprecated sends', {}, 'pay.ts::wireFunds'],
  ['sends', { include_deprecated: true }, 'pay.ts::wireFunds'],
])('%j with %j asks for it, and gets it marked', async (query, more, id) => {
  const hit = (await json('query_codebase', { query, ...more })).hits.find((each) => each.id === id);
  expect(hit.deprecated ?? hit.standing).toMatch(/Use transfer|deprecated|superseded/);
});

test('when all that matches is left out, the answer does not say that nothing does', async () => {
  expect(await text('query_codebase', { query: 'post' })).toMatch(/^Left out 1 hit .* attic\/cheque.ts:2 postCheque/);
});

test('accepted ADRs and sources of truth rank up', async () => {
  expect(await ids('rounding')).toEqual(['spec/z.md', 'spec/a.md']);
  const { hits, left_out } = await json('query_codebase', { query: 'invoices' });
  expect(hits).toMatchObject([{ id: 'adr/0003-c.md', standing: 'accepted ADR' }, { id: 'adr/0002-b.md' }]);
  expect(left_out.best).toMatchObject([{ id: 'adr/0001-a.md', reason: 'superseded ADR, see adr/0003-c.md' }]);
});

test('pages add up to the total, also where a late file matches by a deprecated symbol', async () => {
  const whole = await json('query_codebase', { query: 'parcel sends', top_k: 100 });
  const pages = await Promise.all([0, 7, 14, 21].map((offset) => ids('parcel sends', { top_k: 7, offset })));
  expect(pages.flat()).toEqual(whole.hits.map(({ id }) => id));
  expect(whole.hits).toHaveLength(whole.page.total);
  expect(pages.flat()).not.toContain('many/z.ts::ship');
});
