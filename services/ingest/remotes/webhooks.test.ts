import { once } from 'node:events';
import { request } from 'node:http';
import { trace } from '@opentelemetry/api';
import { tracing } from '@opentelemetry/sdk-node';
import { Webhook } from 'standardwebhooks';
import { expect, test, vi } from 'vitest';
import { listen, SECRET, signed, startPlatform } from './testing/platform.ts';
import { createWebhookHandler } from './webhooks.ts';

async function setUp() {
  const platform = await startPlatform();
  const shop = platform.project('acme/shop');
  await shop.add();
  const post = async (host: string, body: string, headers: Record<string, string>, origin = platform.webhooks) => {
    const response = await fetch(`${origin}/webhooks/${host}`, { method: 'POST', body, headers });
    return { status: response.status, ...(await response.json()) };
  };
  const body = JSON.stringify({ ref: 'refs/heads/main', after: '0'.repeat(40), repository: { clone_url: shop.url } });
  return { ...platform, shop, post, body };
}

test('GitHub and GitLab pushes start a job for what the remote has, by any form of its URL', async () => {
  const { shop, post, body, ended } = await setUp();
  const form = String(new URLSearchParams({ payload: body }));
  const project = { git_ssh_url: 'git@127.0.0.1:Acme/Shop.git', default_branch: null };
  const gitlab = JSON.stringify({ object_kind: 'push', ref: 'refs/heads/main', project });
  for (const [host, text, headers] of [
    ['github', body, signed(body)],
    ['github', form, { ...signed(form), 'content-type': 'application/x-www-form-urlencoded' }],
    ['gitlab', gitlab, { 'x-gitlab-event': 'Push Hook', 'x-gitlab-token': SECRET }],
    ['gitlab', gitlab, { 'x-gitlab-event': 'System Hook', 'x-gitlab-token': SECRET }],
  ] as const) {
    const revision = shop.push();
    const { status, jobs } = await post(host, text, headers);
    expect([status, (await ended(jobs[0])).revision]).toEqual([202, revision]);
  }
});

test("GitLab's signing tokens are checked, and each line of the setting is a secret", async () => {
  const { post, bus, store } = await setUp();
  const [first, second, unknown] = [1, 2, 3].map((fill) => `whsec_${Buffer.alloc(32, fill).toString('base64')}`);
  const origin = await listen(createWebhookHandler({ bus, store, secret: `${SECRET} \r\n\n${first}\n${second}` }));
  const now = Date.now();
  vi.spyOn(Date, 'now').mockReturnValue(now);
  const body = '{"note": "é"}';
  const delivery = (tokens: string[], minutes = 0) => {
    const at = new Date(now + minutes * 60_000);
    return {
      'webhook-id': 'one',
      'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
      'webhook-signature': tokens.map((token) => new Webhook(token).sign('one', at, body)).join(' '),
    };
  };
  const statusOf = async (headers: Record<string, string>, text = body) =>
    (await post('gitlab', text, headers, origin)).status;

  for (const headers of [
    delivery([first]),
    delivery([unknown, second], -4),
    { ...delivery([unknown]), 'x-gitlab-token': SECRET },
  ])
    expect(await statusOf(headers)).toBe(200);
  for (const headers of [
    delivery([unknown]),
    delivery([first], -6),
    delivery([first], 6),
    { ...delivery([first]), 'webhook-id': 'two' },
    { ...delivery([first], -6), 'webhook-timestamp': delivery([])['webhook-timestamp'] },
    { 'x-gitlab-token': '' },
  ])
    expect(await statusOf(headers)).toBe(401);
  expect(await statusOf(delivery([first]), `${body} `)).toBe(401);
  expect((await post('github', body, { ...signed(body), 'x-github-event': 'ping' }, origin)).status).toBe(200);
});

test('what is unsigned, malformed or about something else starts no job', async () => {
  const { shop, post, body, notify, call, bus, store, lines } = await setUp();
  const withoutSecret = await listen(createWebhookHandler({ bus, store, secret: '' }));
  const answers = await Promise.all([
    post('github', body, { 'x-github-event': 'push' }),
    post('github', body, signed(body, 'another secret')),
    post('github', `${body} `, signed(body)),
    post('gitlab', body, { 'x-gitlab-event': 'Push Hook', 'x-gitlab-token': SECRET.slice(1) }),
    post('github', body, signed(body, ''), withoutSecret),
    post('github', '[', signed('[')),
    post('other', body, signed(body)),
    post('github', '{}', { ...signed('{}'), 'x-github-event': 'ping' }),
    post('gitlab', '{"event_name": "user_create"}', { 'x-gitlab-event': 'System Hook', 'x-gitlab-token': SECRET }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 401, 401, 400, 404, 200, 200]);
  expect(await notify(shop.url, 'refs/tags/main')).toEqual({ ignored: 'not a branch' });
  expect(await notify(shop.url, 'refs/heads/topic')).toEqual({ ignored: 'not an indexed branch' });
  expect(await notify(shop.url.replace('shop', 'shop2'))).toEqual({ ignored: 'not a registered repository' });
  const project = { git_http_url: shop.url };
  const merge = JSON.stringify({ object_kind: 'merge_request', project, object_attributes: { iid: 1 } });
  expect(await post('gitlab', merge, { 'x-gitlab-event': 'System Hook', 'x-gitlab-token': SECRET })).toMatchObject({
    ignored: 'automatic review is off',
  });
  expect((await call('list_jobs')).jobs).toHaveLength(1);
  expect(lines.join()).not.toContain(SECRET.slice(1));

  vi.spyOn(store.records, 'list').mockRejectedValue(new Error('The store is down'));
  expect((await post('github', body, signed(body))).status).toBe(503);
});

test('a body that is too large is refused at once, and its sender may finish', async () => {
  const origin = await listen(createWebhookHandler({ secret: SECRET }));
  const begin = (headers) =>
    request(`${origin}/webhooks/github`, { method: 'POST', agent: false, headers: { ...signed(''), ...headers } });
  const body = Buffer.alloc(26 * 2 ** 20);
  for (const [headers, start] of [
    [{ 'content-length': body.length + 1 }, ' '],
    [{ 'transfer-encoding': 'chunked' }, body],
  ]) {
    const sending = begin(headers);
    const finish = async ([response]) => {
      expect(response.statusCode).toBe(413);
      await once(sending.end(body), 'finish');
      response.resume();
    };
    sending.write(start);
    // A failed write rejects the first of these.
    await Promise.all([once(sending, 'close'), once(sending, 'response').then(finish)]);
  }
});

test("a refusal's span has its code, and not its message", async () => {
  const spans = new tracing.InMemorySpanExporter();
  const provider = new tracing.BasicTracerProvider({ spanProcessors: [new tracing.SimpleSpanProcessor(spans)] });
  vi.spyOn(trace, 'getTracer').mockReturnValue(provider.getTracer('test'));
  const origin = await listen(createWebhookHandler({ secret: SECRET }));
  await fetch(`${origin}/webhooks/github`, { method: 'POST', body: 'private', headers: signed('private') });
  await provider.forceFlush();
  const own = spans.getFinishedSpans().filter(({ name }) => name === 'webhook');
  expect(own.map(({ status }) => status.message)).toEqual(['invalid_input']);
});
