import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { CodeatlasError } from '../../contracts/errors.ts';
import { print } from '../output.ts';
import { type Flags, readSettings } from '../settings.ts';

export type AgentEvent = 'start' | 'edit' | 'stop';

/** What Claude Code and Codex both send. */
export interface Payload {
  cwd?: string;
  session_id?: string;
  /** At a start: `startup`, `resume`, `clear` or `compact`. */
  source?: string;
  /** The agent is already going on because of a hook. */
  stop_hook_active?: boolean;
}

/** Each is shorter than its timeout in the plugin, after which a client shows an error. */
export const LIMIT_SECONDS = { start: 4, edit: 8, stop: 15 };
const EVENT_NAMES = { start: 'SessionStart', edit: 'PostToolUse', stop: 'Stop' };
const INPUT_MILLISECONDS = 1000;

/** Adds context for an agent, or nothing. It never gives a decision, which is how a hook blocks. */
export async function hook(event: AgentEvent | 'git', flags: Flags): Promise<void> {
  if (event === 'git') return (await import('./workplace.ts')).updateGraph(flags);
  const limit = LIMIT_SECONDS[event] * 1000;
  const deadline = Date.now() + limit;
  const payload = await readPayload();
  const { agentHooks } = await readSettings(['agentHooks'], flags);
  if (!agentHooks.includes(event) || payload.stop_hook_active) return;

  const find = async (): Promise<string | undefined> => {
    const { startFirstIndex, workplaceAround } = await import('./workplace.ts');
    const workplace = await workplaceAround({ root: payload.cwd, ...flags }, limit / 2);
    if (!workplace) return undefined;
    // The checks need a graph, and cannot wait for one.
    if (event === 'start' && !workplace.isReady && agentHooks.some((name) => name !== 'start'))
      startFirstIndex(workplace);
    return (await import('./context.ts')).contextFor(event, workplace, payload, deadline);
  };
  const context = await Promise.race([
    find(),
    setTimeout(Math.max(0, deadline - Date.now()), undefined, { ref: false }),
  ]);
  if (context) await print(JSON.stringify(replyOf(event, context, flags.client)));
}

/** At a stop, Codex can tell its model something only by blocking, so the user is told. */
function replyOf(event: AgentEvent, context: string, client: unknown): object {
  if (event === 'stop' && client === 'codex') return { systemMessage: context };
  return { hookSpecificOutput: { hookEventName: EVENT_NAMES[event], additionalContext: context } };
}

async function readPayload(): Promise<Payload> {
  if (process.stdin.isTTY) return {};
  const input = await Promise.race([text(process.stdin), setTimeout(INPUT_MILLISECONDS, '', { ref: false })]);
  try {
    return JSON.parse(input.trim() || '{}') ?? {};
  } catch {
    throw new CodeatlasError('invalid_input', "Standard input must be an agent's event, as JSON");
  }
}
