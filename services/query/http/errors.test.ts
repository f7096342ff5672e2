import { expect, onTestFinished, test, vi } from 'vitest';
import { createApp } from './app.ts';
import { startHttpServer } from './server.ts';

test('an unforeseen failure goes to the log, and nowhere else', async () => {
  const printed = vi.spyOn(console, 'error');
  const error = new Error('The disk broke.');
  const log = { debug: vi.fn(), info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const token = 'a-token-for-this-test';
  const place = { host: '127.0.0.1', port: 0, publicHosts: [] };
  const routes = { '/broken': () => Promise.reject(error) };
  const rightsOf = async () => ({ scope: 'read', kind: 'agent', is_restricted: false });
  const server = await startHttpServer(place, createApp({ ...place, rightsOf, log, routes }));
  onTestFinished(() => server.close());
  const response = await fetch(`${server.url}/broken`, { headers: { authorization: `Bearer ${token}` } });
  expect([response.status, await response.json()]).toEqual([
    500,
    { error: { code: 'internal', message: error.message } },
  ]);
  expect(log.error.mock.calls).toEqual([[{ error }, 'A request failed.']]);
  expect(printed).not.toHaveBeenCalled();
});
