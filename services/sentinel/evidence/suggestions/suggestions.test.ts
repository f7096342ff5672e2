import { expect, onTestFinished, test, vi } from 'vitest';
import { commitAll } from '../../../../tests/testing/folders.ts';
import { CHECKOUT, openShop, seeing, steps, TILL } from '../testing/shop.ts';

test('gaps, missing tests, churn and hidden coupling are ranked by value over effort', async () => {
  const shop = await openShop();
  onTestFinished(() => void vi.unstubAllEnvs());
  for (let round = 0; round < 5; round++) {
    // Commits of one second would weigh exactly 1 each, so the clock would decide whether a threshold is reached.
    const date = new Date(Date.now() - (5 - round) * 60_000).toISOString();
    for (const name of ['GIT_AUTHOR_DATE', 'GIT_COMMITTER_DATE']) vi.stubEnv(name, date);
    shop.write({
      [TILL]: `${CHECKOUT}// ${round}\n`,
      'src/pay/card.ts': `// @memory:feature:Payments\nexport function charge(cents: number) {\n  return ${round};\n}\n`,
      'src/mail/send.ts': `// @memory:feature:Mail\nexport function sendReceipt() {\n  return ${round + 2};\n}\n`,
    });
    commitAll(shop.root);
  }
  const check = { kind: 'forbidden_dependency', from: 'Checkout', to: 'Payments' };
  await shop.decide({ steps: steps('checkout', 'refund'), prohibitions: [{ text: 'No charge', check }] });
  await shop.upload(['checkout']);
  const { suggestions } = await shop.json('get_suggestions', { feature: 'Checkout' });
  expect(suggestions.map(({ title, value, effort, evidence }) => [title, value, effort, evidence.at(-1).line])).toEqual(
    [
      ['Undo the drift from the decisions on Checkout', 5, 2, 7],
      ['Test 2 functions of Checkout', 3, 2, 16],
      [`Test ${TILL}, a file that keeps changing`, 3, 2, 11],
      ['Build what is still asked of Checkout', 4, 3, 4],
      // The pair of the till and the card changes as often, but an import joins it.
      [`Give what src/mail/send.ts and ${TILL} share one home`, 3, 3, 1],
    ],
  );
  const hidden = await shop.text('get_suggestions', {}, seeing('code', 'src/mail/**'));
  expect(hidden).not.toMatch(/mail/i);
});

test('what is not known is not called untested', async () => {
  const shop = await openShop();
  const { suggestions } = await shop.json('get_suggestions', { kind: 'untested' });
  expect(suggestions.map(({ title }) => title).sort()).toEqual([
    'Find out whether tests reach Mail, or write some',
    'Find out whether tests reach Payments, or write some',
    expect.stringMatching(/^Run `codeatlas verify`/),
  ]);
});
