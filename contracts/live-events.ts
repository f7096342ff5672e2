// The package's types spell these out, which the compiler does only for unions that have no name of their own.

/** What `GET /v1/events` sends. `alive` comes first, and again every `ALIVE_MILLISECONDS`. */
export type LiveEvent =
  | { type: 'alive' }
  | { type: 'changed'; what: 'graph' | 'records' | 'jobs' | 'repositories' | 'access'; repo?: string }
  | { type: 'progress'; repo: string; phase: 'scan' | 'parse' | 'link' | 'write'; done: number; total: number }
  | { type: 'tool_call'; call: ToolCall };

export const EVENT_STREAM = 'text/event-stream';
export const ALIVE_MILLISECONDS = 10_000;

/** `graph` covers all that shapes answers about code, such as groupings and summaries. */
export type Change = Extract<LiveEvent, { type: 'changed' }>['what'];

/** One call of a tool by an agent. It never holds an argument. */
export interface ToolCall {
  /** When it was answered, in ISO 8601. */
  at: string;
  tool: string;
  /** The person whose agent made it. Others see that only with the scope `admin`. */
  agent?: string;
  /** `ok`, `missed`, or an error's code. */
  outcome: string;
  milliseconds: number;
  /** Of the answer's text. */
  bytes: number;
  /** Those that the answer names. */
  repos: string[];
  /** The first that the answer names. */
  nodes: { repo: string; id: string; path: string }[];
}
