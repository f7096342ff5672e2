import { expect, test } from 'vitest';
import { indexedRepository } from '../../query/testing/indexed-repository.ts';

const ANCHOR = '// @memory:feature:Checkout\n';
const using = (name, body = '') =>
  `import { retry } from '../net/retry';\nexport function ${name}() {\n  retry(1);${body}\n}\n`;
const { json, text } = indexedRepository({
  'codeatlas.yaml': `source_of_truth: nowhere
rules:
  - id: quiet
    text: Log through the logger.
    fix: Use log().
    paths: [pay, shp]
    pattern: console.log($$$)
  - { id: net-alone, paths: net, forbid: [pay, shop], priority: critical }
  - { id: cents, text: Money is whole cents., paths: pay }
  - { id: typo, paths: nett, no_cycles: true }
  - { id: old, text: Gone., status: inactive }
`,
  'net/retry.ts': 'export function retry(times) {}\n',
  'pay/card.ts': `${using('charge')}${ANCHOR}export function refund() {}\n`,
  'pay/bank.ts': using('wire', '\n  console.log("é😀", 2);'),
  'pay/old.ts': using('telex').replace('export', '/** @deprecated */\nexport'),
  'pay/card.test.ts': using('tries'),
  'shop/cart.ts': using('buy').replace('export', `${ANCHOR}export`),
  'mail/send.ts': using('sendMail', ' // console.log(1)'),
  'mail/view.tsx': 'export const View = () => <b title="x">{retry(2)}</b>;\n',
  'jobs/run.py': 'def run():\n    try:\n        retry(\n            3)\n    except ValueError:\n        pass\n',
  'jobs/main.go': 'package main\n',
  'docs/adr/0001-files.md': '# 1. Files\n\n## Status\n\nSuperseded by [2](0002-cards.md)\n',
  'docs/adr/0002-cards.md': '# 2. Cards\n\n## Status\n\nAccepted\n\n## Decision\n\nOnly `pay/card.ts` sees cards.\n',
});

test('get_rules keeps kept, broken and unchecked rules apart', async () => {
  expect(await text('get_rules')).toMatchInlineSnapshot(`
    "4 rules, 1 violation found. 1 ADR.
    Left out, unless include_inactive is set: 1 inactive rule, 1 ADR no longer in force.
    codeatlas.yaml:1: nowhere (source_of_truth) matches no indexed file.

    Rules:
    net-alone [critical] codeatlas.yaml:8, no violation found
      No dependency on pay, shop.
      In net
    quiet [medium] codeatlas.yaml:3, BROKEN: 1 violation
      Log through the logger.
      In pay, shp: no code like \`console.log($$$)\`
      Fix: Use log().
      Matches no indexed file: shp (paths)
    cents [medium] codeatlas.yaml:9, not checked: it has no predicate
      Money is whole cents.
      In pay
    typo [medium] codeatlas.yaml:10, NOT CHECKED: its paths match no indexed file: nett
      No import cycles.
      In nett
      Matches no indexed file: nett (paths)

    Violations:
    pay/bank.ts:4 has console.log("é😀", 2) [quiet]

    ADRs:
    docs/adr/0002-cards.md:5 [accepted] Cards
      Only pay/card.ts sees cards.
      Supersedes docs/adr/0001-files.md"
  `);
});

test('get_rules narrows to a path, also one that is yet to be written', async () => {
  const about = async (input) => {
    const { rules, violations, adrs } = await json('get_rules', input);
    return [...rules.map(({ id }) => id), ...[...violations, ...adrs].map(({ path }) => path)];
  };
  expect(await about({ path: 'pay/card.ts' })).toEqual(['quiet', 'cents', 'docs/adr/0002-cards.md']);
  expect(await about({ path: 'net/new.ts', include_inactive: true })).toEqual(['net-alone', 'old']);
  expect(await json('get_rules', { path: 'nothing' })).toHaveProperty('miss');
});

test('search_structure finds code in each language, and says what it did not search', async () => {
  expect(await text('search_structure', { pattern: 'retry($N)' })).toMatchInlineSnapshot(`
    "Not searched: 1 source file in other languages.
    8 matches in 8 of 9 files:
    jobs/run.py:3-4 run | retry( 3)
    mail/send.ts:3 sendMail | retry(1)
    mail/view.tsx:1 View | retry(2)
    pay/bank.ts:3 wire | retry(1)
    pay/card.ts:3 charge | retry(1)
    pay/old.ts:4 telex | retry(1)
    shop/cart.ts:4 buy | retry(1)
    pay/card.test.ts:3 tries | retry(1)"
  `);
});

test.each([
  ['console.log($$$)', 'pay/bank.ts:4 wire | console.log("é😀", 2)'],
  ['<b $$$>{$A}</b>', 'mail/view.tsx:1 View | <b title="x">{retry(2)}</b>'],
  ['try:\n  $$$\nexcept $E:\n  pass', 'Not searched: typescript, in which'],
  ['absent($A)', 'No matches in 9 files.'],
])('search_structure answers %j', async (pattern, says) => {
  expect(await text('search_structure', { pattern })).toContain(says);
});

test.each([
  ['retry(', 'The pattern is not valid in python or typescript: it is not a whole expression'],
  ['a(); b()', 'it is more than one statement'],
  ['$$$', 'The pattern is not valid'],
  [`f(${'$$$, '.repeat(11)})`, 'at most 10 times'],
])('search_structure refuses %j', async (pattern, message) => {
  await expect(json('search_structure', { pattern })).rejects.toThrow(message);
});

test('get_pattern_evidence goes from the file outwards', async () => {
  expect(await text('get_pattern_evidence', { near: 'refund', query: 'retry' })).toMatchInlineSnapshot(`
    "Uses of net/retry.ts::retry.
    Same file: 1. Same folder: 1. Same feature: 1. Elsewhere: 1.
    Left out: 1 in deprecated code, 1 in tests.
    2 unresolved uses of this name may be of it; see find_references.
    Not every rule could be checked on these; see get_rules.

    Same file (pay/card.ts):
    pay/card.ts:3-4 charge
        retry(1);
      }

    Same folder (pay/):
    pay/bank.ts:3-5 wire [do not copy: breaks quiet]
        retry(1);
        console.log("é😀", 2);
      }

    Same feature (Checkout):
    shop/cart.ts:4-5 buy
        retry(1);
      }

    Elsewhere:
    mail/send.ts:3-4 sendMail
        retry(1); // console.log(1)
      }"
  `);
});

test('get_pattern_evidence also takes a pattern or words, and a new file', async () => {
  const found = async (input) =>
    (await json('get_pattern_evidence', input)).examples.map(({ reach, symbol }) => `${reach} ${symbol}`);
  expect(await found({ near: 'mail/new.ts', pattern: 'retry($N)', per_reach: 1 })).toEqual([
    'module mail/send.ts::sendMail',
    expect.stringMatching(/^(feature|repository) pay\//),
  ]);
  expect(await found({ near: 'pay/card.ts', query: 'send a mail' })).toEqual(['repository mail/send.ts::sendMail']);
  expect(await found({ near: 'pay/card.ts', query: 'send a fax' })).toEqual([]);
  await expect(json('get_pattern_evidence', { near: 'pay' })).rejects.toThrow('Give a query or a pattern');
});
