import { randomUUID } from 'node:crypto';
import type { NatsOptions } from '../options.ts';

export const QUICK_LIMITS = { attempts: 3, redelivery: 1_200, backOff: 20, longestBackOff: 50, poll: 50 };

/** Options for the test server, in a namespace that nothing else uses. */
export function testNatsOptions(): NatsOptions {
  const { CODEATLAS_NATS_URL: url, CODEATLAS_NATS_USER: user, CODEATLAS_NATS_PASSWORD: password } = process.env;
  return { url: url!, user, password, namespace: `test-${randomUUID()}` };
}
