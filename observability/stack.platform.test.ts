import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { startGitServer } from '../adapters/git/testing/server.ts';
import { startCollector } from '../adapters/telemetry/testing/collector.ts';
import { startStack } from '../scripts/stack/stack.mjs';
import { startModelServer } from '../services/summarizer/testing/model-server.ts';
import { commitAll, folderWith, repositoryWith, SHOP, writeFiles } from '../tests/testing/folders.ts';
import { callsTo } from '../tests/testing/platform-calls.ts';
import { ask, connect } from '../tests/testing/product.ts';
import { eventually, freePort, lacks, startProgram } from '../tests/testing/programs.ts';

const ARGUMENT = 'privateWords';
const SELECTOR = /\b(codeatlas_\w+|up)(\{[^}]*\})?/g;

const read = (path) => readFileSync(join(import.meta.dirname, path), 'utf8');
const checkout = repositoryWith(SHOP);
let collector, host, model, stack, platform, agent;
let pushes = 0;

beforeAll(async () => {
  [collector, host, model] = await Promise.all([startCollector(), startGitServer(), startModelServer()]);
  const env = { ...collector.env, ...model.env(), CODEATLAS_LOG_LEVEL: 'debug', CODEATLAS_PARSE_JOBS: '1' };
  stack = await startStack({ parsers: 2, env });
  platform = callsTo(stack);
  const requestInit = { headers: { authorization: `Bearer ${stack.readToken}` } };
  agent = await connect(new StreamableHTTPClientTransport(new URL(stack.mcpUrl), { requestInit }));
  await platform.add(host.push(checkout, 'shop'));
  await work();
}, 180_000);
afterAll(async () => {
  await stack?.stop();
  await Promise.all([collector.close(), host.close(), model.close()]);
});

/** A push with its summaries and a finding, calls by both interfaces, and two errors. */
async function work() {
  const name = `added${++pushes}`;
  writeFiles(checkout, { [`src/${name}.ts`]: `export function ${name}() {\n  // TODO\n}\n` });
  commitAll(checkout);
  await platform.announcePush(host.push(checkout, 'shop'));
  expect(await ask(agent, 'get_source', { path: name, repo: 'shop' })).toContain(`function ${name}`);
  await platform.call('query_codebase', { query: ARGUMENT, repo: 'shop' });
  await eventually(async () => {
    const { summaries } = await platform.call('get_status', { repo: 'shop' });
    expect([summaries?.files, summaries?.job.state]).toEqual([2 + pushes, 'done']);
  });
  expect((await platform.send('who_calls', { function: ARGUMENT, depth: ARGUMENT })).status).toBe(400);
  expect((await platform.send('list_repos', {}, ARGUMENT)).status).toBe(401);
}

describe('traces and logs', () => {
  /** The first span with this name whose ancestors have all arrived and end at `root`, and those ancestors. */
  const lineOf = (name, root) =>
    eventually(() => {
      const from = (span) =>
        span ? [...from(collector.spans.find(({ spanId }) => spanId === span.parentSpanId)), span] : [];
      const lines = collector.spans.filter((span) => span.name === name).map(from);
      const line = lines.find(([first]) => first.name === root);
      expect(line, `${name} under ${root}`).toBeDefined();
      return line;
    });
  const labelsOf = (line) => line.map(({ service, name }) => `${service}: ${name}`);

  test('one trace runs from the webhook through NATS and a parser to the write', async () => {
    const parsing = await lineOf('process parser.parse', 'POST /webhooks/github');
    const writing = await lineOf('store commit', 'POST /webhooks/github');
    expect(labelsOf(parsing)).toEqual(
      expect.arrayContaining([
        'codeatlas-ingest: send index.push',
        'codeatlas-ingest: process index.push',
        'codeatlas-parser: process parser.parse',
      ]),
    );
    expect(labelsOf(writing)).toContain('codeatlas-ingest: process index.push');
    expect(new Set([...parsing, ...writing].map(({ traceId }) => traceId)).size).toBe(1);
    expect(stack.processes.ingest.entries().map(({ trace_id }) => trace_id)).toContain(writing[0].traceId);
  });

  test("an agent's call is one trace through the gateway to the store", async () => {
    expect(labelsOf(await lineOf('store read', 'POST /mcp'))).toEqual([
      'codeatlas-mcp-gateway: POST /mcp',
      'codeatlas-mcp-gateway: call get_source',
      'codeatlas-query: POST /v1',
      'codeatlas-query: call get_source',
      'codeatlas-query: store read',
    ]);
  });

  test('every line of a log is JSON, and neither logs nor spans hold a secret or an argument', async () => {
    await lineOf('call who_calls', 'POST /v1');
    const lines = Object.values(stack.processes).flatMap((each) => each.output().trim().split('\n'));
    for (const line of lines)
      expect(Object.keys(JSON.parse(line))).toEqual(expect.arrayContaining(['level', 'message']));
    const passwords = [process.env.CODEATLAS_NATS_PASSWORD, process.env.CODEATLAS_NEO4J_PASSWORD].filter(Boolean);
    const recorded = JSON.stringify([lines, collector.spans]);
    for (const text of [
      ARGUMENT,
      stack.token,
      stack.readToken,
      stack.webhookSecret,
      model.env().CODEATLAS_MODEL_API_KEY,
      ...passwords,
    ]) {
      expect(recorded).not.toContain(text);
    }
  });
});

describe.skipIf(lacks(['prometheus'], 'The check of dashboards and alerts'))('Prometheus', () => {
  const panels = readdirSync(join(import.meta.dirname, 'grafana/dashboards')).flatMap(
    (name) => JSON.parse(read(`grafana/dashboards/${name}`)).panels,
  );
  const alerts = parse(read('prometheus/alerts.yml')).groups.flatMap(({ rules }) => rules);
  let address;

  async function query(expression) {
    const parameters = new URLSearchParams({ query: expression.replaceAll('$__rate_interval', '5m') });
    const { data, error } = await (await fetch(`http://${address}/api/v1/query?${parameters}`)).json();
    if (error) throw new Error(`${expression}: ${error}`);
    return data.result.map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }));
  }

  async function untilScraped() {
    const expression = `count(timestamp(codeatlas_ready) > ${Date.now() / 1000})`;
    await eventually(async () => expect((await query(expression))[0]?.value).toBe(7));
  }

  beforeAll(async () => {
    // The real configuration, quicker, and with the targets that DNS would give.
    const config = parse(read('prometheus/prometheus.yml'));
    const [{ dns_sd_configs: discovery, ...job }] = config.scrape_configs;
    const static_configs = discovery[0].names.map((name) => ({
      labels: { __meta_dns_name: name },
      targets: Object.values(stack.processes)
        .filter(({ service }) => service === name)
        .map(({ metricsPort }) => `127.0.0.1:${metricsPort}`),
    }));
    const cwd = folderWith({
      'alerts.yml': read('prometheus/alerts.yml'),
      'prometheus.yml': stringify({ ...config, scrape_configs: [{ ...job, scrape_interval: '2s', static_configs }] }),
    });
    address = `127.0.0.1:${await freePort()}`;
    const flags = ['--config.file=prometheus.yml', '--storage.tsdb.path=data', `--web.listen-address=${address}`];
    await startProgram('prometheus', flags, { cwd }).until(untilScraped);
    await work();
    await untilScraped();
  }, 180_000);

  test.each(panels)('the panel $title shows something', async ({ title, datasource, targets }) => {
    expect(datasource.uid).toBe(parse(read('grafana/data-source.yml')).datasources[0].uid);
    for (const { expr, legendFormat } of targets) {
      const series = await query(expr);
      // Nothing waits or crashes in a healthy stack.
      const least = ['Queue lag', 'Dead letters', 'Backlog', 'Crashed checks in an hour'].includes(title)
        ? 0
        : Number.MIN_VALUE;
      expect(
        series.filter(({ value }) => value >= least),
        expr,
      ).not.toEqual([]);
      for (const [, label] of legendFormat.matchAll(/\{\{(\w+)\}\}/g)) expect(series[0].labels).toHaveProperty(label);
    }
  });

  test.each(alerts)('the alert $alert reads series that exist', async ({ expr }) => {
    await query(expr);
    for (const [selector] of expr.matchAll(SELECTOR)) expect(await query(selector), selector).not.toEqual([]);
  });

  test('both parsers are found, and the alert holds only when both are gone', async () => {
    const { expr } = alerts.find(({ alert }) => alert === 'CodeatlasServiceDown');
    const parsersUp = async () => (await query('sum(up{service="parser"})'))[0].value;
    expect(await parsersUp()).toBe(2);
    await stack.processes.parser.kill();
    await eventually(async () => expect(await parsersUp()).toBe(1));
    expect(await query(expr)).toEqual([]);
    await stack.processes['parser-2'].kill();
    await eventually(async () => expect(await query(expr)).toMatchObject([{ labels: { service: 'parser' } }]));
  });
});
