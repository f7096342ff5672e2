import { describe, expect, test } from 'vitest';
import { ALL_OF_CHECKOUT, CHECKOUT, openShop, seeing, steps, TEST, TILL } from '../testing/shop.ts';

const FLOW = { steps: steps('checkout', 'validate', 'charge') };
const forbids = (to, from = 'Checkout') => ({
  prohibitions: [{ text: `Keep off ${to}`, check: { kind: 'forbidden_dependency', from, to } }],
});
const rows = ({ fidelity }) => Object.fromEntries(fidelity.map(({ aspect, answer }) => [aspect, answer]));
const kinds = ({ verdict, gaps }) => [verdict, ...gaps.map(({ kind }) => kind)];

test('a chain of calls may be longer than the stack is deep', async () => {
  const shop = await openShop();
  const links = Array.from({ length: 8000 }, (_, n) => `function link${n}() { link${n + 1}(); }\n`);
  shop.write({ [TILL]: CHECKOUT + links.join('') });
  expect((await shop.review()).verdict).toBe('unverified');
});

describe('a verdict', () => {
  test('is aligned only with approved, checkable intent and current passing tests', async () => {
    const shop = await openShop();
    expect(kinds(await shop.review())).toEqual(['unverified', 'no_intent', 'no_evidence']);
    const proposal = await shop.propose(FLOW);
    expect((await shop.review()).headline).toContain(`${proposal} is proposed, but not approved`);
    const id = await shop.decide(FLOW);
    expect(kinds(await shop.review())).toEqual(['unverified', 'no_evidence']);
    await shop.upload();
    const review = await shop.review();
    expect(review).toMatchObject({
      verdict: 'aligned',
      headline: '1 test file passed, and 3 of 3 checks held; 1 statement in prose not checked',
    });
    expect(rows(review)).toEqual({
      intent_approved: 'yes',
      built: 'yes',
      tests_present: 'yes',
      tests_passing: 'yes',
      matches_intent: 'yes',
      open_contradictions: 'no',
      stale_evidence: 'no',
    });
    expect(review.works[0]).toEqual({
      path: TILL,
      line: 5,
      text: 'checkout leads to validate, charge, total. Its flow has 4 steps, and is verified.',
    });

    shop.write({ [TILL]: CHECKOUT.replace('sum + cents', 'sum - cents') });
    const stale = await shop.review();
    expect(kinds(stale)).toEqual(['unverified', 'stale_evidence']);
    expect(rows(stale)).toMatchObject({ tests_passing: 'not_checked', stale_evidence: 'yes' });
    await shop.upload(undefined, { outcome: 'failed' });
    expect(await shop.review()).toMatchObject({ verdict: 'partial', gaps: [{ kind: 'failing_test', path: TEST }] });
    await shop.upload(['checkout', 'total']);
    expect((await shop.review()).headline).toBe(`${TILL}:11 a decision names validate, but no test ran it`);
    await shop.upload(undefined, { outcome: 'unknown' });
    expect(kinds(await shop.review())).toEqual(['unverified', 'no_evidence']);
    await shop.upload();
    await shop.close(id, 'retired');
    expect(kinds(await shop.review())).toEqual(['unverified', 'no_intent']);
  });

  test('owes nothing to prose, even beside an anchor that holds', async () => {
    const shop = await openShop({ [TILL]: CHECKOUT.replace('Checkout\n', 'Checkout\n// @memory:connects:Payments\n') });
    await shop.upload();
    const anchored = await shop.review();
    expect([anchored.verdict, rows(anchored).intent_approved]).toEqual(['aligned', 'no']);
    await shop.decide({ constraints: [{ text: 'It is fast.' }], steps: steps(undefined) });
    const review = await shop.review();
    expect(kinds(review)).toEqual(['unverified', 'no_intent']);
    expect(rows(review).matches_intent).toBe('not_checked');
  });

  test.each([
    ['Mail', 'partial', 'no edge joins it to Mail'],
    ['Elsewhere', 'unverified', 'no one feature of this repository has that name'],
  ])('doubts an anchor that connects to %s', async (name, verdict, reason) => {
    const shop = await openShop({ [TILL]: CHECKOUT.replace('Checkout\n', `Checkout\n// @memory:connects:${name}\n`) });
    await shop.upload();
    expect(await shop.review()).toMatchObject({
      verdict,
      gaps: [{ path: TILL, line: 5, text: expect.stringContaining(reason) }],
    });
  });

  test('is partial for what is still to come, and drift once a person called it done', async () => {
    const shop = await openShop();
    await shop.upload();
    const id = await shop.decide({ steps: steps('checkout', 'refund') });
    const review = await shop.review();
    expect(kinds(review)).toEqual(['partial', 'not_built']);
    expect(rows(review)).toMatchObject({ built: 'partly', matches_intent: 'partly' });
    await shop.close(id, 'implemented');
    expect(kinds(await shop.review())).toEqual(['drift', 'broken_intent']);
    expect(rows(await shop.review()).built).toBe('partly');
  });

  test('needs a test to have run a class that a decision names', async () => {
    const refunds =
      '// @memory:feature:Checkout\nexport class Refunds {\n  pay() {\n    return checkout([]);\n  }\n}\n';
    const shop = await openShop({ [TILL]: CHECKOUT + refunds });
    const id = await shop.decide({ steps: steps('Refunds', 'checkout') });
    const statuses = async () => [
      (await shop.review()).verdict,
      (await shop.json('review_exact_flow', { feature: id })).flows[0].status,
    ];
    const measured = [...ALL_OF_CHECKOUT, 'Refunds.pay'];
    await shop.upload(ALL_OF_CHECKOUT, { measured });
    expect(await statuses()).toEqual(['unverified', 'partially_verified']);
    await shop.upload(measured, { measured });
    expect(await statuses()).toEqual(['aligned', 'verified']);
  });

  test('waits for a new test that nobody has run', async () => {
    const shop = await openShop();
    await shop.decide(FLOW);
    await shop.upload();
    shop.write({
      'tests/empty.test.ts': `import { validate } from '../${TILL}';\ntest('empty', () => validate([]));\n`,
    });
    const review = await shop.review();
    expect([...kinds(review), rows(review).tests_passing]).toEqual(['unverified', 'no_evidence', 'not_checked']);
    expect(review.headline).toContain('tests/empty.test.ts::empty uses it and has not been run');
  });

  test('does not call code built in which no stub was looked for', async () => {
    const shop = await openShop({ 'src/till/tax.rb': '# @memory:feature:Checkout\n' });
    await shop.decide(FLOW);
    await shop.upload();
    const review = await shop.review();
    expect([...kinds(review), rows(review).built]).toEqual(['unverified', 'unchecked', 'not_checked']);
  });

  test('is of the declared feature, when what is left of its folder has the same name', async () => {
    const rest = ['a', 'b', 'c'].map((name) => [`src/mail/${name}.ts`, `export const ${name} = () => 1;\n`]);
    const shop = await openShop(Object.fromEntries(rest));
    const { reviews } = await shop.json('get_review');
    expect(reviews.filter(({ feature }) => feature.name === 'Mail')).toHaveLength(2);
    expect((await shop.review('Mail')).feature.id).toBe('feature:mail');
  });

  test('lays a broken prohibition at the door of the feature that breaks it', async () => {
    const shop = await openShop();
    await shop.decide({ feature: undefined, governs: ['src/'], ...forbids('src/pay/card.ts', 'src/till/') });
    expect((await shop.review()).gaps[0]).toMatchObject({ allows: 'drift', path: TILL, line: 7 });
    const { rollup, reviews } = await shop.json('get_review', { verdict: 'drift' });
    expect(rollup.verdict).toBe('drift');
    expect(reviews.map(({ feature }) => feature.name)).toContain('Checkout');
    expect((await shop.review('feature:mail')).verdict).toBe('unverified');
  });

  test('covers a feature that is decided but not begun', async () => {
    const shop = await openShop();
    await shop.decide({ feature: 'Refunds', new_feature: true });
    const review = await shop.review('refunds');
    expect([review.verdict, rows(review).built]).toEqual(['partial', 'no']);
    expect((await shop.json('get_review')).reviews[0].feature.name).toBe('Refunds');
  });

  test('is lowered by contradictions, stubs and rules, in the feature alone', async () => {
    const shop = await openShop();
    await shop.decide(FLOW);
    await shop.upload();
    const note = { target: 'validate', type: 'contradiction', text: 'Empty carts get through.' };
    const { annotation } = await shop.json('add_annotation', note);
    const contradicted = await shop.review();
    expect([...kinds(contradicted), rows(contradicted).open_contradictions]).toEqual([
      'partial',
      'contradiction',
      'yes',
    ]);
    expect(rows(await shop.review('feature:mail')).open_contradictions).toBe('no');
    await shop.json('update_annotation', { id: annotation.id, status: 'resolved' });
    expect((await shop.review()).verdict).toBe('aligned');

    shop.write({ 'codeatlas.yaml': 'rules:\n  - {id: no-reduce, priority: high, pattern: $A.reduce($$$)}\n' });
    expect(kinds(await shop.review())).toEqual(['drift', 'broken_rule']);
    shop.write({ 'codeatlas.yaml': '' });
    expect((await shop.review()).verdict).toBe('aligned');
    shop.write({ 'codeatlas.yaml': 'rules: 7\n' });
    expect(kinds(await shop.review())).toEqual(['unverified', 'unchecked']);
    expect(rows(await shop.review()).matches_intent).toBe('not_checked');
    shop.write({
      'codeatlas.yaml': '',
      [TILL]: CHECKOUT.replace(/if \(cart.*/, "throw new Error('not implemented');"),
    });
    await shop.upload();
    expect(kinds(await shop.review())).toEqual(['partial', 'stub']);
    shop.write({ [TILL]: CHECKOUT.replace(/if \(cart.*/, 'return true;') });
    await shop.upload();
    expect((await shop.review()).headline).toBe(`${TILL}:11 validate returns true whatever it is given`);
  });

  test('says what a caller at the level metadata could not check', async () => {
    const shop = await openShop();
    await shop.decide(FLOW);
    const { reviews } = await shop.json('get_review', {}, seeing('metadata'));
    expect(reviews.length).toBeGreaterThan(0);
    for (const review of reviews) {
      expect(review.verdict).toBe('unverified');
      expect(rows(review)).toMatchObject({ intent_approved: 'not_checked', open_contradictions: 'not_checked' });
    }
  });
});

test('the ledger may not call a feature in drift complete', async () => {
  const entry = (feature, file) => ({ feature, status: 'complete', evidence: { files: [file], tests: [TEST] } });
  const features = [entry('checkout', TILL), entry('Paying at the till', 'src/till/'), entry('Mail', 'src/mail')];
  const shop = await openShop({ 'docs/feature_ledger.json': JSON.stringify({ features }, null, 1) });
  expect((await shop.json('run_sentinel')).gate.passed).toBe(true);
  // The code is as it was at that scan.
  await shop.decide(forbids('Payments'));
  const { findings } = await shop.json('list_findings');
  expect(
    findings.filter(({ check }) => check === 'ledger').map(({ severity, message }) => `${severity} ${message}`),
  ).toEqual([
    expect.stringMatching(/^critical .*"checkout" complete, but the review of Checkout says drift/),
    expect.stringMatching(/^critical .*"Paying at the till" complete.*checkout.ts:7/),
  ]);
});
