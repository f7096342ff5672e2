// Reads each deployment into one shape:
//   args, env   as the container gets them
//   files       the text of each mounted file, by path
//   folders     the paths of its volumes
//   ports       those that callers are sent to
//   probes      each a `command`, or a `port` with an optional HTTP `path`
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtManifests, composeModel, generateSecrets, SERVICES } from './files.ts';

const NAMES = [...SERVICES, 'nats', 'neo4j'];

export async function composeContainers(folder, settings) {
  const secret = generateSecrets(join(folder, 'secrets'));
  const model = await composeModel(folder, settings);
  const containerOf = ({ command, environment = {}, secrets = [], volumes = [], ports = [], healthcheck }) => ({
    args: command,
    env: Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== null)),
    files: Object.fromEntries(
      [
        ...secrets.map(({ source, target }) => [target, model.secrets[source].file]),
        ...volumes.filter(({ type }) => type === 'bind').map(({ source, target }) => [target, source]),
      ].map(([target, source]) => [target, readFileSync(source, 'utf8')]),
    ),
    folders: volumes.filter(({ type }) => type === 'volume').map(({ target }) => target),
    ports: ports.map(({ target }) => target),
    probes: [{ command: healthcheck.test.slice(1) }],
  });
  return { secret, containers: Object.fromEntries(NAMES.map((name) => [name, containerOf(model.services[name])])) };
}

export async function kubernetesContainers(folder, settings) {
  const secret = generateSecrets(join(folder, 'k8s/secrets'));
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  appendFileSync(join(folder, 'k8s/settings.env'), lines.join(''));
  const { named } = await builtManifests(folder);

  const contentOf = ({ secret: hidden, configMap, projected }) => {
    if (projected) return projected.sources.flatMap(contentOf);
    if (configMap) return Object.entries(named('ConfigMap', configMap.name).data);
    const data = hidden ? named('Secret', hidden.secretName ?? hidden.name).data : {};
    return Object.entries(data).map(([name, value]) => [name, Buffer.from(value, 'base64').toString()]);
  };
  const containerOf = (workload) => {
    const { containers, volumes } = (named('Deployment', workload) ?? named('StatefulSet', workload)).spec.template
      .spec;
    const [{ args, env = [], envFrom = [], volumeMounts, ports, startupProbe, livenessProbe, readinessProbe }] =
      containers;
    const portNamed = (wanted) => ports.find(({ name }) => name === wanted).containerPort;
    return {
      args,
      env: Object.fromEntries([
        ...envFrom.flatMap(({ configMapRef }) => contentOf({ configMap: configMapRef })),
        ...env.map(({ name, value }) => [name, value]),
      ]),
      files: Object.fromEntries(
        volumeMounts.flatMap(({ name, mountPath }) =>
          contentOf(volumes.find((volume) => volume.name === name) ?? {}).map(([file, text]) => [
            `${mountPath}/${file}`,
            text,
          ]),
        ),
      ),
      folders: volumeMounts.filter(({ readOnly }) => !readOnly).map(({ mountPath }) => mountPath),
      // A Service keeps the number of the port that it leads to.
      ports: (named('Service', workload)?.spec.ports ?? []).flatMap(({ port, targetPort }) =>
        port === portNamed(targetPort) ? [port] : [],
      ),
      probes: [startupProbe, livenessProbe, readinessProbe].map(({ httpGet, tcpSocket }) => ({
        port: portNamed((httpGet ?? tcpSocket).port),
        path: httpGet?.path,
      })),
    };
  };
  const containers = Object.fromEntries(NAMES.map((name) => [name, containerOf(name)]));
  return { secret, containers, scaler: named('ScaledObject', 'parser').spec.triggers[0].metadata };
}
