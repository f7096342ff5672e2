import { setTimeout } from 'node:timers/promises';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { boundedText } from '../bounded-text.ts';
import { print } from '../output.ts';
import { type Flags, readSettings } from '../settings.ts';
import { hold, takeHeld, untold } from './told.ts';

export type AgentEvent = 'start' | 'edit' | 'stop' | 'prompt';

/** What Claude Code and Codex both send. */
export interface Payload {
  cwd?: string;
  session_id?: string;
  /** At a start: `startup`, `resume`, `clear` or `compact`. */
  source?: string;
}

/** Each is shorter than its timeout in the plugin, after which a client shows an error. */
export const LIMIT_SECONDS = { start: 4, edit: 8, stop: 15, prompt: 4 };
/** The event of an edit holds the whole file, before and after. */
const LARGEST_EVENT_MEGABYTES = 64;
const EVENT_NAMES = { start: 'SessionStart', edit: 'PostToolUse', prompt: 'UserPromptSubmit' };

/**
 * Adds context for an agent, or nothing. It never gives a decision, which is how a hook blocks. At a stop, context
 * would keep the agent from stopping too. So the user is told there, and the agent with the next prompt.
 */
export async function hook(event: AgentEvent | 'git', flags: Flags): Promise<void> {
  if (event === 'git') return (await import('./workplace.ts')).updateGraph(flags);
  const limit = LIMIT_SECONDS[event] * 1000;
  const deadline = Date.now() + limit;
  const late = setTimeout(limit, undefined, { ref: false });
  const payload = await Promise.race([readPayload(), late]);
  const { agentHooks, home } = await readSettings(['agentHooks', 'home'], flags);
  if (!payload || !agentHooks.includes(event === 'prompt' ? 'stop' : event)) return;
  const session = String(payload.session_id);

  const find = async (): Promise<string | undefined> => {
    if (event === 'prompt') return takeHeld(home, session);
    const { startFirstIndex, workplaceAround } = await import('./workplace.ts');
    const workplace = await workplaceAround({ root: payload.cwd, ...flags }, limit / 2);
    if (!workplace) return undefined;
    // The checks need a graph, and cannot wait for one.
    if (event === 'start' && !workplace.isReady && agentHooks.some((name) => name !== 'start'))
      startFirstIndex(workplace);
    return (await import('./context.ts')).contextFor(event, workplace, payload, deadline);
  };

  if (event === 'stop') {
    const tooLate = late.then(() => Promise.reject(new Error(`it took more than ${LIMIT_SECONDS.stop} s.`)));
    const systemMessage = await messageAtStop(Promise.race([find(), tooLate]), home, session);
    if (systemMessage) await print(JSON.stringify({ systemMessage }));
  } else {
    const additionalContext = await Promise.race([find(), late]);
    const hookSpecificOutput = { hookEventName: EVENT_NAMES[event], additionalContext };
    if (additionalContext) await print(JSON.stringify({ hookSpecificOutput }));
  }
}

/** Silence would pass for a clean result, so the user hears once why there is none. */
async function messageAtStop(
  check: Promise<string | undefined>,
  home: string,
  session: string,
): Promise<string | undefined> {
  const listener = `unchecked ${session}`;
  try {
    const result = await check;
    if (result)
      hold(home, session, `When you last stopped, ${result}\n\nMend what the work caused, or say why it stays.`);
    untold(home, listener, []);
    return result;
  } catch (error) {
    const [cause] = untold(home, listener, [messageOf(error).split('\n')[0]!]);
    return cause && `Codeatlas did not check the work: ${cause}`;
  }
}

async function readPayload(): Promise<Payload> {
  if (process.stdin.isTTY) return {};
  const input = await boundedText(process.stdin, LARGEST_EVENT_MEGABYTES).catch((error: unknown) => {
    throw error instanceof RangeError
      ? new CodeatlasError('limit_exceeded', `Standard input: ${error.message}.`)
      : error;
  });
  try {
    return JSON.parse(input.trim() || '{}') ?? {};
  } catch {
    throw new CodeatlasError('invalid_input', "Standard input must be an agent's event, as JSON");
  }
}
