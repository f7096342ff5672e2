import type { Bus, Subscription } from '../../../contracts/bus.ts';
import type { ToolCall } from '../../../contracts/live-events.ts';
import { KEPT_TOOL_CALLS, latestCalls } from '../../../contracts/live.ts';
import type { Session } from '../../../contracts/operation.ts';
import type { listToolCalls } from '../../../contracts/operations/access/activity.ts';
import { sightsOf } from '../../../graph/access/sights.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf } from '../../../graph/answers/context.ts';
import { paged } from '../access/listing.ts';

export type Watcher = Pick<Session, 'actor' | 'credential' | 'access'>;

export async function answerToolCalls(
  call: Call,
  { limit }: { limit: number },
): Promise<FoundOf<typeof listToolCalls>> {
  return paged(call, await toolCallsOf(call, limit), (calls) => ({ calls }));
}

/** The latest that the caller may see, newest first. */
export async function toolCallsOf({ bus, session }: Call, limit: number): Promise<ToolCall[]> {
  const kept = await bus.request('query.tool_calls', { limit, agent: session.access && session.actor?.name });
  return toolCallsSeenBy(session, kept);
}

/**
 * The size of another's answer and the order of its nodes tell of all that the other sees. So a caller from whom
 * anything is hidden gets only the calls of their own agents, and only while they still see all that those name.
 */
export function toolCallsSeenBy({ actor, credential, access }: Watcher, calls: readonly ToolCall[]): ToolCall[] {
  const isOwn = ({ agent }: ToolCall): boolean => agent === actor?.name;
  if (!access) {
    const mayKnowWho = !credential || credential.scope === 'admin';
    return calls.map((call) => (mayKnowWho || isOwn(call) ? call : { ...call, agent: undefined }));
  }
  const sights = sightsOf(access);
  return calls.filter(
    (call) => isOwn(call) && call.repos.every(sights) && call.nodes.every(({ repo, path }) => sights(repo)?.sees(path)),
  );
}

/** On a platform each replica of the query service hears every call, and keeps the latest in memory. */
export async function keepToolCalls(bus: Bus): Promise<Subscription> {
  let kept: ToolCall[] = [];
  const subscriptions = await Promise.all([
    bus.subscribe('tool_calls', (calls) => (kept = [...kept, ...calls].slice(-KEPT_TOOL_CALLS))),
    bus.serve('query.tool_calls', async (wanted) => latestCalls(kept, wanted)),
  ]);
  return { close: async () => void (await Promise.all(subscriptions.map((each) => each.close()))) };
}
