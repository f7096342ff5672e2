import { CodeatlasError } from '../../../contracts/errors.ts';
import { symbolId } from '../../../contracts/graph.ts';
import { freshnessOfCopy } from '../../../contracts/imported.ts';
import type { ToolCall } from '../../../contracts/live-events.ts';
import { KEPT_TOOL_CALLS } from '../../../contracts/live.ts';
import type { Dashboard, getDashboard } from '../../../contracts/operations/briefs/get-dashboard.ts';
import { choicesOf, type Repository } from '../../../contracts/repository.ts';
import { isNotIndexed } from '../../../contracts/store.ts';
import { highestFirst } from '../../../graph/analysis/centrality.ts';
import { fileGraphOf, usersIn } from '../../../graph/analysis/file-graph.ts';
import type { Call, Located } from '../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { remembered } from '../../../graph/answers/remember.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { nodeMap } from '../../../graph/nodes.ts';
import { answerStatus } from '../handlers/get-status.ts';
import { toolCallsOf } from '../live/tool-calls.ts';
import { unpaged } from './unpaged.ts';

type Input = InputOf<typeof getDashboard>;
type Measured = ToolCall & Pick<Dashboard['calls'][number], 'files'>;

const URGENCY = ['stale', 'not_indexed', 'fresh', 'unchecked'];

export async function answerDashboard(call: Call, { repo, rows }: Input): Promise<Dashboard> {
  const shown = await shownOf(call, repo);
  let { note } = shown;
  const graph =
    shown.located &&
    (await call
      .read(shown.located, (context) => graphOf(context, rows))
      .catch((error: unknown) => {
        if (!isNotIndexed(error)) throw error;
        note = error.message;
        return undefined;
      }));
  const known = await call.store.repositories();
  const repositories = await statesOf(call, known, shown.located);
  const calls = await measuredCalls(call, known, shown.located?.repository.name);
  return {
    graph,
    note,
    repository_count: repositories.length,
    repositories: repositories.slice(0, rows),
    tools: [...groupBy(calls, ({ tool }) => tool).values()]
      .map(toolOf)
      .sort((a, b) => b.calls - a.calls || compareText(a.tool, b.tool)),
    calls: calls.slice(0, rows).map(({ at, tool, outcome, milliseconds, bytes, nodes, files }) => ({
      at,
      tool,
      outcome,
      milliseconds,
      bytes,
      first: nodes[0]?.id,
      files,
    })),
  };
}

/** Where the caller's folder means no repository, the first stands in, so that the others can be reached from it. */
async function shownOf(call: Call, repo: string | undefined): Promise<{ located?: Located; note?: string }> {
  try {
    return { located: await call.locate(repo) };
  } catch (error) {
    if (repo !== undefined || !(error instanceof CodeatlasError && error.code === 'invalid_input')) throw error;
    const [first] = (await call.store.repositories()).map(({ name }) => name).sort(compareText);
    if (first === undefined) return { note: choicesOf([]) };
    return { located: await call.locate(first), note: 'No repository was named, so this is the first.' };
  }
}

async function graphOf(context: Context, rows: number): Promise<NonNullable<Dashboard['graph']>> {
  const { indexed_at, files, languages, nodes, edges, unresolved } = await statusOf(context);
  const connected = await connectedIn(context);
  const symbols = connected.symbols.slice(0, rows);
  const found = await nodeMap(
    context.graph,
    symbols.map(([id]) => id),
  );
  return {
    repository: context.header,
    indexed_at,
    files,
    languages,
    nodes,
    edges,
    unresolved,
    top_files: connected.files.slice(0, rows),
    top_symbols: symbols.flatMap(([id, used_by]) => {
      const node = found.get(id);
      return node ? { id, path: node.path, line: node.start, used_by } : [];
    }),
  };
}

const statusOf = remembered((context: Context) => answerStatus(unpaged(context)));

const connectedIn = remembered(async (context: Context) => {
  const graph = await fileGraphOf(context);
  const [users, uses] = [usersIn(graph), groupBy(graph.links, ({ from }) => from)];
  const files = graph.paths
    .map((path) => ({ path, used_by: users.get(path) ?? 0, uses: uses.get(path)?.length ?? 0 }))
    .filter((file) => file.used_by + file.uses > 0)
    .sort((a, b) => b.used_by + b.uses - a.used_by - a.uses || compareText(a.path, b.path));
  const used = graph.links.flatMap(({ to, names }) => names.map((name) => symbolId(to, name)));
  const counts = [...groupBy(used, (id) => id)].map(([id, { length }]) => [id, length] as const);
  return { files, symbols: [...highestFirst(counts)] };
});

async function statesOf(
  { store }: Call,
  known: readonly Repository[],
  shown: Located | undefined,
): Promise<Dashboard['repositories']> {
  const ids = known.flatMap(({ id, isRemote }) => (isRemote ? id : []));
  const [generations, remotes] = await Promise.all([store.generations(), store.records.getMany('remote', ids)]);
  return known
    .map((repository): Dashboard['repositories'][number] => {
      const { id, name, isRemote } = repository;
      const generation = generations.get(id);
      const freshness =
        id === shown?.repository.id ? shown.freshness : isRemote && freshnessOfCopy(repository, remotes.get(id));
      return {
        name,
        revision: generation?.revision,
        branch: generation?.branch,
        state: !generation ? 'not_indexed' : !freshness ? 'unchecked' : freshness.fresh ? 'fresh' : 'stale',
        stale_reason: freshness && !freshness.fresh ? freshness.reason : undefined,
      };
    })
    .sort((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state) || compareText(a.name, b.name));
}

/** A call gets the size of its files only if each of them can be read now. Nothing is estimated. */
async function measuredCalls(call: Call, known: readonly Repository[], name: string | undefined): Promise<Measured[]> {
  const calls = (await toolCallsOf(call, KEPT_TOOL_CALLS)).filter(
    ({ repos }) => repos.length === 0 || repos.includes(name ?? ''),
  );
  const sizes = new Map<string, ReadonlyMap<string, number | undefined>>();
  const generations = await call.store.generations();
  for (const [repo, nodes] of groupBy(
    calls.flatMap((each) => each.nodes),
    (node) => node.repo,
  )) {
    const repository = known.find((each) => each.name === repo);
    if (!repository || !generations.has(repository.id)) continue;
    const paths = distinct(nodes.map(({ path }) => path));
    sizes.set(repo, await call.read({ repository, freshness: { fresh: true } }, (context) => sizesOf(context, paths)));
  }
  return calls.map((each) => {
    const files = new Map(each.nodes.map(({ repo, path }) => [`${repo}//${path}`, sizes.get(repo)?.get(path)]));
    const bytes = [...files.values()].reduce<number>((sum, size) => sum + (size ?? NaN), 0);
    return files.size > 0 && !Number.isNaN(bytes) ? { ...each, files: { count: files.size, bytes } } : each;
  });
}

const knownSizes = remembered(async (_context: Context) => new Map<string, number | undefined>());

async function sizesOf(context: Context, paths: readonly string[]): Promise<ReadonlyMap<string, number | undefined>> {
  const sizes = await knownSizes(context);
  const unread = paths.filter((path) => !sizes.has(path));
  const sources = unread.length > 0 ? await context.graph.sources(unread) : undefined;
  for (const path of unread) sizes.set(path, sources!.has(path) ? Buffer.byteLength(sources!.get(path)!) : undefined);
  return sizes;
}

function toolOf(calls: readonly Measured[]): Dashboard['tools'][number] {
  const compared = calls.filter(({ files }) => files);
  const sum = (sizes: number[]): number => sizes.reduce((total, size) => total + size, 0);
  return {
    tool: calls[0]!.tool,
    calls: calls.length,
    not_ok: calls.filter(({ outcome }) => outcome !== 'ok').length,
    median_milliseconds: calls.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b)[calls.length >> 1]!,
    bytes: sum(calls.map(({ bytes }) => bytes)),
    compared: {
      calls: compared.length,
      answer_bytes: sum(compared.map(({ bytes }) => bytes)),
      file_bytes: sum(compared.map(({ files }) => files!.bytes)),
    },
  };
}
