import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { expect, onTestFinished } from 'vitest';
import { Access } from '../../../../adapters/git/access.ts';
import { checkoutWith, commit, type Files, folderWith, git, write } from '../../../../adapters/git/testing/folders.ts';
import { startGitServer } from '../../../../adapters/git/testing/server.ts';
import { createInProcessBus } from '../../../../adapters/in-process/bus.ts';
import { openSqliteStore } from '../../../../adapters/sqlite/store.ts';
import type { Bus } from '../../../../contracts/bus.ts';
import { messageOf } from '../../../../contracts/errors.ts';
import type { Log } from '../../../../contracts/log.ts';
import type { Session } from '../../../../contracts/operation.ts';
import { operationNamed } from '../../../../contracts/operations/registry.ts';
import type { Store } from '../../../../contracts/store.ts';
import { eventually } from '../../../../tests/testing/eventually.ts';
import { startParser } from '../../../parser/service.ts';
import { createQuery } from '../../../query/service.ts';
import { startIngest } from '../../service.ts';
import type { RemoteOptions } from '../context.ts';
import { poll } from '../upkeep.ts';
import { createWebhookHandler } from '../webhooks.ts';

export const SECRET = 'a webhook secret';

export type Backend = () => Promise<{ bus: Bus; store: Store }>;
export const localBackend: Backend = async () => ({
  bus: createInProcessBus(),
  store: await openSqliteStore(folderWith()),
});

export { eventually };

/** Ingest, parser, query and webhooks beside a git server, all closed after the test. */
export async function startPlatform(
  options: Partial<RemoteOptions> = {},
  { backend = localBackend, login }: { backend?: Backend; login?: { user: string; token: string } } = {},
) {
  const host = await startGitServer(login);
  const { bus, store } = await backend();
  const parser = await startParser({ bus });
  onTestFinished(async () => {
    for (const part of [parser, bus, store, host]) await part.close();
  });
  const lines: string[] = [];
  const note: Log['info'] = (fields, message) =>
    lines.push(`${message} ${JSON.stringify(fields)} ${messageOf(fields.error)}`);
  const log = { debug: note, info: note, warn: note, error: note };
  async function startReplica(changes: Partial<RemoteOptions> = {}) {
    const credentials = login && `${host.url} ${login.user} ${login.token}`;
    const defaults = { allowed: [host.url], credentials, pollSeconds: 0, jobs: 1, works: true, allowsFolders: false };
    const remotes = { mirrors: folderWith(), ...defaults, ...options, ...changes };
    const ingest = await startIngest({ bus, store, watch: 'off', remotes, log });
    let closing: Promise<void>;
    const close = () => (closing ??= ingest.close());
    onTestFinished(close);
    const access = new Access(remotes.allowed, remotes.credentials);
    /** One round. With polling off, every remote is due. */
    const pollNow = () => poll({ bus, store, options: remotes, access, signal: new AbortController().signal });
    return { mirrors: remotes.mirrors, close, pollNow };
  }
  const query = createQuery({ bus, store });
  const call = (name: string, input: object = {}, session: Session = {}) => query(name, input, session);
  const text = async (name: string, input: object = {}) => operationNamed(name).render(await call(name, input));
  const webhooks = await listen(createWebhookHandler({ bus, store, secret: SECRET, log }));

  const ended = (id: string) =>
    eventually(async () => {
      const { job } = await call('get_job', { id });
      expect(job.ended_at, JSON.stringify(job)).toBeDefined();
      return job;
    });
  const notify = async (url: string, ref = 'refs/heads/main', repository = {}) => {
    const body = JSON.stringify({ ref, repository: { clone_url: url, ...repository } });
    const response = await fetch(`${webhooks}/webhooks/github`, { method: 'POST', body, headers: signed(body) });
    return response.json();
  };

  /** A checkout that is pushed to the server, but not yet registered. */
  function project(name: string, files: Files = { 'a.py': 'def first(): pass\n' }) {
    const root = checkoutWith(files, name.split('/').at(-1));
    const url = host.push(root, name);
    const push = (changes: Files = {}, branch?: string) => {
      write(root, changes);
      commit(root);
      host.push(root, name, branch);
      return git(root, 'rev-parse', 'HEAD');
    };
    return {
      root,
      url,
      push,
      add: async (more = {}) => ended((await call('add_repo', { url, ...more })).job.id),
      announce: async () => ended((await notify(url)).jobs[0]),
    };
  }

  /** Keeps the downloads of a repository waiting, after the server has told its tip. */
  function hold(name: string) {
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    let arrive!: () => void;
    const reached = new Promise<void>((resolve) => (arrive = resolve));
    let count = 0;
    // Listing takes one such request, and a fetch lists again before it asks for commits.
    host.intercept = ({ url, method }) =>
      method === 'POST' && url!.includes(name) && ++count >= 3 && (arrive(), released);
    return { reached, release };
  }

  const header = async (repo: string) => (await call('get_status', { repo })).repository;
  const replica = await startReplica();
  return { bus, store, host, lines, webhooks, replica, startReplica, call, text, ended, notify, project, hold, header };
}

export function signed(body: string, secret = SECRET) {
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  return { 'x-github-event': 'push', 'x-hub-signature-256': signature };
}

/** Gives the origin of a server that is closed after the test. */
export async function listen(handler: RequestListener, onTunnel?: (request: IncomingMessage, socket: Duplex) => void) {
  const server = createServer(handler);
  if (onTunnel) server.on('connect', onTunnel);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
