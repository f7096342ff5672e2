import { readFile } from 'node:fs/promises';
import { type Neo4jOptions, openNeo4jStore } from '../../adapters/neo4j/store.ts';
import { observeStore } from '../../adapters/telemetry/telemetry.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import type { Store } from '../../contracts/store.ts';
import type { ServiceProcess } from './service-process.ts';
import type { Neo4jSettings } from './service-settings.ts';

/** Opens while Neo4j is down too. Until that answers, the service is not ready. */
export async function openStore(
  settings: Neo4jSettings,
  { keep, dependOn }: ServiceProcess,
  options: Pick<Neo4jOptions, 'runsJobs' | 'cypherAcrossNamespaces'> = {},
): Promise<Store> {
  const { neo4jUrl: url, neo4jUser: user, neo4jPassword: password, neo4jDatabase: database, neo4jCaFile } = settings;
  // The driver would read it only when it connects, and report an outage.
  if (neo4jCaFile) {
    await readFile(neo4jCaFile).catch((error: unknown) => {
      throw new CodeatlasError('invalid_input', `CODEATLAS_NEO4J_CA_FILE: ${messageOf(error)}`);
    });
  }
  const trustedCertificates = neo4jCaFile ? [neo4jCaFile] : [];
  const { namespace } = settings;
  const store = keep(
    await openNeo4jStore({ url, user, password, database, trustedCertificates, namespace, ...options }),
  );
  dependOn(() => store.ping());
  return observeStore(store);
}
