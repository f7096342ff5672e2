import { ProtocolError, ProtocolErrorCode, Server, type CallToolResult } from '@modelcontextprotocol/server';
import { Cancellation } from '../../contracts/cancellation.ts';
import { errorBodyOf } from '../../contracts/error-body.ts';
import type { Answered, ToolResult } from '../../contracts/live.ts';
import {
  refusalOf,
  type CallOperation,
  type Operation,
  type Rights,
  type Session,
  type Toolset,
} from '../../contracts/operation.ts';
import { HOW_TO_SWITCH, instructionsFor, operationsFor, SWITCH_PROJECT, toolOf, type Transport } from './tools.ts';

export interface GatewayOptions {
  call: CallOperation;
  toolsets: readonly Toolset[];
  session: Session;
  /** What the caller may do. Other tools are not offered. */
  rights(): Promise<Rights>;
  version: string;
  /** Is told how each call of a tool ended. */
  onToolCall?(answered: Answered): void;
}

/** Uses the SDK's low-level server, so that input is validated once, with the same messages as everywhere else. */
export function createMcpServer(
  { call, toolsets, session, rights, version, onToolCall }: GatewayOptions,
  transport: Transport,
): Server {
  let listing: Promise<Operation[]> | undefined;
  const offered = async (): Promise<Operation[]> => {
    const granted = await rights();
    // Switching changes only the session.
    return (await (listing ??= operationsFor(toolsets, transport))).filter(
      (each) => !refusalOf(granted, each) || each.name === SWITCH_PROJECT,
    );
  };
  const server = new Server(
    { name: 'codeatlas', version },
    { capabilities: { tools: {} }, instructions: instructionsFor(toolsets, transport) },
  );
  session = { ...session, actor: { kind: 'agent', name: session.actor?.name ?? 'mcp' } };
  let hasProject = false;

  server.setRequestHandler('tools/list', async () => ({
    tools: (await offered()).map((operation) => toolOf(operation, transport)),
  }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }): Promise<CallToolResult> => {
    const { signal, cancel } = new Cancellation();
    if (mcpReq.signal.aborted) cancel();
    mcpReq.signal.addEventListener('abort', cancel);
    const operations = await offered();
    const operation = operations.find(({ name }) => name === params.name);
    if (!operation) {
      const listed = operations.map(({ name }) => name).join(', ');
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `No tool ${params.name}; with these toolsets and this token there are ${listed}`,
      );
    }
    const input = params.arguments ?? {};
    const startedAt = performance.now();
    const tell = (result: ToolResult): void =>
      onToolCall?.({ operation, agent: session.actor?.name, milliseconds: performance.now() - startedAt, ...result });
    try {
      const output = (await call(operation.name, input, { ...session, signal })) as { repository?: { root?: string } };
      if (operation.name === SWITCH_PROJECT) session = { ...session, folder: output.repository?.root };
      hasProject ||= output.repository !== undefined;
      const text = operation.render(output);
      tell({ output, text });
      return { content: [{ type: 'text', text }] };
    } catch (error) {
      tell({ error });
      const { code, message } = errorBodyOf(error).error;
      // Agents drop a server after a few errors, so only a malformed call or a fault of ours counts as one.
      if (code === 'internal' || !operation.input.safeParse(input).success) {
        return { content: [{ type: 'text', text: message }], isError: true };
      }
      const isLost = transport === 'stdio' && !hasProject && (code === 'invalid_input' || code === 'not_found');
      return { content: [{ type: 'text', text: isLost ? `${message}\n${HOW_TO_SWITCH}` : message }] };
    } finally {
      // Over HTTP the SDK also aborts after an answer, which would drop the prompts that outlast this call.
      mcpReq.signal.removeEventListener('abort', cancel);
    }
  });
  return server;
}
