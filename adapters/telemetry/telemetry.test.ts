import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { CodeatlasError } from '../../contracts/errors.ts';
import { startStatusServer } from './status-server.ts';
import { observeCalls, observeRequests, startTelemetry } from './telemetry.ts';
import { startCollector } from './testing/collector.ts';

const logs = [];
let ready = async () => {};
let collector, telemetry;

beforeAll(async () => {
  collector = await startCollector();
  for (const [name, value] of Object.entries(collector.env)) vi.stubEnv(name, value);
  vi.spyOn(process.stdout, 'write').mockImplementation((line) => logs.push(JSON.parse(line)) > 0);
  const place = { host: '127.0.0.1', port: 0 };
  telemetry = await startTelemetry({
    service: 'query',
    version: '1.2.3',
    ...place,
    logLevel: 'debug',
    ready: () => ready(),
  });
});
afterAll(() => collector.close());

const get = (path) => fetch(`http://127.0.0.1:${telemetry.port}${path}`);
const metrics = async () => (await get('/metrics')).text();
const spanNamed = (name) =>
  vi.waitUntil(() => collector.spans.findLast((span) => span.name === name), { timeout: 30_000 });

test('calls are counted by operation and outcome, and a made-up name makes no series', async () => {
  const call = observeCalls(
    async (name) => {
      if (name !== 'get_source') throw new CodeatlasError('not_found', 'No such operation.');
      return 'answer';
    },
    { interface: 'mcp' },
  );
  expect(await call('get_source', {}, {})).toBe('answer');
  await expect(call('made_up', {}, {})).rejects.toThrow('No such operation.');

  const text = await metrics();
  expect(text).toContain('codeatlas_calls_total{operation="get_source",interface="mcp",outcome="ok"} 1\n');
  expect(text).toContain('codeatlas_calls_total{operation="get_source",interface="mcp",outcome="internal"} 0\n');
  expect(text).toContain('codeatlas_calls_total{operation="unknown",interface="mcp",outcome="not_found"} 1\n');
  expect(text).toContain('codeatlas_call_duration_bucket{operation="get_source",interface="mcp",le="0.1"}');
  expect(text).not.toContain('made_up');
});

test("a request continues its caller's trace, which its log names, and nothing records what was sent", async () => {
  const failure = Object.assign(new Error('The disk broke.'), { request: { header: 'private' } });
  const call = observeCalls(() => Promise.reject(failure), { interface: 'http', log: telemetry.log });
  const server = createServer(
    observeRequests((_, response) =>
      call('who_calls', { function: 'private' }, {}).catch(() => response.writeHead(500).end()),
    ),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const traceId = 'ab'.repeat(16);
  await fetch(`http://127.0.0.1:${server.address().port}/v1/private?private`, {
    headers: { traceparent: `00-${traceId}-${'cd'.repeat(8)}-01`, authorization: 'Bearer private' },
  });
  server.close();

  const request = await spanNamed('GET /v1');
  expect(request).toMatchObject({ traceId, service: 'codeatlas-query', status: { code: 2 } });
  expect(await spanNamed('call who_calls')).toMatchObject({ traceId, parentSpanId: request.spanId });
  expect(logs.at(-1)).toMatchObject({
    level: 'error',
    service: 'query',
    trace_id: traceId,
    operation: 'who_calls',
    error: { code: 'internal', message: 'The disk broke.' },
  });
  const text = await metrics();
  expect(text).toContain('codeatlas_http_requests_total{route="/v1",status="500"} 1\n');
  expect(JSON.stringify([logs, collector.spans, text])).not.toContain('private');
  expect(Object.keys(request.resource)).not.toContain('process.command_args');
});

test('fields named like secrets are masked', () => {
  telemetry.log.info({ token: 'private', nats: { password: 'private' } }, 'Connecting.');
  expect(logs.at(-1)).toMatchObject({ token: '[Redacted]', nats: { password: '[Redacted]' }, message: 'Connecting.' });
});

test('readiness follows the servers, and only the log says why, once', async () => {
  expect((await get('/readyz')).status).toBe(200);
  ready = () => Promise.reject(new CodeatlasError('unavailable', 'NATS is down.'));
  const response = await get('/readyz');
  expect([response.status, await response.text()]).toEqual([503, 'not ready\n']);
  expect(await metrics()).toContain('codeatlas_ready 0\n');
  expect(logs.filter(({ error }) => error?.message === 'NATS is down.')).toHaveLength(1);
  expect((await get('/healthz')).status).toBe(200);

  ready = () => new Promise(() => {});
  expect((await get('/readyz')).status).toBe(503);
  ready = async () => {};
  expect((await get('/readyz')).status).toBe(200);
});

test('a port in use is named', async () => {
  await expect(
    startStatusServer({ host: '127.0.0.1', port: telemetry.port, ready, log: telemetry.log }),
  ).rejects.toThrow(/EADDRINUSE.*CODEATLAS_METRICS_PORT/);
});

test('stopping fails readiness first, and closing sends the last spans and nothing but spans', async () => {
  telemetry.stopReporting();
  expect([(await get('/readyz')).status, (await get('/healthz')).status]).toEqual([503, 200]);
  await observeCalls(async () => {}, { interface: 'http' })('get_status', {}, {});
  await telemetry.close();
  expect(collector.spans.at(-1).name).toBe('call get_status');
  expect([...collector.paths]).toEqual(['/v1/traces']);
});
