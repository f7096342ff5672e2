import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { folderWith, writeFiles } from '../testing/folders.ts';
import { freePort, lacks, outputOf, skipped, startProgram } from '../testing/programs.ts';
import { builtManifests, copyOfFiles, generateSecrets, SERVICES } from './testing/files.ts';

const DRY_RUN = 'The dry run of k8s/';
const { KEDA_CRD } = process.env;

describe.skipIf(lacks(['kustomize'], 'The check of k8s/'))('k8s/', () => {
  let manifests;
  beforeAll(async () => {
    const folder = copyOfFiles();
    generateSecrets(join(folder, 'k8s/secrets'));
    manifests = await builtManifests(folder);
  });

  test('does not build without generated secrets', async () => {
    await expect(builtManifests(copyOfFiles())).rejects.toThrow(/secrets.nats-auth\.conf/);
  });

  test('gives every container probes and limits', () => {
    const pods = manifests.ofKind('Deployment', 'StatefulSet').map(({ spec }) => spec.template.spec);
    expect(pods).toHaveLength(8);
    for (const container of pods.flatMap(({ containers }) => containers)) {
      expect(Object.keys(container)).toEqual(
        expect.arrayContaining(['startupProbe', 'livenessProbe', 'readinessProbe']),
      );
      expect(Object.keys(container.resources.limits)).toEqual(['cpu', 'memory']);
    }
  });

  test('lets each pod reach the pods that it needs, and no others', () => {
    const pods = manifests.ofKind('Deployment', 'StatefulSet').map(({ metadata, spec }) => ({
      name: metadata.name,
      labels: spec.template.metadata.labels,
      ports: spec.template.spec.containers[0].ports.map(({ containerPort }) => containerPort),
    }));
    const allows = (type, pod, peer, port) => {
      const policies = manifests
        .ofKind('NetworkPolicy')
        .filter(({ spec }) => spec.policyTypes.includes(type) && selects(spec.podSelector, pod));
      const admits = ({ from, to, ports }) =>
        (from ?? to).some(({ podSelector }) => podSelector && selects(podSelector, peer)) &&
        ports.some((entry) => entry.port === port);
      return policies.length === 0 || policies.some(({ spec }) => spec[type.toLowerCase()]?.some(admits));
    };
    const routes = (isOpen) =>
      pods
        .flatMap((from) => pods.flatMap((to) => to.ports.map((port) => ({ from, to, port }))))
        .filter(({ from, to, port }) => isOpen(from, to, port))
        .map(({ from, to, port }) => `${from.name} > ${to.name}:${port}`)
        .sort();
    const onBus = SERVICES.filter((name) => name !== 'mcp-gateway');
    const needed = [
      'mcp-gateway > query:7420',
      ...onBus.map((name) => `${name} > nats:4222`),
      ...onBus.filter((name) => name !== 'parser').map((name) => `${name} > neo4j:7687`),
    ].sort();
    expect(routes((from, to, port) => allows('Egress', from, to, port))).toEqual(needed);
    expect(routes((from, to, port) => allows('Ingress', to, from, port))).toEqual(needed);
  });

  test.skipIf(
    lacks(['kube-apiserver', 'etcd', 'kubectl'], DRY_RUN) ||
      (!KEDA_CRD && skipped(DRY_RUN, "KEDA_CRD must name KEDA's keda.sh_scaledobjects.yaml")),
  )('passes a strict dry run under the restricted pod security standard', { timeout: 180_000 }, async () => {
    const kubectl = await startCluster();
    const apply = (text, ...flags) =>
      kubectl('apply', '-f', join(folderWith({ 'all.yaml': text }), 'all.yaml'), ...flags);
    const dryRun = (text) => apply(text, '--dry-run=server', '--validate=strict', '--warnings-as-errors');
    await kubectl('create', '-f', KEDA_CRD);
    await kubectl('wait', '--for=condition=Established', '-f', KEDA_CRD);
    await apply(JSON.stringify(manifests.named('Namespace', 'codeatlas')));

    const accepted = (await dryRun(manifests.text)).trim().split('\n');
    expect(accepted).toHaveLength(manifests.text.split('\n---\n').length);
    await expect(dryRun(manifests.text.replace('maxReplicaCount', 'maxReplicas'))).rejects.toThrow('unknown field');
    await expect(dryRun(manifests.text.replace('runAsNonRoot: true', 'runAsNonRoot: false'))).rejects.toThrow(
      'PodSecurity',
    );
  });
});

function selects({ matchLabels = {}, matchExpressions = [] }, { labels }) {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values }) => operator === 'In' && values.includes(labels[key]))
  );
}

/** An API server on loopback, without nodes. It gives a kubectl that knows of no other cluster. */
async function startCluster() {
  const [token, port] = [randomUUID(), await freePort()];
  const [clients, peers] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const cwd = folderWith({}, 'cluster');
  writeFiles(cwd, {
    tokens: `${token},test,test,system:masters\n`,
    key: generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' }),
    kubeconfig: '',
  });
  const flags = (values) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);
  const etcd = {
    'data-dir': 'etcd',
    'listen-client-urls': clients,
    'advertise-client-urls': clients,
    'listen-peer-urls': peers,
    'initial-advertise-peer-urls': peers,
    'initial-cluster': `default=${peers}`,
  };
  const api = {
    'etcd-servers': clients,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'endpoint-reconciler-type': 'none',
    'secure-port': port,
    'cert-dir': 'certificates',
    'token-auth-file': 'tokens',
    'service-account-issuer': 'test',
    'service-account-key-file': 'key',
    'service-account-signing-key-file': 'key',
    'service-cluster-ip-range': '10.96.0.0/24',
  };
  const connection = {
    kubeconfig: 'kubeconfig',
    'cache-dir': 'cache',
    server: `https://127.0.0.1:${port}`,
    'certificate-authority': 'certificates/apiserver.crt',
    token,
  };
  startProgram('etcd', flags(etcd), { cwd });
  const kubectl = (...args) => outputOf('kubectl', [...flags(connection), ...args], { cwd });
  await startProgram('kube-apiserver', flags(api), { cwd }).until(() => kubectl('get', '--raw', '/readyz'));
  return kubectl;
}
