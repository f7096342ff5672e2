import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import getRawBody, { type RawBodyError } from 'raw-body';
import * as z from 'zod';
import { parseAddress, placeOf } from '../../../contracts/address.ts';
import { errorBodyOf, STATUS_BY_CODE } from '../../../contracts/error-body.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { PullHost } from '../../../contracts/pulls.ts';
import type { Remote } from '../../../contracts/remotes.ts';
import { requestReview } from '../pulls/events.ts';
import type { Ledger } from './context.ts';
import { changeRemote, dispatch, withRequest } from './jobs.ts';
import { inSpan } from './telemetry.ts';
import { provenBody } from './webhook-proof.ts';

/** GitHub sends nothing larger. */
const LARGEST_MEGABYTES = 25;

const text = z.string().nullish();
const place = z.object({ clone_url: text, ssh_url: text, git_http_url: text, git_ssh_url: text, default_branch: text });
const originSchema = z.object({ repository: place.optional(), project: place.optional() });
const pushSchema = originSchema.extend({ ref: z.string() });
const systemEventSchema = z
  .object({ object_kind: text, event_name: text })
  .transform((event) => event.object_kind ?? event.event_name ?? '');
type Push = z.output<typeof pushSchema>;

type Answer = { jobs: string[] } | { review: string } | { ignored: string };

/**
 * Serves `/webhooks/github` and `/webhooks/gitlab`. A payload only says where to look: what is indexed is always what
 * the registered URL has. Each line of `secret` is one. Without any, every request is refused.
 */
export function createWebhookHandler({
  secret,
  ...ledger
}: Ledger & { secret?: string }): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const secrets = secret?.match(/\S(?:.*\S)?/g) ?? [];
  return async (request, response) => {
    const send = (status: number, body: object): void => {
      const json = Buffer.from(JSON.stringify(body));
      response.writeHead(status, { 'content-type': 'application/json', 'content-length': json.length }).write(json);
      // Ending may hang up, and a sender that is still sending would never see the answer.
      finished(request.resume(), () => response.end());
    };
    try {
      const answer = await inSpan('webhook', {}, () => receive(ledger, request, secrets));
      send('ignored' in answer ? 200 : 202, answer);
    } catch (error) {
      const body = errorBodyOf(error);
      const status = STATUS_BY_CODE[body.error.code];
      ledger.log?.warn({ error }, 'A webhook was refused');
      if (status < 500) send(status, body);
      else send(503, { error: { code: 'unavailable', message: 'The event was not recorded' } });
    }
  };
}

async function receive(ledger: Ledger, request: IncomingMessage, secrets: readonly string[]): Promise<Answer> {
  const host = /^\/webhooks\/(github|gitlab)\/?(?:\?|$)/.exec(request.url ?? '')?.[1] as PullHost | undefined;
  if (!host || request.method !== 'POST')
    throw new CodeatlasError('not_found', 'POST to /webhooks/github or /webhooks/gitlab');
  if (!secrets.length)
    throw new CodeatlasError('unauthorized', 'Webhooks are off, because CODEATLAS_WEBHOOK_SECRET is not set');
  const { headers } = request;
  const body = await provenBody(host, headers, secrets, () => bodyOf(request));

  const named = String(headers[`x-${host}-event`]);
  // The hook of a whole GitLab server has one name for all its events.
  const event = named === 'System Hook' ? payloadOf(systemEventSchema, 'an event', body) : named;
  if (/^(?:pull_request|Merge Request Hook|merge_request)$/.test(event)) {
    const payload = payloadOf(originSchema.loose(), 'a pull request', body, headers['content-type']);
    // The project of the event is the one that is merged into, also for a fork's pull request.
    const origin = host === 'github' ? { repository: payload.repository } : { project: payload.project };
    return requestReview(ledger, host, payload, await remotesOf(ledger, origin));
  }
  if (event !== 'push' && event !== 'Push Hook') return { ignored: 'not a push' };
  const push = payloadOf(pushSchema, 'a push', body, headers['content-type']);
  const branch = /^refs\/heads\/(.+)/.exec(push.ref)?.[1];
  if (!branch) return { ignored: 'not a branch' };
  const remotes = await remotesOf(ledger, push);
  if (!remotes.length) return { ignored: 'not a registered repository' };

  const jobs = [];
  for (const { repository } of remotes.filter((remote) => follows(remote, branch, push))) {
    const remote = await changeRemote(ledger.store, repository.id, (current) =>
      withRequest(current, { reason: 'push', queue: 'index.push' }),
    );
    await dispatch(ledger, remote);
    if (remote) jobs.push(remote.jobs.at(-1)!.id);
  }
  return jobs.length ? { jobs } : { ignored: 'not an indexed branch' };
}

async function remotesOf({ store }: Ledger, { repository, project }: z.output<typeof originSchema>): Promise<Remote[]> {
  const urls = [repository, project].flatMap((given) => [
    given?.clone_url,
    given?.ssh_url,
    given?.git_http_url,
    given?.git_ssh_url,
  ]);
  const places = urls.flatMap((url) => {
    try {
      return url ? [placeOf(parseAddress(url))] : [];
    } catch {
      return [];
    }
  });
  const remotes = await store.records.list('remote');
  return remotes.filter((remote) => places.includes(placeOf(parseAddress(remote.repository.root))));
}

/** The default branch may have changed since the last look. */
function follows({ branch: chosen, checked }: Remote, branch: string, { repository, project }: Push): boolean {
  if (chosen !== undefined) return branch === chosen;
  return [checked?.branch ?? branch, (project ?? repository)?.default_branch].includes(branch);
}

function payloadOf<Payload>(schema: z.ZodType<Payload>, what: string, body: Buffer, contentType = ''): Payload {
  // GitHub's default is a form with one field.
  const isForm = contentType.startsWith('application/x-www-form-urlencoded');
  try {
    return schema.parse(JSON.parse(isForm ? new URLSearchParams(String(body)).get('payload')! : String(body)));
  } catch {
    throw new CodeatlasError('invalid_input', `The body is not the JSON of ${what}`);
  }
}

function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const sizes = { length: request.headers['content-length'], limit: LARGEST_MEGABYTES * 2 ** 20 };
  return getRawBody(request, sizes).catch((error: RawBodyError) => {
    if (error.type !== 'entity.too.large') throw error;
    throw new CodeatlasError('limit_exceeded', `The body is larger than ${LARGEST_MEGABYTES} MB`);
  });
}
