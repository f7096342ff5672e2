import { hash } from 'node:crypto';
import { afterAll, expect, test } from 'vitest';
import { folderWith } from '../../../tests/testing/folders.ts';
import { createApp } from './app.ts';
import { startHttpServer } from './server.ts';
import { viewerFiles } from './viewer.ts';

const folder = folderWith({
  'index.html': '<script>start()</script><script src="/_next/static/a.js" async></script>',
  'code.html': '<script>read()</script>',
  'code.txt': 'data',
  'code/tree.txt': 'data',
  '404.html': 'Nothing here',
  '_next/static/a.js': 'a()',
});
const app = createApp({ host: '127.0.0.1', publicHosts: [], open: [viewerFiles(folder)] });
const server = await startHttpServer({ host: '127.0.0.1', port: 0 }, app);
afterAll(() => server.close());
const get = (path, accept = 'text/html') => fetch(server.url + path, { headers: { accept } });

test.each([
  ['/', 'start()'],
  ['/index.html', 'start()'],
  ['/code?node=a.ts', 'read()'],
  ['/code/', 'read()'],
])('%s may run its own inline script and no other, and is never kept', async (path, script) => {
  const { headers } = await get(path);
  const policy = headers.get('content-security-policy').split('; ');
  expect(policy).toContain(`script-src 'self' 'sha256-${hash('sha256', script, 'base64')}'`);
  expect(policy).toEqual(expect.arrayContaining(["default-src 'none'", "worker-src 'self'", "connect-src 'self'"]));
  expect(headers.get('cache-control')).toBe('no-cache');
});

test('only files that are named by their content are kept for good', async () => {
  const { headers } = await get('/_next/static/a.js');
  expect(headers.get('cache-control')).toContain('immutable');
  expect(headers.get('content-security-policy')).toContain("script-src 'self';");
  expect((await get('/code.txt')).headers.get('cache-control')).toBe('no-cache');
});

test('an unknown page is a page for a browser, and all else needs a token', async () => {
  const missing = await get('/nothing');
  expect([missing.status, await missing.text()]).toEqual([404, 'Nothing here']);
  expect((await get('/v1/access', '*/*')).status).toBe(401);
  expect((await get('/..%2f..%2fpackage.json')).status).toBe(401);
});
