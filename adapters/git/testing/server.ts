import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { git } from './folders.ts';

type Interceptor = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Serves bare repositories by smart HTTP on loopback. With `login`, it demands basic authentication. */
export async function startGitServer(login?: { user: string; token: string }) {
  const root = mkdtempSync(join(tmpdir(), 'codeatlas-remotes-'));
  const expected = login && `Basic ${btoa(`${login.user}:${login.token}`)}`;
  const server = createServer(async (request, response) => {
    host.requests.push(request.url!);
    await host.intercept?.(request, response);
    if (response.headersSent) return;
    if (!expected || request.headers.authorization === expected) return answerAsGit(root, request, response);
    response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const host = {
    /** The origin, without a final slash. */
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [] as string[],
    /** Runs before each request. It may delay it, or answer it. */
    intercept: undefined as Interceptor | undefined,
    folderOf: (name: string) => join(root, `${name}.git`),
    /** Makes an empty repository unless it exists, and gives its URL. */
    create(name: string) {
      const folder = host.folderOf(name);
      if (!existsSync(folder)) {
        mkdirSync(folder, { recursive: true });
        git(folder, 'init', '-q', '--bare', '-b', 'main');
      }
      return `${host.url}/${name}.git`;
    },
    /** Force-pushes a checkout's `HEAD`, and gives the repository's URL. */
    push(checkout: string, name: string, branch = 'main') {
      const url = host.create(name);
      git(checkout, 'push', '-q', '--force', host.folderOf(name), `HEAD:refs/heads/${branch}`);
      return url;
    },
    async close() {
      server.close().closeAllConnections();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  return host;
}

function answerAsGit(root: string, request: IncomingMessage, response: ServerResponse) {
  const { pathname, search } = new URL(request.url!, 'http://localhost');
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: request.headers['git-protocol'] as string,
    PATH_INFO: pathname,
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  request.pipe(backend.stdin).on('error', () => {});
  response.on('close', () => backend.stdout.destroy());
  let head = Buffer.alloc(0);
  backend.stdout.on('end', () => response.end());
  backend.stdout.on('data', (chunk: Buffer) => {
    if (response.headersSent) return void response.write(chunk);
    head = Buffer.concat([head, chunk]);
    const end = head.indexOf('\r\n\r\n');
    if (end < 0) return;
    const lines = head.toString('latin1', 0, end).split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(parseInt(Status), headers).write(head.subarray(end + 4));
  });
}
