import { lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { folderWith } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';

function configWith(text, env) {
  const path = join(folderWith(text === undefined ? {} : { 'config.yaml': text }), 'config.yaml');
  const product = productIn(folderWith(), {
    env: { CODEATLAS_CONFIG: path, CODEATLAS_HOME: '', CODEATLAS_OSV_URL: '', ...env },
  });
  return { ...product, path, read: () => readFileSync(path, 'utf8') };
}

test('set and unset keep the rest of the file', async () => {
  const { output, read } = configWith('\uFEFF# Mine.\r\nport: 7000 # Not the usual.\r\n\r\nbogus: 1\r\n');
  await output('config', 'unset', 'bogus');
  await output('config', 'set', 'model', '3.10');
  expect(read()).toBe('# Mine.\nport: 7000 # Not the usual.\nmodel: "3.10"\n');
});

test('a key comes from standard input, is kept private, and never shows', async () => {
  const { start, output, read, path } = configWith(undefined, { CODEATLAS_REMOTE: 'https://me:sk-secret@example.com' });
  const { child, ended } = start('config', 'set', 'model_api_key');
  child.stdin.end('sk-secret\r\n');
  expect((await ended).stdout).toBe(`Set model_api_key to ******** in ${path}\n`);
  expect(read()).toBe('model_api_key: sk-secret\n');
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(await output('config', 'show')).toBe(
    `# ${path}\nremote: https://********@example.com (from CODEATLAS_REMOTE)\nmodel_api_key: ********\n`,
  );
});

test('a setting after the last was removed gets a line of its own', async () => {
  const { output, read } = configWith('port: 7000\n');
  await output('config', 'unset', 'port');
  await output('config', 'set', 'provider', 'openai');
  expect(read()).toBe('provider: openai\n');
});

test('commands that run at once lose no setting', async () => {
  const { output, read } = configWith('port: 7000\n');
  const commands = [
    ['set', 'provider', 'openai'],
    ['set', 'model', 'small'],
    ['unset', 'port'],
  ];
  await Promise.all(commands.map((words) => output('config', ...words)));
  expect(parse(read())).toEqual({ provider: 'openai', model: 'small' });
});

test.skipIf(process.platform === 'win32')('a link to the file stays a link', async () => {
  const { path, read } = configWith('---\n');
  const link = join(folderWith(), 'link.yaml');
  symlinkSync(path, link);
  await productIn(folderWith(), { env: { CODEATLAS_CONFIG: link } }).output('config', 'set', 'provider', 'openai');
  expect([lstatSync(link).isSymbolicLink(), read()]).toEqual([true, '---\nprovider: openai\n']);
});

test.each([
  ['port: 1\n', ['provider', 'gemini'], 'provider: expected anthropic, bedrock or openai'],
  ['port: 1\n', ['sk-secret', 'x'], 'No setting has that key'],
  ['token: [sk-secret\n', ['provider', 'openai'], 'config.yaml: '],
])('a mistake changes nothing: %j %j', async (text, words, says) => {
  const { run, read } = configWith(text);
  const { status, stderr } = await run('config', 'set', ...words);
  expect([status, read()]).toEqual([2, text]);
  expect(stderr).toContain(says);
  expect(stderr).not.toContain('sk-secret');
});
