import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

export interface Probed {
  version: string;
  tools: string[];
  /** What `list_repos` answered, if the server offers it. */
  repositories?: string;
}

interface Results {
  initialize: { serverInfo?: { name: string; version: string } };
  'tools/list': { tools: { name: string }[] };
  'tools/call': { content: { text: string }[] };
}

/** Greets a server on stdio as a client does. For these three requests, every command would have to load the SDK's. */
export async function probeMcp(server: { stdin: Writable; stdout: Readable }): Promise<Probed> {
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message: object): unknown => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

  async function ask<Method extends keyof Results>(method: Method, params: object): Promise<Results[Method]> {
    send({ id: method, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (!line.value.startsWith('{')) throw new Error('it prints something other than MCP');
      const { id, result, error } = JSON.parse(line.value);
      if (id === method && error) throw new Error(error.message);
      if (id === method) return result;
    }
    throw new Error('it ended without an answer');
  }

  const clientInfo = { name: 'codeatlas-doctor', version: '1' };
  const { serverInfo } = await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  if (serverInfo?.name !== 'codeatlas') throw new Error('it is not Codeatlas');
  send({ method: 'notifications/initialized' });
  const tools = (await ask('tools/list', {})).tools.map(({ name }) => name);
  const answer = tools.includes('list_repos') ? await ask('tools/call', { name: 'list_repos' }) : undefined;
  return { version: serverInfo.version, tools, repositories: answer?.content[0]?.text };
}
