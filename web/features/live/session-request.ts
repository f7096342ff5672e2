import type { ErrorBody } from '../../../contracts/error-body.ts';
import { CodeatlasError, type ErrorCode } from '../../../contracts/errors.ts';

/** A request to `/session`, which is outside the API. */
export async function sessionRequest<Reply>(
  method: 'GET' | 'POST' | 'DELETE',
  path = '',
  { body, token }: { body?: object; token?: string } = {},
): Promise<Reply> {
  const silence = (): never => {
    throw new CodeatlasError('unavailable', 'The server does not answer.');
  };
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const response = await fetch(`/session${path}`, {
    method,
    headers,
    ...(body && { body: JSON.stringify(body) }),
  }).catch(silence);
  const reply: Reply & Partial<ErrorBody> = await response.json().catch(silence);
  if (reply.error) throw new CodeatlasError(reply.error.code as ErrorCode, reply.error.message);
  return reply;
}
