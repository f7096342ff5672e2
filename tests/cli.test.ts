import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { OPERATIONS } from '../contracts/operations/registry.ts';
import manifest from '../package.json' with { type: 'json' };
import { chainOf, folderWith, git, repositoryWith, SHOP, writeFiles } from './testing/folders.ts';
import { productIn } from './testing/product.ts';

const shop = repositoryWith(SHOP);
const product = productIn(shop);

test('help lists every command, and the version is the package’s', async () => {
  const help = await product.output();
  for (const command of [...OPERATIONS.map(({ cli }) => cli.command.split(' ')[0]), 'watch', 'mcp', 'serve']) {
    expect(help).toContain(`\n  ${command} `);
  }
  expect(await product.output('help', 'query')).toContain('--top-k <number>');
  expect(await product.output('--version')).toBe(`${manifest.version}\n`);
});

describe('bad input', () => {
  test.each([
    [['index', 'missing'], 'missing'],
    [['index', 'README.md'], 'README.md'],
    [['watch', 'missing'], 'missing'],
    [['quary', 'tax'], 'Did you mean query'],
    [['query'], 'query'],
    [['query', 'tax', '--topk', '3'], '--top-k'],
    [['query', 'tax', '--top-k', 'many'], 'many'],
    [['query', 'tax', '--top-k', '0'], 'top_k'],
    [['query', 'tax', '--repo', 'nowhere'], 'nowhere'],
    [['query', 'tax', '--home', 'README.md'], 'README.md'],
    [['impact', '--diff', 'missing.patch'], 'missing.patch'],
    [['align', 'main', '--base', 'HEAD'], 'not both'],
    [['incident', 'Error: x'], 'from Error: x: ENOENT: no such file or directory. Name a file'],
    [['mcp', '--toolsets', 'core,everything'], '--toolsets: unknown toolset "everything"'],
    [['serve', 'all', '--port', 'http'], '--port'],
  ])('%j is one line that names the cause', async (args, cause) => {
    const { status, stdout, stderr } = await product.run(...args);
    expect({ status, stdout, stderr }).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^codeatlas: .+\n$/),
    });
    expect(stderr).toContain(cause);
  });

  test('with --json the error is JSON too', async () => {
    const { stdout } = await product.run('query', 'tax', '--repo', 'nowhere', '--json');
    expect(JSON.parse(stdout)).toEqual({ error: { code: 'not_found', message: expect.stringContaining('nowhere') } });
  });

  test('an unknown symbol gives near matches and a status of its own', async () => {
    expect(await product.run('callers', 'addTex')).toEqual({
      status: 1,
      stdout: expect.stringContaining('addTax'),
      stderr: '',
    });
  });

  test('a bad codeatlas.yaml is named', async () => {
    const { status, stderr } = await productIn(folderWith({ 'codeatlas.yaml': 'include: [\n' })).run('index');
    expect({ status, stderr }).toEqual({
      status: 2,
      stderr: expect.stringMatching(/^codeatlas: .*codeatlas\.yaml.*\n$/),
    });
  });
});

test('text that looks like a flag goes after --', async () => {
  expect((await product.run('grep', '--no-rounding')).stderr).toContain('after --');
  expect(await product.output('grep', '--', '--no-rounding')).toContain('src/price.ts:3');
  expect(await product.output('sentinel', 'report', '--')).toContain('Gate passed');
});

test('a base is an argument or a flag', async () => {
  const { stderr } = await product.run('review-change', '--base', 'no-such-branch');
  expect(stderr).toContain('no-such-branch');
  expect((await product.run('review-change', 'no-such-branch')).stderr).toBe(stderr);
});

test('a diff comes from a file or from standard input', async () => {
  const folder = repositoryWith(SHOP);
  writeFiles(folder, { 'src/price.ts': SHOP['src/price.ts'].replace('1.2', '1.25') });
  const diff = git(folder, 'diff');
  const saved = folderWith({ 'change.patch': `\uFEFF${diff.replaceAll('\n', '\r\n')}` });
  const { start, output } = productIn(folder);

  const piped = start('impact', '--diff', '-');
  piped.child.stdin.end(diff);
  const { stdout } = await piped.ended;
  expect(stdout).toContain('Cart.total');
  expect(await output('impact', '--diff', join(saved, 'change.patch'))).toBe(stdout);
  expect(await output('impact', '--diff', diff)).toBe(stdout);
});

describe('large output', () => {
  const large = productIn(folderWith(chainOf(200)));

  test('every page reaches a slow reader', async () => {
    const whole = await large.output('export');
    expect(whole.match(/"type":"Function"/g)).toHaveLength(2000);
    const { child, ended } = large.start('export', '--budget', '50000');
    await once(child.stdout, 'data');
    child.stdout.pause();
    await setTimeout(200);
    child.stdout.resume();
    expect(await ended).toEqual({ status: 0, stdout: whole, stderr: '' });
  });

  test('a reader that leaves early is no error', async () => {
    const { child, ended } = large.start('export');
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 0, stderr: '' });
  });
});

describe('settings', () => {
  const withConfig = (content, env) => {
    const folder = folderWith({ 'config.yaml': content });
    return { folder, ...productIn(shop, { env: { CODEATLAS_CONFIG: join(folder, 'config.yaml'), ...env } }) };
  };

  test('a flag beats a variable, which beats the config file', async () => {
    const [flag, variable] = [join(folderWith(), 'flag'), join(folderWith(), 'variable')];
    const both = withConfig('home: data\n', { CODEATLAS_HOME: variable });
    const homes = () => [flag, variable, join(both.folder, 'data')].map(existsSync);
    await both.output('index', '--home', flag);
    expect(homes()).toEqual([true, false, false]);
    await both.output('index');
    expect(homes()).toEqual([true, true, false]);

    const fileOnly = withConfig('\uFEFF\r\nhome: data\r\ntoolsets: [core, graph]\r\n', { CODEATLAS_HOME: '' });
    await fileOnly.output('index');
    expect(existsSync(join(fileOnly.folder, 'data'))).toBe(true);
  });

  test.each([
    ['prot: 80', /prot/],
    ['port: 70000', /port: /],
    ['token: "never-shown-token\nport: [', /line \d/],
    [Buffer.from('port: 80', 'utf16le'), /save it as UTF-8/],
  ])('a bad config file is named, with the cause: %#', async (content, cause) => {
    const { status, stderr } = await withConfig(content).run('repos');
    expect({ status, stderr }).toEqual({
      status: 2,
      stderr: expect.stringMatching(/^codeatlas: .*config\.yaml: .+\n$/),
    });
    expect(stderr).toMatch(cause);
    expect(stderr).not.toContain('never-shown');
  });
});
