import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

const SHAPE = /^codeatlas_([\da-f]{12})_[\w-]{43}$/;

/** The id is no secret. It finds the token's record, and names the token in lists and in the audit log. */
export function newSecret(): { id: string; secret: string } {
  const id = randomBytes(6).toString('hex');
  return { id, secret: `codeatlas_${id}_${randomBytes(32).toString('base64url')}` };
}

export function idOfSecret(secret: string): string | undefined {
  return SHAPE.exec(secret)?.[1];
}

export function hashOfSecret(secret: string): string {
  return hash('sha256', secret);
}

export function isSameHash(one: string, other: string): boolean {
  return timingSafeEqual(Buffer.from(one), Buffer.from(other));
}
