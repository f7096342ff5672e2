import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGitServer } from '../../adapters/git/testing/server.ts';
import { openForTest } from '../../adapters/neo4j/testing/server.ts';
import { createClient } from '../../client/index.ts';
import { startStack } from '../../scripts/stack/stack.mjs';
import { DENIED, OPEN_SHOP, SEALED_SHOP } from '../testing/leaks/planted.ts';
import { repositoryWith } from '../testing/folders.ts';
import { listen } from '../testing/network.ts';
import { eventually, finished, mcpOverHttp, STARTING } from '../testing/platform.ts';
import { ask } from '../testing/product.ts';

const host = await startGitServer();
let fetched = 0;
const csvPort = await listen(createServer((_, response) => response.end(`${++fetched}\n`)));
// Other tests share the database, so this name keeps Cypher to this repository.
const repo = `shop-${crypto.randomUUID()}`;
const OWN = `MATCH (repo:Repo {name: '${repo}'})`;

let stack, api, replica;
const cypher = (query, more) => api.call('query_graph', { cypher: query, ...more });
beforeAll(async () => {
  const env = { CODEATLAS_CYPHER_ACROSS_NAMESPACES: 'true', CODEATLAS_PARSE_JOBS: '1' };
  stack = await startStack({ without: ['sentinel'], env });
  replica = stack.launch('query', { CODEATLAS_CYPHER_ACROSS_NAMESPACES: 'false' });
  api = createClient({ url: stack.queryUrl, token: stack.token });
  const url = host.push(repositoryWith({ ...OPEN_SHOP, ...SEALED_SHOP }), repo);
  await finished(api, (await api.call('add_repo', { url })).job);
  await replica.untilReady();
}, STARTING);
afterAll(() => Promise.all([stack?.stop(), host.close()]));

test('a token sees less through the gateway, is audited, and ends on every replica', async () => {
  for (const glob of DENIED) await api.call('save_deny', { glob });
  const { secret: token } = await api.call('issue_token', { person: 'reader' });
  const mcp = await mcpOverHttp(stack.mcpUrl, token);
  expect(await api.text('export_graph', { repo, budget: 1e6 })).toContain('hushCharge');
  const graph = await ask(mcp, 'export_graph', { repo, budget: 1e6 });
  expect([graph.includes('oldTax'), /hush/i.test(graph)]).toEqual([true, false]);
  await api.call('summarize', { repo, estimate: true });
  const log = await api.text('get_audit_log', { repo });
  expect(log).toMatch(/reader \(agent, \w+\) export_graph on shop-/);
  expect(log).toMatch(/operator\) summarize on shop-/);

  const other = createClient({ url: replica.url, token });
  await other.rights();
  await api.call('revoke_token', { id: token });
  await eventually(() => expect(other.rights()).rejects.toThrow('revoked'));
});

test('Cypher reads the graph', async () => {
  const callers = `${OWN} MATCH (:Code {build: repo.build, name: 'addTax'})<-[call:CALLS]-(caller:Method)`;
  expect(await cypher(`${callers} RETURN caller.id AS id, call.lines AS lines`)).toMatchObject({
    columns: ['id', 'lines'],
    rows: [['src/cart.ts::Cart.total', [5]]],
    is_cut: false,
  });
  const unused = `${OWN}-[:CONTAINS*]->(f:Function) WHERE NOT EXISTS { (f)<-[:CALLS]-() }`;
  expect((await cypher(`${unused} RETURN f ORDER BY f.name LIMIT 1`)).rows).toMatchObject([
    [{ properties: { name: expect.any(String) } }],
  ]);
  expect((await cypher("RETURN date.truncate('year', date('2020-05-05')), 'LOAD CSV'")).rows).toEqual([
    ['2020-01-01', 'LOAD CSV'],
  ]);
});

test('Cypher is held to its rows and its time', async () => {
  expect(await cypher('UNWIND range(1, 1000000) AS n RETURN n', { limit: 2 })).toMatchObject({
    rows: [[1], [2]],
    is_cut: true,
  });
  const endless = 'UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)';
  await expect(cypher(endless, { seconds: 1 })).rejects.toThrow('stopped after 1 s');
});

test('Cypher is held to its nesting and to the size of its rows', async () => {
  const brackets = `${'('.repeat(31)}1${')'.repeat(31)}`;
  await expect(cypher(`RETURN ${brackets}`)).rejects.toThrow('at most 30 levels');
  const long = (doublings) => `WITH 'a' AS s ${'WITH s + s AS s '.repeat(doublings)}`;
  await expect(cypher(`${long(24)} RETURN s`, { seconds: 20 })).rejects.toThrow('larger than 8 MB');
  const many = cypher(`${long(14)} UNWIND range(1, 1000) AS n RETURN s`, { limit: 1000, seconds: 20 });
  await expect(many).rejects.toThrow('more than 16000000 characters');
  const cut = cypher(`${long(20)} UNWIND range(1, 100) AS n RETURN n, CASE WHEN n > 11 THEN s END`, {
    limit: 10,
    seconds: 20,
  });
  expect(await cut).toMatchObject({ rows: { length: 10 }, is_cut: true });
  expect((await cypher(`RETURN '${brackets}'`, { seconds: 20 })).rows).toEqual([[brackets]]);
});

test('Cypher does nothing else', async () => {
  const csv = `LOAD CSV FROM 'http://127.0.0.1:${csvPort}/' AS line RETURN line`;
  const refusals = {
    [`${OWN} SET repo.note = 1`]: /refused|read access mode/,
    [`WITH 1 AS n ${csv}`]: /LoadCSV/,
    [`RETURN CASE WHEN rand() < 2 THEN COLLECT { ${csv} } END`]: /subquery|LoadCSV/,
    'CALL db.labels()': /ProcedureCall/,
    'PROFILE RETURN 1': /must start with/,
    'MATCH (n:Record) RETURN count(n.kind)': /records are not/,
    "MATCH (n:`Record` {key: 'none'}) RETURN n": /records are not/,
    'MATCH (n:Schema|Record) RETURN count(n.kind)': /records are not/,
    "MATCH (n:$('Rec' + 'ord')) RETURN count(n.kind)": /refused/,
    'MATCH (n) RETURN count(n.kind)': /without a label/,
    'MATCH (n) WHERE id(n) = -1 RETURN n': /without a label/,
    'RETURN CASE WHEN rand() < 2 THEN COUNT { MATCH (n:Record) WHERE n.kind = 1 } END': /subquery|records are not/,
    'UNWIND [1] AS i RETURN [j IN [i] | EXISTS { (n:Record {kind: j}) }]': /subquery|records are not/,
    'MATCH (': /Invalid input/,
  };
  for (const [query, cause] of Object.entries(refusals)) {
    await expect(cypher(query), query).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringMatching(cause),
    });
  }
  expect(fetched).toBe(0);
});

test('Cypher is refused while another installation shares the database', async () => {
  await (await openForTest()).saveRepository({ id: 'a', name: 'a', root: '/a', identity: 'a' });
  const strict = createClient({ url: replica.url, token: stack.token });
  await expect(strict.call('query_graph', { cypher: 'RETURN 1' })).rejects.toThrow('Another installation');
});
