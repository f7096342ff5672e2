import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { CodeatlasError } from '../../contracts/errors.ts';
import { LARGEST_REQUEST_BYTES, requestTooLarge } from '../../contracts/limits.ts';
import type { Caller, Rights, Toolset } from '../../contracts/operation.ts';
import { toolsetSelection } from '../../contracts/toolsets.ts';
import { createMcpServer, type GatewayOptions } from './server.ts';

const BODY_LIMIT = { maxRequestBodySize: LARGEST_REQUEST_BYTES };

/** Stateless Streamable HTTP. It checks no token, Host or Origin: the server that mounts it does. */
export function createMcpHttpHandler(
  options: Omit<GatewayOptions, 'rights'>,
): (request: IncomingMessage, response: ServerResponse, caller: Caller) => Promise<void> {
  const toolsetsOf = (url = ''): readonly Toolset[] => {
    const named = new URL(url, 'http://localhost').searchParams.getAll('toolsets');
    if (named.length === 0) return options.toolsets;
    const { data, error } = toolsetSelection.safeParse(named);
    if (error) throw new CodeatlasError('invalid_input', `toolsets: ${error.issues[0]?.message}`);
    return data;
  };
  const handle = toNodeHandler(
    createMcpHandler(({ requestInfo, authInfo }) => {
      const { token, extra } = authInfo!;
      const rights = async (): Promise<Rights> => extra!.rights as Rights;
      const session = { ...options.session, token };
      return createMcpServer({ ...options, session, rights, toolsets: toolsetsOf(requestInfo?.url) }, 'http');
    }, BODY_LIMIT),
    BODY_LIMIT,
  );
  return async (request, response, { token, rights }) => {
    if (Number(request.headers['content-length']) > LARGEST_REQUEST_BYTES) {
      // The SDK would hang up at once, and a client that is still sending would never see why.
      await finished(request.resume());
      throw requestTooLarge();
    }
    // Inside the SDK a bad URL would come out as an internal error.
    toolsetsOf(request.url);
    await handle(
      Object.assign(request, { auth: { token, scopes: [rights.scope], clientId: '', extra: { rights } } }),
      response,
    );
  };
}
