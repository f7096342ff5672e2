import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { startGitServer } from '../../adapters/git/testing/server.ts';
import { createClient } from '../../client/index.ts';
import { launchChromium } from '../../scripts/chromium.mjs';
import { startStack } from '../../scripts/stack/stack.mjs';
import { AUDIENCE, startProvider, VIEWER_CLIENT } from '../../services/query/access/testing/provider.ts';
import { repositoryWith, SHOP } from '../testing/folders.ts';
import { finished, mcpOverHttp, STARTING } from '../testing/platform.ts';
import { ask } from '../testing/product.ts';
import { laptopIn, watchedPage } from './testing/browser.ts';

const [host, provider] = await Promise.all([startGitServer(), startProvider()]);
const shop = repositoryWith(SHOP);
const tokens = {};
let stack, browser, watched, page, operator;

beforeAll(async () => {
  const env = {
    CODEATLAS_OIDC_ISSUER: provider.issuer,
    CODEATLAS_OIDC_AUDIENCE: AUDIENCE,
    CODEATLAS_OIDC_VIEWER_CLIENT: VIEWER_CLIENT,
  };
  [stack, browser] = await Promise.all([startStack({ env }), launchChromium()]);
  operator = clientOf(stack.token);
  await finished(operator, (await operator.call('add_repo', { url: host.push(shop, 'shop') })).job);
  await operator.call('save_team', { name: 'sales', groups: ['eng-sales'], group_scope: 'write' });
  await operator.call('save_grant', { team: 'sales', repo: 'shop*', level: 'code' });
  await operator.call('save_person', { name: 'clerk', join: ['sales'] });
  for (const kind of ['person', 'agent'])
    tokens[kind] = (await operator.call('issue_token', { person: 'clerk', kind, scope: 'write' })).secret;
}, STARTING);
beforeEach(async () => void ({ page } = watched = await watchedPage(await laptopIn(browser))));
afterEach(() => watched.checkAndClose());
afterAll(() => Promise.all([stack?.stop(), browser?.close(), host.close(), provider.close()]));

const clientOf = (token) => createClient({ url: stack.queryUrl, token });
const button = (name) => page.getByRole('button', { name, exact: true });
const stored = () => page.evaluate(() => JSON.parse(localStorage.getItem('codeatlas.credentials')));

test('a person signs in with a token, sees what is granted as it happens, and approves where an agent cannot', async () => {
  watched.allowError(/status of 401/);
  await page.goto(`${stack.queryUrl}/setup`);
  await page.getByLabel('Token').fill('not-a-token');
  await button('Sign in').click();
  await page.getByText('The token is wrong').waitFor();
  await watched.checkAccessibility();
  await page.getByLabel('Token').fill(` ${tokens.person} `);
  await Promise.all([page.waitForResponse(/v1\/events/), button('Sign in').click()]);
  await page.getByRole('row', { name: /^shop .*Up to date/ }).waitFor();

  for (const name of ['vault', 'shop-west']) await operator.call('add_repo', { url: host.push(shop, name) });
  await page.getByRole('row', { name: /^shop-west .*Up to date/ }).waitFor({ timeout: 90_000 });
  expect(await page.content()).not.toContain('vault');

  const agent = await mcpOverHttp(stack.mcpUrl, tokens.agent);
  await button('Agents').click();
  await ask(agent, 'who_calls', { repo: 'shop', function: 'addTax' });
  await button('who_calls').waitFor();
  await page.getByRole('link', { name: 'Cart.total' }).waitFor();
  await page.keyboard.press('Escape');

  const proposal = { repo: 'shop', title: 'Tax', behaviour: 'Once' };
  const { decision } = await clientOf(tokens.agent).call('propose_decision', proposal);
  const approve = (token) => clientOf(token).call('approve_decision', { repo: 'shop', id: decision.id, version: 1 });
  await expect(approve(tokens.agent)).rejects.toMatchObject({ code: 'forbidden' });
  expect((await approve((await stored()).token)).decision).toMatchObject({ in_force: true });

  await button('Account').click();
  await button('Sign out').click();
  await page.getByRole('heading', { name: 'Sign in to Codeatlas' }).waitFor();
  expect(await stored()).toBeNull();
});

test('single sign-on returns to the view, renews its token, and ends when the provider says so', async () => {
  watched.allowError(/status of 401/);
  const view = `${stack.queryUrl}/setup?tab=jobs`;
  await page.goto(`${stack.queryUrl}/?code=planted&state=planted`);
  await page.getByText('That sign-in was not begun in this tab.').waitFor();

  provider.user = { email: 'buyer@example.com', groups: ['eng-sales'] };
  await page.goto(view);
  await button('Continue with single sign-on').click();
  await page.getByRole('row', { name: /^shop .*It was added/ }).waitFor();
  expect(page.url()).toBe(view);
  expect(await clientOf((await stored()).token).rights()).toMatchObject({ kind: 'person', scope: 'write' });

  const expire = async () => {
    const credentials = JSON.stringify({ ...(await stored()), token: await provider.sign({ exp: 1 }) });
    await page.evaluate((text) => localStorage.setItem('codeatlas.credentials', text), credentials);
  };
  await expire();
  await button('Account').click();
  await page.getByText('buyer@example.com').waitFor();

  provider.user = undefined;
  await expire();
  await page.reload();
  await page.getByText('Your session has ended.').waitFor();
});
