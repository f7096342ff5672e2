import { setTimeout as sleep } from 'node:timers/promises';
import { connectNatsBus } from '../../adapters/nats/bus.ts';
import type { NatsOptions } from '../../adapters/nats/options.ts';
import type { Bus } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { ServiceProcess } from './service-process.ts';
import type { NatsSettings } from './service-settings.ts';

const RETRY_MILLISECONDS = 500;

/**
 * Waits for as long as NATS is out of reach. Wrong settings or credentials fail, because waiting cannot mend them.
 * A later outage does not by itself end readiness: reading a graph and recording a push need only the store.
 */
export async function connectBus(settings: NatsSettings, { log, keep }: ServiceProcess): Promise<Bus> {
  const options = optionsOf(settings);
  for (let lastCause: string | undefined; ; await sleep(RETRY_MILLISECONDS)) {
    try {
      return keep(await connectNatsBus(options));
    } catch (error) {
      if (!(error instanceof CodeatlasError && error.code === 'unavailable')) throw error;
      if (error.message !== lastCause) log.warn({ error }, 'The service is waiting for NATS.');
      lastCause = error.message;
    }
  }
}

function optionsOf(settings: NatsSettings): NatsOptions {
  const { natsUser: user, natsPassword: password, natsToken: token, natsCredentialsFile: credentialsFile } = settings;
  const { natsCaFile: caFile, natsCertFile: certFile, natsKeyFile: keyFile } = settings;
  if (!((user && password) || token || credentialsFile || (certFile && keyFile))) {
    const ways = '_NATS_PASSWORD, or CODEATLAS_NATS_TOKEN, or CODEATLAS_NATS_CREDENTIALS_FILE, or a client certificate';
    throw new CodeatlasError('invalid_input', `NATS needs credentials. Set CODEATLAS_NATS_USER and CODEATLAS${ways}.`);
  }
  const { natsUrl: url, natsReplicas: replicas, namespace } = settings;
  return { url, user, password, token, credentialsFile, tls: { caFile, certFile, keyFile }, namespace, replicas };
}
