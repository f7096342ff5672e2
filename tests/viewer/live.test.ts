import { parse } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { startGitServer } from '../../adapters/git/testing/server.ts';
import { createClient } from '../../client/index.ts';
import { repositoryWith, SHOP, writeFiles } from '../testing/folders.ts';
import { ask } from '../testing/product.ts';
import { viewerOf } from './testing/viewer.ts';

const shop = repositoryWith(SHOP);
const onTerminal = process.platform === 'linux';
const viewer = viewerOf(shop, { onTerminal });
const button = (name, within = viewer.page) => within.getByRole('button', { name, exact: true });
const row = (name) => viewer.page.getByRole('row', { name });

test('tabs share one stream, which another takes over, and the map shows edits and the calls of another process', async () => {
  const context = viewer.page.context();
  const streams = [];
  context.on('request', (request) => request.url().endsWith('/v1/events') && streams.push(request));
  const first = await context.newPage();
  await Promise.all([first.waitForResponse(/v1\/events/), first.goto(`${viewer.url}/setup#key=${viewer.key}`)]);
  const { page } = viewer;
  await page.goto(`${viewer.url}/?level=module`);
  const card = (id) => page.locator(`[data-node="${id}"]`);
  await card('src/cart.ts').waitFor();
  await button('Agents').click();
  await page.getByText('No agent has asked yet').waitFor();
  expect(first.url()).not.toContain('key');

  await ask(await viewer.product.mcp(), 'who_calls', { function: 'addTax' });
  await card('src/price.ts').getByText('who_calls').waitFor();
  await viewer.screenshot('glow');
  await page.getByRole('dialog').getByRole('link', { name: 'Cart.total' }).waitFor();
  await viewer.checkAccessibility();
  expect(streams).toHaveLength(1);

  await Promise.all([page.waitForResponse(/v1\/events/), first.close()]);
  await page.keyboard.press('Escape');
  writeFiles(shop, { 'src/new.ts': 'export const fresh = 1;\n' });
  await card('src/new.ts').waitFor();
});

test('without the key nothing shows; a stopped server shows as lost, and the next one ends the session', async () => {
  const { page, product } = viewer;
  viewer.allowError(/ERR_|status of 401/);
  const server = product.start('ui', '--port', '0');
  const [, address, port] = await server.printed(/Open (\S+:(\d+)\S+)\n/);
  await page.goto(`http://127.0.0.1:${port}/setup`);
  await page.getByRole('heading', { name: 'Open the address from your terminal' }).waitFor();
  await viewer.checkAccessibility();
  await page.goto(address.replace('/#', '/setup#'));
  await row(/shop/).waitFor();

  server.child.kill();
  await button('Connection lost').waitFor();
  await server.ended;
  const [, next] = await product.start('ui', '--port', port).printed(/Open (\S+)\n/);
  await page.getByRole('heading', { name: 'This session has ended' }).waitFor();
  await (await page.context().newPage()).goto(next.replace('/#', '/admin#'));
  await row(/shop/).waitFor();
});

test('a first run leads to choosing a folder, and a remote is added, paused and removed', async () => {
  const host = await startGitServer();
  onTestFinished(() => host.close());
  await viewer.call('remove_repo', { repo: 'shop' });
  const page = await viewer.open('/');
  await page.getByText('It is a git checkout.').waitFor();
  expect(page.url()).toBe(`${viewer.url}/setup`);
  await viewer.checkAccessibility();
  await button('Index this folder').click();
  await row(/shop.*Indexed/).waitFor();

  const choose = async (repo, action) => {
    await button(`Actions for ${repo}`).click();
    await page.getByRole('menuitem', { name: action }).click();
  };
  await button('Add a git remote').click();
  await page.getByLabel('URLs').fill(host.push(shop, 'mall'));
  await button('Add').click();
  await row(/mall.*Up to date/).waitFor();
  await choose('mall', 'Pause indexing');
  await row(/mall.*Paused/).waitFor();
  await choose('mall', 'Remove');
  await button('Remove').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await row(/mall/).waitFor({ state: 'detached' });

  await choose('shop', 'Leave folders out');
  await page.getByLabel('src').check();
  writeFiles(shop, { 'codeatlas.yaml': await page.locator('pre').innerText() });
  expect(await viewer.call('get_file_summary', { path: 'src/cart.ts' })).toHaveProperty('miss');
  await page.keyboard.press('Escape');

  await page.getByRole('tab', { name: 'Connect an agent' }).click();
  const shown = () => page.locator('pre').innerText();
  expect(JSON.parse(await shown())).toEqual({ mcpServers: { codeatlas: { command: 'codeatlas', args: ['mcp'] } } });
  await page.getByRole('radio', { name: 'Codex' }).click();
  await page.getByRole('radio', { name: 'Remote' }).click();
  await page.getByLabel('Address of the MCP server').fill('https://atlas.example/mcp');
  expect(parse(await shown()).mcp_servers.codeatlas).toEqual({
    url: 'https://atlas.example/mcp',
    bearer_token_env_var: 'CODEATLAS_TOKEN',
  });
});

test.runIf(onTerminal)(
  "the terminal's code opens access: a team, a person, a deny and a token that shows once",
  async () => {
    viewer.allowError(/status of 403.*\/session/);
    const page = await viewer.open('/admin');
    await button('Enter the code').click();
    const code = await viewer.newCode();
    await page.getByLabel('Code').fill('0000-0000');
    await button('Confirm').click();
    await page.getByText('The code is wrong. Tries left: 4.').waitFor();
    await viewer.checkAccessibility();
    await page.getByLabel('Code').fill(code);
    await page.keyboard.press('Enter');

    const fillIn = async (tab, opener, work) => {
      await page.getByRole('tab', { name: tab }).click();
      await button(opener).click();
      await work(page.getByRole('dialog'));
      await page.getByRole('dialog').locator('[type=submit]').click();
    };
    await fillIn('Teams', 'New team', async (dialog) => {
      await dialog.getByLabel('Name').fill('sales');
      await dialog.getByLabel('Repository 1').fill('shop');
      await dialog.getByLabel('Level 1').selectOption('metadata');
      await viewer.checkAccessibility();
    });
    await row(/sales shop: metadata/).waitFor();
    await fillIn('People', 'New person', async (dialog) => {
      await dialog.getByLabel('Name').fill('clerk');
      await dialog.getByLabel('sales').check();
    });
    await fillIn('Denied paths', 'Deny a path', (dialog) => dialog.getByLabel('Paths').fill('ledger/'));
    await row(/ledger\/ All Everyone/).waitFor();
    await fillIn('Tokens', 'Issue a token', (dialog) =>
      dialog.getByLabel('Person', { exact: true }).selectOption('clerk'),
    );
    const token = await page.getByRole('dialog', { name: 'Copy the token now' }).locator('pre').innerText();
    await button('Done').click();
    const clerk = createClient({ url: viewer.url, token });
    expect((await clerk.call('get_my_access', {})).repositories).toEqual([{ name: 'shop', level: 'metadata' }]);
    await page.getByRole('button', { name: /^Revoke token/ }).waitFor();
    expect(await page.content()).not.toContain(token);

    // When the person's session has lapsed, the action asks for a code by itself, and then goes on.
    viewer.allowError(/status of 401/);
    await page.getByRole('button', { name: /^Revoke token/ }).click();
    await button('Revoke').evaluate((element) => {
      sessionStorage.setItem('codeatlas.person', 'lapsed');
      element.click();
    });
    await page.getByLabel('Code').fill(await viewer.newCode());
    await page.keyboard.press('Enter');
    await page.getByText('No token is active').waitFor();

    await page.getByRole('tab', { name: 'Audit log' }).click();
    await row(/An agent of clerk.*get_my_access/).waitFor();
    await button('Account').click();
    await button('Lock this tab').click();
    await page.getByText('Only a person manages access').waitFor();

    // With names and places only, the page asks for nothing that would be refused.
    const [clerks] = (await viewer.product.output('token', 'issue', 'clerk')).split('\n');
    await page.goto(`${viewer.url}/code?node=tools/report.py&inspect=notes#key=${clerks}`);
    for (const part of ['main', 'aside']) await page.locator(part).getByText('This needs access to the code').waitFor();
  },
);
