import { createHmac } from 'node:crypto';
import { expect } from 'vitest';
import { eventually } from './eventually.ts';

/** What an operator and a code host do to a running platform. */
export function callsTo({ queryUrl, token, webhookUrl, webhookSecret }) {
  const send = (operation, input = {}, bearer = token) =>
    fetch(`${queryUrl}/v1/${operation}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${bearer}` },
      body: JSON.stringify(input),
    });

  async function call(operation, input) {
    const response = await send(operation, input);
    const body = await response.json();
    expect(response.status, JSON.stringify(body)).toBe(200);
    return body;
  }

  const untilDone = (id) =>
    eventually(async () => expect((await call('get_job', { id })).job).toMatchObject({ state: 'done' }));

  async function announcePush(url) {
    const body = JSON.stringify({ ref: 'refs/heads/main', repository: { clone_url: url } });
    const signature = `sha256=${createHmac('sha256', webhookSecret).update(body).digest('hex')}`;
    const headers = { 'x-github-event': 'push', 'x-hub-signature-256': signature };
    const response = await fetch(`${webhookUrl}/github`, { method: 'POST', headers, body });
    expect(response.status).toBe(202);
    await untilDone((await response.json()).jobs[0]);
  }

  return { send, call, announcePush, add: async (url) => untilDone((await call('add_repo', { url })).job.id) };
}
