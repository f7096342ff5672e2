import { readFile } from 'node:fs/promises';
import {
  AuthorizationError,
  connect,
  credsAuthenticator,
  TimeoutError,
  type NatsConnection,
} from '@nats-io/transport-node';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import type { Limits, NatsOptions } from './options.ts';

/** Fails at once when the first attempt does. After that, the connection mends itself for ever. */
export async function dial(options: NatsOptions, limits: Limits): Promise<NatsConnection> {
  const servers = options.url.split(',').map(parseServer);
  const hosts = servers.map(({ host }) => host);
  // The client reads the TLS files anew for each connection. Reading them here names a missing one.
  const [credentials, ...tlsFiles] = await Promise.all(
    [options.credentialsFile, options.tls?.caFile, options.tls?.certFile, options.tls?.keyFile].map(readSetting),
  );
  const needsTls = tlsFiles.some(Boolean) || servers.some(({ protocol }) => protocol === 'tls:');
  // Without `host`, the certificate of a server that is named by its IP address is checked against "localhost".
  const tls = { ...options.tls, host: servers[0]!.hostname.replace(/^\[|\]$/g, '') };
  try {
    return await connect({
      name: 'codeatlas',
      servers: hosts,
      user: options.user,
      pass: options.password,
      token: options.token,
      authenticator: credentials && credsAuthenticator(credentials),
      ...(needsTls && { tls }),
      timeout: limits.silence / 3,
      maxReconnectAttempts: -1,
      ignoreAuthErrorAbort: true,
      reconnectTimeWait: limits.poll,
      reconnectJitterTLS: 100,
      pingInterval: 5_000,
      noAsyncTraces: true,
    });
  } catch (error) {
    // The client notices a refused certificate only as silence.
    const hint = needsTls && error instanceof TimeoutError ? '. Does it want a client certificate?' : '';
    // A busy process may send its credentials too late, which says nothing about them.
    throw error instanceof AuthorizationError && !/timeout/i.test(error.message)
      ? new CodeatlasError('unauthorized', `NATS at ${hosts.join(', ')} refused the credentials.`)
      : new CodeatlasError('unavailable', `Cannot connect to NATS at ${hosts.join(', ')}: ${messageOf(error)}${hint}`);
  }
}

/** The messages leave the URL out, because it may hold a password. */
function parseServer(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.host || !['nats:', 'tls:'].includes(url.protocol)) {
    throw new CodeatlasError('invalid_input', 'The NATS URL must look like nats://host:4222 or tls://host:4222.');
  }
  if (url.username || url.password) {
    throw new CodeatlasError('invalid_input', 'The NATS URL holds credentials. Give them as settings of their own.');
  }
  return url;
}

async function readSetting(file: string | undefined): Promise<Buffer | undefined> {
  if (!file) return undefined;
  return readFile(file).catch((error) => {
    throw new CodeatlasError('invalid_input', `Cannot read a file for the NATS connection: ${messageOf(error)}`);
  });
}
