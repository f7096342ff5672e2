import { randomUUID } from 'node:crypto';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { hashOf } from '../../graph/file-content.ts';
import { startModelServer } from '../../services/summarizer/testing/model-server.ts';
import { repositoryWith } from '../testing/folders.ts';
import { viewerOf } from './testing/viewer.ts';

const HTML = `<img src=x onerror="document.title = 'run'"><script>document.title = 'run'</script>`;
const CHECKOUT_DOC = 'Takes payment for a cart. An empty one is refused.';
const TILL = 'src/till/checkout.ts';
const TEST = 'tests/checkout.test.ts';
const FILES = {
  [TILL]: `import { charge } from '../pay/card.ts';

// @memory:feature:Checkout
/** ${CHECKOUT_DOC} */
export function checkout(cart: number[]) {
  validate(cart);
  charge(total(cart));
}

// @memory:feature:Checkout
function validate(cart: number[]) {
  if (cart.length === 0) throw new Error('empty');
}

// @memory:feature:Checkout
function total(cart: number[]) {
  return cart.reduce((sum, cents) => sum + cents, 0);
}
`,
  'src/pay/card.ts': '// @memory:feature:Payments\nexport function charge(cents: number) {\n  return cents;\n}\n',
  'src/mail/receipt.ts': `/** Sends the receipt by mail. */
export function sendReceiptMail(cents: number) {
  return formatReceiptMail(cents);
}

/** Formats the receipt mail to send. */
function formatReceiptMail(cents: number) {
  return String(cents);
}
`,
  ...Object.fromEntries(
    ['a', 'b', 'c'].map((name) => [
      `src/stock/${name}.ts`,
      `/** Counts shelf ${name}. */\n\nexport const ${name} = 1;\n`,
    ]),
  ),
  [TEST]: "import { checkout } from '../src/till/checkout.ts';\n\ntest('pays', () => checkout([1]));\n",
};

const onTerminal = process.platform === 'linux';
const model = await startModelServer();
afterAll(() => model.close());
beforeEach(() => model.reset());

const inspectorOf = (page) => page.getByRole('complementary', { name: 'Inspector' });
const click = (within, name) => within.getByRole('button', { name, exact: true }).click();

async function chooseLens(page, name) {
  await page.getByRole('button', { name: /^Lens:/ }).click();
  await page.getByRole('menuitemradio', { name }).click();
}

/** The inputs of the page's calls of an operation, from now on. */
function callsOf(page, name) {
  const inputs = [];
  page.on('request', (request) => request.url().endsWith(`/v1/${name}`) && inputs.push(request.postDataJSON()));
  return inputs;
}

async function expectOnlyText(page) {
  expect(await page.locator('main img, aside img, main script, aside script').count()).toBe(0);
  expect(await page.title()).not.toBe('run');
}

describe('with a model', () => {
  const viewer = viewerOf(repositoryWith(FILES), { env: model.env(), onTerminal });

  test('a feature is picked from the list, and its steps are lit on the map', async () => {
    const page = await viewer.open('/features');
    await page.getByLabel('Filter the features').fill('check');
    await page.getByRole('columnheader', { name: '1 feature' }).waitFor();
    await page.getByRole('link', { name: 'Checkout' }).press('Enter');
    // The router follows the address a moment later, and until then may write back an older one.
    await page.locator('nav a[href="/code?node=feature:checkout"]').waitFor();
    await page.getByRole('tab', { name: 'Flow' }).waitFor();
    await page.keyboard.press('i');
    await page.keyboard.press('ArrowRight');
    const steps = page.getByRole('list', { name: 'Call steps' }).getByRole('listitem');
    await steps.first().waitFor();
    expect(await steps.allTextContents()).toEqual([
      expect.stringMatching(/^1checkoutcheckout.ts:5/),
      '2validatecheckout.ts:6',
      '3chargecheckout.ts:7in Payments',
      '4totalcheckout.ts:7',
    ]);
    await viewer.checkAccessibility();
    await page.getByRole('link', { name: 'Follow on the map' }).click();
    await page.locator(`[data-node="${TILL}::validate"][data-lit]`).getByText('2', { exact: true }).waitFor();
    await viewer.screenshot('steps');
    expect(model.requests).toEqual([]);
  });

  test.runIf(onTerminal)('a decision is proposed, approved with the code, checked, replaced and closed', async () => {
    const page = await viewer.open('/features?node=feature:checkout&inspect=decisions');
    const dialog = page.getByRole('dialog').last();
    const card = (name) => page.getByRole('article', { name, exact: true });
    await click(page, 'Propose a decision');
    await page.getByLabel('Title').fill('Pay once');
    await page.getByLabel('What the code is meant to do').fill('A cart is paid once.');
    for (const [index, symbol] of ['checkout', 'validate', 'reserveStock'].entries()) {
      await click(dialog, 'Add a step');
      await page.getByLabel(`Step ${index + 1}`, { exact: true }).fill(`Do ${symbol}`);
      await page.getByLabel(`Function of step ${index + 1}`).fill(symbol);
    }
    await click(dialog, 'Add a prohibition');
    await page.getByLabel('Prohibition 1', { exact: true }).fill('The till sends no mail.');
    await page.getByLabel('Check of prohibition 1').selectOption('forbidden_dependency');
    await page.getByLabel('User in prohibition 1').fill('src/till');
    await page.getByLabel('Used in prohibition 1').fill('src/mail');
    await page.getByLabel('Other code that it governs').fill('nowhere.ts');
    await click(dialog, 'Propose');
    await dialog.getByText('Nothing in the index is named “nowhere.ts”.').waitFor();
    await viewer.checkAccessibility();
    await viewer.screenshot('propose');
    await page.getByLabel('Other code that it governs').fill('');
    await click(dialog, 'Propose');

    await click(card('Pay once'), 'Approve');
    await viewer.screenshot('approve');
    await click(dialog, 'Approve and lock');
    await page.getByLabel('Code', { exact: true }).fill(await viewer.newCode());
    await page.keyboard.press('Enter');
    await card('Pay once').getByText('Locked and in force').waitFor();
    await card('Pay once').getByText('Holds').waitFor();
    await viewer.checkAccessibility();
    await viewer.screenshot('locked');

    await viewer.call('save_test_evidence', evidenceOf(['checkout', 'total']));
    await page.getByRole('tab', { name: 'Flow' }).click();
    await page.getByRole('radio', { name: 'Exact flow' }).click();
    const step = (text) => inspectorOf(page).getByRole('listitem').filter({ hasText: text });
    await step('Do checkout').getByText('Run by a passing test').waitFor();
    await step('Do validate').getByText('Exact call').waitFor();
    await step('Do validate').getByText('No test ran it').waitFor();
    await step('Do reserveStock').getByText('Only in the decision').waitFor();
    await viewer.screenshot('exact');
    await click(page, 'checkout Partially verified');
    await step('total').getByText('Run by a passing test').waitFor();
    await expect.poll(() => viewer.keyInUrl('chain')).toBe(`${TILL}::checkout`);

    await page.getByRole('tab', { name: 'Review' }).click();
    await page.getByRole('row', { name: /^Intent approved Yes/ }).waitFor();
    await viewer.screenshot('review');
    expect(model.requests).toEqual([]);
    const text = `A cart is paid twice. ${HTML}`;
    model.respond = () => ({ reply: { objections: [{ statement: 1, verdict: 'drift', text, evidence: [1] }] } });
    await click(page, 'Ask a model to review');
    await inspectorOf(page).getByText('A cart is paid twice. <img').waitFor();
    await expectOnlyText(page);
    await viewer.checkAccessibility();
    await viewer.screenshot('opinion');

    await page.getByRole('tab', { name: 'Decisions' }).click();
    await click(card('Pay once'), 'Propose a replacement');
    await page.getByLabel('Title').fill('Pay later');
    await click(dialog, 'Remove step 3');
    await click(dialog, 'Propose');
    await click(card('Pay later'), 'Approve');
    await click(dialog, 'Approve and lock');
    await card('Pay once').getByText('Replaced', { exact: true }).waitFor();
    await click(card('Pay later'), 'Close decision');
    await click(dialog, 'Close as implemented');
    await card('Pay later').getByText('Closed as implemented by').waitFor();
    const { decisions } = await viewer.call('get_decisions', { status: 'in_force' });
    expect(decisions).toMatchObject([
      { title: 'Pay later', steps: { length: 2 }, prohibitions: [{ check: { verdict: 'holds' } }] },
    ]);
    expect(model.requests).toHaveLength(1);
  });

  test.runIf(onTerminal)('a proposal that changes while it is read cannot be approved, and is rejected', async () => {
    const proposal = { title: 'Round up', behaviour: 'Cents are rounded.' };
    const { decision } = await viewer.call('propose_decision', proposal);
    await viewer.signInAsPerson();
    const page = await viewer.open(`/features?decision=${decision.id}`);
    const dialog = page.getByRole('dialog');
    await click(page, 'Approve');
    await viewer.call('propose_decision', { ...proposal, behaviour: 'Cents are kept.', revises: decision.id });
    await page.getByText('Cents are kept.').waitFor();
    viewer.allowError(/400.*approve_decision/);
    await click(dialog, 'Approve and lock');
    await dialog.getByText('is at version 2, not 1').waitFor();
    await click(dialog, 'Cancel');
    await click(page, 'Show earlier versions');
    await dialog.getByText('Cents are rounded.').waitFor();
    await click(dialog, 'Close');
    await click(page, 'Reject');
    await page.getByLabel('Reason').fill('Prices are whole.');
    await click(dialog, 'Reject');
    await page.getByRole('list', { name: 'Trail' }).getByText('Prices are whole.').waitFor();
    await click(page, 'Show all decisions');
    await viewer.screenshot('decisions');
  });

  test('the lens spends nothing until it is chosen, then rewords in one batch, once, and as text', async () => {
    const calls = callsOf(viewer.page, 'reword');
    const page = await viewer.open('/features?node=src/stock');
    await page.getByText('Counts shelf c.').waitFor();
    await page.getByRole('button', { name: /^Lens:/ }).click();
    await viewer.checkAccessibility();
    await viewer.screenshot('dial');
    expect(calls).toEqual([]);

    // Closing tags would count as new names, and the server would refuse the reply.
    const tags = '<b><img src=x onerror=1><script>';
    model.respond = ({ material }) => ({ reply: { text: `Simply put, ${material.split('Text: ')[1]} ${tags}` } });
    await page.getByRole('menuitemradio', { name: 'Schoolchild' }).click();
    const reworded = inspectorOf(page).getByText(`Simply put, Counts shelf c. ${tags}`);
    await reworded.waitFor();
    await expectOnlyText(page);
    await expect.poll(() => viewer.keyInUrl('lens')).toBe('schoolchild');
    expect(calls).toMatchObject([{ texts: expect.arrayContaining(['Counts shelf a.', 'Counts shelf c.']) }]);
    await viewer.screenshot('lens');

    await click(reworded, 'Reworded by a model');
    await inspectorOf(page).getByText('Counts shelf c. As written').waitFor();
    await chooseLens(page, 'As written');
    await chooseLens(page, 'Schoolchild');
    await page.getByText('Simply put, Counts shelf a.').first().waitFor();
    expect(calls).toHaveLength(1);

    // The lens stays through a change of screen and of level, and the cards share the inspector's rewordings.
    await page.getByRole('link', { name: 'Map', exact: true }).click();
    await page.locator('[data-node="src/stock/a.ts"]').getByText('Simply put, Counts shelf a.').waitFor();
    await viewer.screenshot('lens-map');
    await viewer.navigating(() => page.getByRole('slider', { name: 'Resolution' }).press('ArrowLeft'));
    await page.locator('[data-shown=feature]').waitFor();
    expect(viewer.keyInUrl('lens')).toBe('schoolchild');
    expect(calls.flatMap(({ texts }) => texts).filter((text) => text === 'Counts shelf a.')).toHaveLength(1);
  });

  test('a lens whose provider fails keeps the original, says so, and tries again when told to', async () => {
    model.respond = () => ({ status: 401, message: 'The key is wrong.' });
    const page = await viewer.open(`/code?node=${TILL}::checkout&lens=technician`);
    await click(page, 'Apply Technician');
    await inspectorOf(page).getByText(`${CHECKOUT_DOC} Not reworded`).waitFor();
    await click(page, '1 failed');
    await viewer.screenshot('lens-failed');
    model.respond = () => ({ reply: { text: 'The till takes the money.' } });
    await click(page, 'Try again');
    await page.getByText('The till takes the money. Reworded by a model').waitFor();
  });

  test('an answer cites code that can be opened, stays text, and is not bought again by an action', async () => {
    const calls = callsOf(viewer.page, 'ask_codebase');
    model.respond = () => ({ status: 401, message: 'The key is wrong.' });
    const page = await viewer.open('/ask');
    await page.getByRole('textbox', { name: 'Question' }).fill('How does checkout work?');
    await page.keyboard.press('Enter');
    await page.getByText('The model failed. This is the evidence, not an answer.').waitFor();
    await viewer.checkAccessibility();

    const claims = [
      { text: `The cart is checked by \`validate\` first. ${HTML}`, evidence: [1] },
      { text: 'The cart is stored.', evidence: [99] },
    ];
    model.respond = () => ({ reply: { claims } });
    await click(page, 'Try again');
    const answer = page.getByRole('region', { name: 'Answer' });
    await answer.getByText('first. <img src=x').waitFor();
    await answer.getByText('Withheld for want of evidence: 1 claim.').waitFor();
    await expectOnlyText(page);
    await answer.getByRole('link', { name: 'checkout' }).click();
    await inspectorOf(page).getByRole('heading', { name: 'checkout' }).waitFor();
    await viewer.screenshot('answer');

    await page.getByRole('tab', { name: 'Notes' }).click();
    await inspectorOf(page).getByRole('button', { name: /note/i }).click();
    await page.getByRole('dialog').getByRole('textbox').fill('Look again.');
    await page.keyboard.press('Control+Enter');
    await page.getByRole('tab', { name: 'Notes 1' }).waitFor();
    await page.getByRole('link', { name: `${TILL}:5-8` }).click();
    await expect.poll(() => viewer.keyInUrl('line')).toBe('5-8');
    await page.goBack();
    await answer.waitFor();
    expect(calls).toHaveLength(2);
  });

  test("a link spends nothing without a click, and a reload keeps one's own question and lens", async () => {
    const paid = ['ask_codebase', 'discover_feature', 'reword'].map((name) => callsOf(viewer.page, name));
    const link = `/ask?question=Who+calls+charge&lens=specialist&node=${TILL}::checkout`;
    const page = await viewer.open(`${link}&description=charges+a+card`);
    await inspectorOf(page).getByText(CHECKOUT_DOC).first().waitFor();
    await viewer.navigating(() => page.getByRole('radio', { name: 'Describe a feature' }).click());
    await page.getByText('This description came with a link').waitFor();
    await page.goBack();
    await page.getByText('This question came with a link').waitFor();
    expect(paid.flat()).toEqual([]);

    await click(page, 'Apply Specialist');
    await click(page, 'Ask');
    await page.getByRole('list', { name: 'Evidence' }).waitFor();
    await page.reload();
    await page.getByRole('list', { name: 'Evidence' }).waitFor();
    await page.getByRole('button', { name: 'Lens: Specialist' }).waitFor();

    await viewer.open(link);
    await page.getByText('This question came with a link').waitFor();
    await page.getByRole('button', { name: 'Apply Specialist' }).waitFor();
  });

  test.runIf(onTerminal)('a described feature is rejected, and then renamed and confirmed', async () => {
    const steps = [{ text: `The receipt is formatted. ${HTML}`, evidence: [1] }];
    model.respond = () => ({ reply: { belong: [1, 2], steps, connections: [], name: 'Receipt mail' } });
    await viewer.signInAsPerson();
    const page = await viewer.open('/ask?mode=describe&description=sends+the+receipt+by+mail');
    await click(page, 'Find it');
    await page.getByRole('region', { name: 'How it works' }).getByText('formatted. <img').waitFor();
    await expectOnlyText(page);
    await viewer.checkAccessibility();
    await viewer.screenshot('describe');
    await viewer.navigating(() => click(page, 'Reject'));
    await page.getByText('Describe one behaviour').waitFor();
    expect((await viewer.call('list_features', { source: 'person' })).features).toEqual([]);

    await page.goBack();
    viewer.allowError(/400.*confirm_feature/);
    await page.getByLabel('Name').fill('Checkout');
    await click(page, 'Confirm feature');
    await page.getByText('has that name already').waitFor();
    await page.getByLabel('Name').fill('Receipts');
    await page.getByLabel('Include formatReceiptMail').uncheck();
    await click(page, 'Confirm feature');
    await inspectorOf(page).getByRole('heading', { name: 'Receipts' }).waitFor();
    const { members } = await viewer.call('get_feature_trace', { feature: 'Receipts' });
    expect(members).toEqual(['src/mail/receipt.ts::sendReceiptMail']);
    expect(model.requests).toHaveLength(1);
  });
});

describe('without a provider', () => {
  const viewer = viewerOf(repositoryWith(FILES));

  test('Ask gives the evidence, and the lens says what it cannot do and does the rest by rule', async () => {
    const page = await viewer.open('/ask?question=How+does+checkout+work&lens=student');
    await click(page, 'Apply Student');
    await click(page, 'Ask');
    await page.getByText('No model was asked. This is the evidence, not an answer.').waitFor();
    await page.getByText('Takes payment for a cart.').getByText('Not reworded').waitFor();
    await click(page, 'No model');
    await page.getByRole('dialog').getByText('No provider is named').waitFor();
    await viewer.screenshot('no-provider');
    await page.keyboard.press('Escape');

    await page.getByRole('list', { name: 'Evidence' }).getByRole('link', { name: 'checkout' }).first().click();
    await chooseLens(page, 'TL;DR');
    await inspectorOf(page).getByText('Takes payment for a cart. Reworded by rule').waitFor();
    await page.getByRole('radio', { name: 'Describe a feature' }).click();
    await page.getByLabel('Description').fill('sends the receipt by mail');
    await page.keyboard.press('Enter');
    await page.getByText('No model was asked. All of this comes from the graph.').waitFor();
    await page.getByRole('list', { name: 'Members' }).getByRole('link', { name: 'sendReceiptMail' }).waitFor();
  });
});

/** The one test passed, and ran these functions of the till. */
function evidenceOf(ran) {
  const version = (path, names) => ({
    path,
    hash: hashOf(Buffer.from(FILES[path])),
    parts: names.map((name) => [name, 'as tested']),
  });
  const observation = (kind, name, names) => ({
    kind,
    name,
    files: [version(TEST, ['']), version(TILL, names)],
    loaded: [],
    tests: [{ name: '', outcome: 'passed', own: [0], ran: names.map((_, index) => index + 1) }],
  });
  const observations = [observation('tests', TEST, ran), observation('survey', 'vitest', [...ran, 'validate'])];
  return { run: randomUUID(), runner: 'vitest', observations };
}
