import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { afterAll } from 'vitest';
import { folderWith } from './folders.ts';

const servers = [];
afterAll(() => servers.forEach((server) => server.close()));

/** A private certificate authority, and a certificate from it for this machine. */
export function privateCertificates() {
  const folder = folderWith({}, 'tls');
  const certify = (name, ...more) => {
    const request = `req -x509 -nodes -days 2 -newkey rsa:2048 -subj /CN=${name} -out ${name}.crt -keyout ${name}.key`;
    execFileSync('openssl', [...request.split(' '), ...more], { cwd: folder, stdio: 'pipe' });
  };
  certify('ca');
  certify('server', '-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1');
  const [caFile, certFile, keyFile] = ['ca.crt', 'server.crt', 'server.key'].map((name) => join(folder, name));
  return { folder, caFile, certFile, keyFile };
}

/** Ends TLS in front of a loopback server, as a load balancer does. Gives its origin. */
export async function behindTls(url, { certFile, keyFile }) {
  const identity = { cert: readFileSync(certFile), key: readFileSync(keyFile) };
  const server = createTlsServer(identity, (socket) => splice(socket, new URL(url).port));
  return `https://localhost:${await listen(server)}`;
}

/** A proxy that leads only to loopback, and notes each tunnel. `env` makes a process use it. */
export async function startProxy() {
  const tunnels = [];
  const server = createServer((_request, response) => response.writeHead(405).end());
  server.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, url.split(':').at(-1));
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  const variables = { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '' };
  const env = { ...variables, https_proxy: undefined, http_proxy: undefined, no_proxy: undefined };
  return { tunnels, env };
}

export async function listen(server) {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

function splice(socket, port) {
  pipeline(socket, connect(Number(port), '127.0.0.1'), socket, () => {});
}
