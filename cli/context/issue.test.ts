import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { folderWith } from '../../tests/testing/folders.ts';
import { damaged } from '../../tests/testing/rewriting.ts';
import { wordsIn } from './html.ts';
import { readIssue, requestFor } from './issue.ts';

const ROUTES = {
  '/api/v3/repos/acme/shop/issues/7': ['application/json', '{"title": "Tax", "body": "is wrong"}'],
  '/api/v3/repos/acme/shop/issues/8': ['text/html', '<p>Sign in</p>'],
  '/api/v4/projects/acme%2Fweb%2Fshop/issues/7': ['application/json', '{"title": "Tax", "description": null}'],
  '/page': ['text/html', '<title>Tax</title><script>var x</script><p>is <b>wrong</b></p>'],
  '/text': ['text/plain', 'Tax <is> wrong'],
  '/image': ['image/png', 'x'],
  '/large': ['text/plain', 'x'.repeat(2 * 2 ** 20 + 1)],
};
const authorizations = [];
const server = createServer(({ url, headers }, response) => {
  authorizations.push(headers.authorization);
  if (url === '/slow') return void response.write('start');
  const [type, body] = ROUTES[url] ?? ['text/plain'];
  response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
afterAll(() => server.close().closeAllConnections());

test.each([
  ['/acme/shop/issues/7#issuecomment-1', 'Tax\n\nis wrong'],
  ['/acme/web/shop/-/issues/7', 'Tax'],
  ['/page', 'Tax\n is wrong'],
  ['/text', 'Tax <is> wrong'],
])('%s is fetched, without a token', async (path, text) => {
  for (const name of ['GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GITLAB_TOKEN']) vi.stubEnv(name, 'secret');
  expect(await readIssue(origin + path)).toBe(text);
  expect(authorizations.at(-1)).toBeUndefined();
  vi.unstubAllEnvs();
});

test.each([
  ['/acme/shop/issues/9', 'answered 404'],
  ['/acme/shop/issues/8', 'did not answer with an issue'],
  ['/image', 'image/png, not text'],
  ['/large', 'larger than 2 MB'],
  ['/missing?token=secret', /\/missing: .* answered 404$/],
])('%s is refused', (path, cause) => expect(readIssue(origin + path)).rejects.toThrow(cause));

const WORDS = ['total', 'größe', '订单', 'Cart.sum()', 'List<Item>', 'a&b', '"x.py",', "don't", 'src/a.ts:12'];
const escaped = fc.constantFrom(
  (word) => word.replace(/[&<>"]/g, (sign) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot' }[sign]};`),
  (word) => word.replace(/\W/g, (sign) => `&#${sign.charCodeAt(0)};`),
  (word) => word.replace(/\W/g, (sign) => `&#x${sign.charCodeAt(0).toString(16)};`),
);
const SHOWN = [
  '<p>@</p>',
  '<LI class=a>@</LI>',
  '@<br/>',
  '<td>@</td>',
  '<a title="a > hidden">@</a> ',
  '<nav-bar>@</nav-bar> ',
  '@&nbsp;',
];
const HIDDEN = [
  '',
  '\r\n',
  '<!-- <p>hidden</p> -->',
  '<script>if (a < b) hidden("</p>")</script >',
  '<STYLE>a > hidden {}</style>',
  '<svg/>',
  '<nav><a>hidden</a></nav>',
  '<!DOCTYPE html>',
];
const piece = fc.tuple(fc.constantFrom(...WORDS), escaped, fc.constantFrom(...SHOWN), fc.constantFrom(...HIDDEN));
const pageOf = (pieces) =>
  pieces.map(([word, escape, shown, hidden]) => hidden + shown.replace('@', escape(word))).join('');

test('a page gives the words that it shows, as they were typed, and no others', () => {
  const property = fc.property(fc.array(piece), (pieces) => {
    expect(wordsIn(pageOf(pieces)).match(/\S+/g) ?? []).toEqual(pieces.map(([word]) => word));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a damaged page is read, and keeps the words before the damage', () => {
  const page = pageOf(fc.sample(piece, { seed: 1, numRuns: 20 }));
  const property = fc.property(damaged(page), (rest) => {
    expect(wordsIn(`<p>total</p>${rest}`)).toMatch(/^\s*total\s/);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('an answer that never ends is given up', async () => {
  await expect(readIssue(`${origin}/slow`, 0.2)).rejects.toThrow('no answer within 0.2 s');
});

test.each([
  ['https://github.com/a/b/pull/1/files', 'https://api.github.com/repos/a/b/issues/1', 'hub'],
  ['https://git.example/a/b/issues/1', 'https://git.example/api/v3/repos/a/b/issues/1', 'own'],
  ['https://other.example/a/b/issues/1', 'https://other.example/api/v3/repos/a/b/issues/1', undefined],
  ['https://gitlab.com/a/b/-/work_items/1', 'https://gitlab.com/api/v4/projects/a%2Fb/issues/1', 'lab'],
  ['http://gitlab.com/a/b/-/issues/1', 'http://gitlab.com/api/v4/projects/a%2Fb/issues/1', undefined],
])('%s would be asked for at its API', (page, api, token) => {
  const env = { GITHUB_TOKEN: 'hub', GITLAB_TOKEN: 'lab', GH_HOST: 'git.example', GH_ENTERPRISE_TOKEN: 'own' };
  const request = requestFor(new URL(page), env);
  expect([request.url.href, request.token]).toEqual([api, token]);
});

test('a file is read as people save it, or the cause is named', async () => {
  const folder = folderWith({ good: '\uFEFFTax\r\n\r\nwrong\r\n', empty: '\n', wide: Buffer.from('Tax', 'utf16le') });
  expect(await readIssue(join(folder, 'good'))).toBe('Tax\n\nwrong');
  await expect(readIssue(join(folder, 'empty'))).rejects.toThrow('it is empty');
  await expect(readIssue(join(folder, 'wide'))).rejects.toThrow('save it as UTF-8');
  await expect(readIssue(join(folder, 'gone'))).rejects.toThrow('ENOENT');
});
