import { errorBodyOf } from '../../../contracts/error-body.ts';
import { pathOfId } from '../../../contracts/graph.ts';
import type { ToolCall } from '../../../contracts/live-events.ts';
import type { Answered, Channel } from '../../../contracts/live.ts';
import { isTool } from '../../../contracts/operation.ts';

const FLUSH_MILLISECONDS = 50;
const MOST_NODES = 20;
/** Past this many calls in one flush, the oldest are dropped. */
const MOST_PENDING = 200;

/** Notes agents' tool calls. All work on them is done after the answer has gone, for many at once. */
export class ToolCallRecorder {
  #pending: [at: number, answered: Answered][] = [];
  #timer?: NodeJS.Timeout;

  constructor(private readonly channel: Pick<Channel, 'publish'>) {}

  readonly record = (answered: Answered): void => {
    if (!isTool(answered.operation)) return;
    if (this.#pending.push([Date.now(), answered]) > MOST_PENDING) this.#pending.shift();
    this.#timer ??= setTimeout(() => void this.close(), FLUSH_MILLISECONDS).unref();
  };

  /** Sends what is pending. */
  async close(): Promise<void> {
    const pending = this.#pending.splice(0);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    try {
      if (pending.length) await this.channel.publish('tool_calls', pending.map(toolCallOf));
    } catch {
      // A lost event is no reason to fail.
    }
  }
}

function toolCallOf([at, answered]: [number, Answered]): ToolCall {
  const { operation, agent, milliseconds } = answered;
  const call = {
    at: new Date(at).toISOString(),
    tool: operation.name,
    agent,
    milliseconds: Math.round(milliseconds * 10) / 10,
  };
  if ('error' in answered) {
    const { code, message } = errorBodyOf(answered.error).error;
    return { ...call, outcome: code, bytes: Buffer.byteLength(message), repos: [], nodes: [] };
  }
  const { output, text = operation.render(output) } = answered;
  const isMiss = operation.missed?.(output);
  const { repos, nodes } = namedIn(output);
  // The candidates of a miss are only guesses at what was meant.
  return {
    ...call,
    outcome: isMiss ? 'missed' : 'ok',
    bytes: Buffer.byteLength(text),
    repos,
    nodes: isMiss ? [] : nodes,
  };
}

/** Answers name a place by a `path`, beside the `id` of its node or the symbol that a use comes `from`. */
function namedIn(output: unknown): Pick<ToolCall, 'repos' | 'nodes'> {
  const repos = new Set<string>();
  const nodes = new Map<string, ToolCall['nodes'][number]>();

  /** The ids of packages and keys start with a slash. */
  function note(repo: string | undefined, id: unknown): void {
    if (!repo || typeof id !== 'string' || id[0] === '/' || id === '.' || nodes.size >= MOST_NODES) return;
    nodes.set(`${repo}//${id}`, { repo, id, path: pathOfId(id) });
  }

  function visit(value: Record<string, unknown>, around: string | undefined): void {
    const { repository, path, route } = value;
    const repo = typeof repository === 'string' ? repository : ((repository as { name?: string })?.name ?? around);
    if (repo) repos.add(repo);
    // An impact names what changed only at the end of its routes.
    if (Array.isArray(route)) note(repo, route.at(-1)?.to);
    if (path) note(repo, [value.id, value.from].find((id) => typeof id === 'string' && pathOfId(id) === path) ?? path);
    for (const key in value) {
      const part = value[key];
      if (nodes.size >= MOST_NODES) return;
      if (typeof part === 'object' && part && key !== 'blind_spots') visit(part as typeof value, repo);
    }
  }

  visit(output as Record<string, unknown>, undefined);
  return { repos: [...repos], nodes: [...nodes.values()] };
}
