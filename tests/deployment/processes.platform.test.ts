import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { connect as connectToNats } from '@nats-io/transport-node';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startGitServer } from '../../adapters/git/testing/server.ts';
import { cypher } from '../../adapters/neo4j/testing/server.ts';
import { startNeo4j } from '../../scripts/stack/neo4j.mjs';
import { commitAll, folderWith, repositoryWith, SHOP, writeFiles } from '../testing/folders.ts';
import { STARTING } from '../testing/platform.ts';
import { callsTo } from '../testing/platform-calls.ts';
import { ask, connect } from '../testing/product.ts';
import { lacks } from '../testing/programs.ts';
import { composeContainers, kubernetesContainers } from './testing/containers.ts';
import { copyOfFiles } from './testing/files.ts';
import { neo4jOptions, runAsProcesses } from './testing/processes.ts';

const isSkipped = lacks(['docker-compose', 'kustomize', 'wget'], "The run of the deployments' commands");

let host, compose, kubernetes, neo4j;

describe.skipIf(isSkipped)('the commands and variables, run as processes', { timeout: STARTING }, () => {
  // Warming a Neo4j up costs more than all else here, so both deployments use one, with one password.
  beforeAll(async () => {
    host = await startGitServer();
    const [folder, settings] = [copyOfFiles(), { CODEATLAS_ALLOWED_REMOTES: host.url }];
    compose = await composeContainers(folder, settings);
    writeFiles(folder, { 'k8s/secrets/neo4j-password': compose.secret('neo4j-password') });
    kubernetes = await kubernetesContainers(folder, settings);
    neo4j = await startNeo4j({ directory: folderWith(), isForTests: true, ...neo4jOptions(compose.containers.neo4j) });
  }, STARTING);
  afterAll(() => Promise.all([neo4j?.kill(), host?.close()]));

  test('give Neo4j the same password and settings, apart from gigabytes', () => {
    const [first, second] = [compose, kubernetes].map(({ containers }) =>
      JSON.parse(JSON.stringify(neo4jOptions(containers.neo4j)).replace(/"\d+g"/g, '"GIGABYTES"')),
    );
    expect(second).toEqual(first);
  });

  test('of docker-compose.yml', async () => {
    const { stop } = await deployAndUse(compose);
    expect(await stop()).toEqual([0, 0, 0, 0, 0, 0]);
  });

  test('of k8s/, where KEDA finds the consumer that it scales by', async () => {
    const { urlOf, stop } = await deployAndUse(kubernetes);
    const { scaler } = kubernetes;
    const [, name, port] = /^(\w+)\.codeatlas\.svc:(\d+)$/.exec(scaler.natsServerMonitoringEndpoint);
    // KEDA makes this very request.
    const parameters = new URLSearchParams({ acc: scaler.account, consumers: 'true', config: 'true' });
    const { account_details } = await (await fetch(`${urlOf(name, port)}/jsz?${parameters}`)).json();
    const stream = account_details[0].stream_detail.find((each) => each.name === scaler.stream);
    expect(stream.consumer_detail).toMatchObject([{ name: scaler.consumer, num_pending: 0 }]);
    expect(stream.consumer_detail[0].delivered.consumer_seq).toBeGreaterThan(0);
    expect(await stop()).toEqual([0, 0, 0, 0, 0, 0]);
  });
});

async function deployAndUse({ secret, containers }) {
  await cypher('MATCH (n) DETACH DELETE n', {}, neo4j);
  const { urlOf, portOf, stop } = await runAsProcesses(containers, neo4j);
  const [queryUrl, gatewayUrl, ingestUrl] = ['query', 'mcp-gateway', 'ingest'].map((name) =>
    urlOf(name, containers[name].ports[0]),
  );
  const platform = callsTo({
    queryUrl,
    token: secret('token'),
    webhookUrl: `${ingestUrl}/webhooks`,
    webhookSecret: secret('webhook-secret'),
  });

  const checkout = repositoryWith(SHOP);
  await platform.add(host.push(checkout, 'shop'));
  writeFiles(checkout, {
    'src/bill.ts': `import { addTax } from './price.ts';\nexport const bill = () => addTax(5);\n`,
  });
  commitAll(checkout);
  await platform.announcePush(host.push(checkout, 'shop'));

  const requestInit = { headers: { authorization: `Bearer ${secret('token')}` } };
  const agent = await connect(new StreamableHTTPClientTransport(new URL('/mcp', gatewayUrl), { requestInit }));
  expect(await ask(agent, 'who_calls', { function: 'addTax', repo: 'shop' })).toContain('src/bill.ts:2');
  await agent.close();
  await expect(connectToNats({ servers: `127.0.0.1:${portOf('nats', 4222)}` })).rejects.toThrow(/authorization/i);
  return { urlOf, stop };
}
