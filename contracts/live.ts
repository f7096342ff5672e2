import type { Bus } from './bus.ts';
import type { Change, ToolCall } from './live-events.ts';
import type { Operation } from './operation.ts';

declare module './bus.ts' {
  interface Events {
    /** `owner` is the id or identity of the repository that it is about. */
    stored: { what: Change; owner?: string };
    /** Oldest first. */
    tool_calls: ToolCall[];
  }

  interface Requests {
    /** The calls that are still kept, newest first. */
    'query.tool_calls': { message: { limit: number; agent?: string }; reply: ToolCall[] };
  }
}

/** Reaches the other processes of an installation: through NATS on a platform, and through files on one machine. */
export type Channel = Pick<Bus, 'publish' | 'subscribe'>;

/** What a tool gave: its output, with the text if that is at hand, or its failure. */
export type ToolResult = { output: unknown; text?: string } | { error: unknown };
export type Answered = { operation: Operation; agent?: string; milliseconds: number } & ToolResult;

export const KEPT_TOOL_CALLS = 1000;

export function latestCalls(
  oldestFirst: readonly ToolCall[],
  { limit, agent }: { limit: number; agent?: string },
): ToolCall[] {
  return oldestFirst
    .filter((call) => agent === undefined || call.agent === agent)
    .slice(-limit)
    .reverse();
}
