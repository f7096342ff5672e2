import type { GraphNode } from '../../../contracts/graph.ts';
import { shortName } from '../../../contracts/operations/answer.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { choose } from '../../../graph/incidents/choose.ts';
import { fitsOf } from '../../../graph/incidents/fits.ts';
import { covers, type Goal } from '../../../graph/intent/goal.ts';
import { lookUp } from '../../../graph/lookup.ts';
import { isFunction, nodeMap } from '../../../graph/nodes.ts';
import { locatedOf } from '../../../graph/organisation/exports.ts';
import { isInlineTest } from '../../../graph/test-code.ts';
import { loadTraceReaders, readTrace } from '../../../languages/traces/read.ts';
import { stepsOf } from '../history/route-incident.ts';
import { filesNamedIn } from '../pages/ranking/steering.ts';
import { type Reading, SOURCES } from './reading.ts';

/** One sign that a file, or a symbol in it, is meant. The best hit of a search for the title weighs 1. */
export interface Lead {
  node: GraphNode;
  weight: number;
  reason: string;
  /** The line that a frame, a link or an edge points at. */
  line?: number;
  /** Its place gets at least this score, however little else speaks for its file. */
  least?: number;
}

export const NAMED = 'named';

const MOST_NAMES = 40;
const MOST_NAMESAKES = 3;
/** What fails is often a small helper, and the fault lies with its caller. */
const INNERMOST_FRAMES = [0.95, 0.92, 0.7];
const WEIGHTS = { frame: 1.5, required: 2, file: 0.8, symbol: { title: 0.8, prose: 0.5, code: 0.2 }, tie: 0.45 };

/** What the text points at outright, by kind of sign. */
export async function namedLeads(
  context: Context,
  reading: Reading,
  isWanted: (path: string) => boolean,
): Promise<Lead[][]> {
  const symbols: Lead[][] = [];
  for (const source of SOURCES)
    symbols.push(await symbolLeads(context, reading[source], WEIGHTS.symbol[source], isWanted));
  return [
    await frameLeads(context, reading.text, isWanted),
    await fileLeads(context, reading, isWanted),
    ...symbols,
    await tieLeads(context, symbols.slice(0, 2).flat(), isWanted),
  ];
}

/** Where a text names several functions, the fault often lies in the one that calls them. */
async function tieLeads(
  { graph }: Context,
  named: readonly Lead[],
  isWanted: (path: string) => boolean,
): Promise<Lead[]> {
  const calls = await graph.edgesTo(distinct(named.map(({ node }) => node.id)), ['CALLS']);
  const ties = [...groupBy(calls, ({ from }) => from)]
    .map(([id, edges]) => ({ id, names: distinct(edges.map(({ to }) => shortName(to).split('.').at(-1)!)).sort() }))
    .filter(({ names }) => names.length > 1);
  const nodes = await nodeMap(
    graph,
    ties.map(({ id }) => id),
  );
  return ties.flatMap(({ id, names }) => {
    const node = nodes.get(id);
    const weight = WEIGHTS.tie * Math.min(names.length - 1, 3);
    return node && isWanted(node.path) ? { node, weight, reason: `calls ${names.slice(0, 4).join(', ')}` } : [];
  });
}

async function frameLeads(context: Context, text: string, isWanted: (path: string) => boolean): Promise<Lead[]> {
  const trace = readTrace(text, await loadTraceReaders());
  if (!trace) return [];
  const failures = trace.failures.slice(0, 10).map((each) => ({ ...each, frames: each.frames.slice(0, 50) }));
  const steps = stepsOf(trace.reader, failures);
  const member = { ...locatedOf(context), generation: context.graph.generation };
  const fits = await fitsOf(context, trace.reader, steps);
  return choose(
    steps,
    fits.map((all) => all.map((fit) => ({ ...fit, member }))),
  )
    .flatMap(({ candidates, isTrusted }) => (isTrusted && candidates.length === 1 ? candidates : []))
    .filter(({ node }) => isWanted(node.path))
    .map(({ node, line }, depth) => ({
      node,
      line,
      weight: WEIGHTS.frame / (1 + depth / 2),
      least: INNERMOST_FRAMES[depth],
      reason: `${depth === 0 ? 'innermost frame' : 'a frame'} of the trace${line ? `, at line ${line}` : ''}`,
    }));
}

async function fileLeads(
  context: Context,
  { task, text }: Reading,
  isWanted: (path: string) => boolean,
): Promise<Lead[]> {
  const { tree, graph } = context;
  const required = task.paths.filter(({ role, places }) => role === 'required' && places.length === 1);
  const weightOf = (path: string): number =>
    required.some((named) => covers(named, path)) ? WEIGHTS.required : WEIGHTS.file;
  // Frames have been judged already, by more than their paths.
  const said = text.replace(/^[^\S\n]*(?:File "|at ).*/gm, '');
  const mentioned = filesNamedIn(
    said,
    tree.files.map(({ path }) => path),
  ).filter(isWanted);
  const leads: Lead[] = [];
  for (const node of await graph.nodesById(distinct([...required.flatMap(({ places }) => places), ...mentioned]))) {
    const after = said
      .split(node.name)
      .slice(1)
      .map((rest) => /^(?:#L|:)(\d+)|^::([\w.]*\w)/.exec(rest))
      .find(Boolean);
    const [inner] = after ? await lookUp(context, node.path + after[0].replace('#L', ':'), ['symbol', 'file']) : [];
    const line = inner && after![1] ? Number(after![1]) : undefined;
    // A report's lines are those of the version that its writer had.
    const doubt = line && !task.text.includes(node.name + after![0]) ? ', which may have moved since' : '';
    leads.push({
      node: inner ?? node,
      line,
      weight: weightOf(node.path),
      reason: line ? `named, by line ${line}${doubt}` : NAMED,
    });
  }
  return leads;
}

async function symbolLeads(
  context: Context,
  { names }: Goal,
  weight: number,
  isWanted: (path: string) => boolean,
): Promise<Lead[]> {
  const leads: Lead[] = [];
  const lastOf = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
  // Most names in pasted code are not this repository's, and one question sorts those out.
  const known = new Set((await context.graph.nodesByName(distinct([...names].map(lastOf)))).map(({ name }) => name));
  for (const name of [...names].filter((each) => known.has(lastOf(each))).slice(0, MOST_NAMES)) {
    // In `client.send` the first part is often a variable of the reporter's own.
    for (const text of distinct([name, lastOf(name)])) {
      const all = (await lookUp(context, text, ['symbol'])).filter(
        (node) => isWanted(node.path) && !isInlineTest(node),
      );
      if (all.length === 0) continue;
      // Fields and options often take the name of the function that they hold.
      const found = all.some(isFunction) ? all.filter(isFunction) : all;
      // A plain word may be meant as a word.
      const share = (/^\p{Ll}+$/u.test(text) ? 0.5 : 1) / Math.sqrt(found.length);
      if (found.length <= MOST_NAMESAKES)
        leads.push(...found.map((node) => ({ node, weight: weight * share, reason: NAMED })));
      break;
    }
  }
  return leads;
}
