import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { PullHost } from '../../../contracts/pulls.ts';

const SIGNING_TOKEN = 'whsec_';
const OLDEST_MINUTES = 5;

/** Gives the body of a delivery that proves one of the secrets. It is not read where the headers alone refuse it. */
export async function provenBody(
  host: PullHost,
  headers: IncomingHttpHeaders,
  secrets: readonly string[],
  read: () => Promise<Buffer>,
): Promise<Buffer> {
  const holds = (given: unknown, proofs: readonly string[]): boolean =>
    typeof given === 'string' && proofs.some((proof) => isSame(given, proof));
  if (host === 'gitlab' && holds(headers['x-gitlab-token'], secrets)) return read();

  const refusal = new CodeatlasError('unauthorized', "The webhook's secret is missing or wrong");
  const signatures = headers[host === 'github' ? 'x-hub-signature-256' : 'webhook-signature'];
  if (typeof signatures !== 'string') throw refusal;
  const body = await read();
  const proofs = host === 'github' ? githubSignatures(secrets, body) : gitlabSignatures(secrets, body, headers);
  if (!signatures.split(' ').some((signature) => holds(signature, proofs))) throw refusal;
  if (host === 'gitlab' && !(Math.abs(Date.now() / 1000 - Number(headers['webhook-timestamp'])) <= OLDEST_MINUTES * 60))
    throw new CodeatlasError('unauthorized', `The webhook's time is more than ${OLDEST_MINUTES} minutes from ours`);
  return body;
}

function githubSignatures(secrets: readonly string[], body: Buffer): string[] {
  return secrets.map((secret) => `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`);
}

/** As Standard Webhooks has them. That project's library hashes in JavaScript, which a large body would keep busy. */
function gitlabSignatures(secrets: readonly string[], body: Buffer, headers: IncomingHttpHeaders): string[] {
  const delivery = `${headers['webhook-id']}.${headers['webhook-timestamp']}.`;
  return secrets
    .filter((secret) => secret.startsWith(SIGNING_TOKEN))
    .map((token) => Buffer.from(token.slice(SIGNING_TOKEN.length), 'base64'))
    .filter((key) => key.length > 0)
    .map((key) => `v1,${createHmac('sha256', key).update(delivery).update(body).digest('base64')}`);
}

/** Takes the same time wherever the two differ, and whatever their lengths. */
function isSame(first: string, second: string): boolean {
  const [a, b] = [first, second].map((value) => createHash('sha256').update(value).digest());
  return timingSafeEqual(a!, b!);
}
