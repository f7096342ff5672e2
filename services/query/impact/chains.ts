import { type GraphNode, keyOfId, pathOfId } from '../../../contracts/graph.ts';
import type { Chain } from '../../../contracts/operations/impact-keys.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { compareText, groupBy } from '../../../graph/collections.ts';
import { MAX_FOLLOWED, type Reach, spreadOf } from '../../../graph/impact.ts';
import { nodeMap } from '../../../graph/nodes.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { contactsByCode, verbOf } from './touched.ts';

/** How many calls may lie between a function that a key affects and the query. */
const MOST_CALLS = 3;

/** A way from a key to a symbol, which is its last step. */
interface Trail {
  steps: Chain['steps'];
  certain: boolean;
}

/**
 * The ways from the readers of config keys to tables. A key bears on whatever uses its reader, as a query uses a
 * connection, and on what the reader calls, as with a switch.
 */
export async function chainsFrom(context: Context, readers: readonly Reach[], depth: number): Promise<Chain[]> {
  const { bySymbol } = await contactsByCode(context);
  const chains: Chain[] = [];
  for (const [key, starts] of groupBy(readers, ({ to }) => keyOfId(to)!.name)) {
    const { reached } = await spreadOf(context.graph, [], starts, depth);
    for (const [id, { steps, certain }] of await trailsOf(
      context,
      reached.filter(({ id }) => !isTestPath(pathOfId(id))),
    )) {
      const uses = groupBy(bySymbol.get(id) ?? [], (contact) => `${verbOf(contact)} ${contact.name}`);
      for (const contact of [...uses.values()].map(([first]) => first!)) {
        if (contact.type !== 'Table' || contact.role !== 'consumes') continue;
        const query = { id, path: contact.path, line: contact.lines[0]! };
        // A symbol that reads the key itself has two lines worth showing.
        const before = steps.length === 1 && steps[0]!.line !== query.line ? steps : steps.slice(0, -1);
        chains.push({
          repository: context.repository.name,
          key,
          steps: [...before, query],
          verb: verbOf(contact),
          table: contact.name,
          certain,
        });
      }
    }
  }
  return chains.sort(
    (a, b) =>
      compareText(a.key, b.key) ||
      a.steps.length - b.steps.length ||
      compareText(a.table, b.table) ||
      compareText(a.steps.at(-1)!.id, b.steps.at(-1)!.id),
  );
}

async function trailsOf({ graph }: Context, reached: Reach[]): Promise<Map<string, Trail>> {
  const nodes = await nodeMap(
    graph,
    reached.map(({ id }) => id),
  );
  const runs = (node: GraphNode | undefined): boolean => node?.type === 'Function' || node?.type === 'Method';
  const trails = new Map(reached.map((reach): [string, Trail] => [reach.id, { steps: stepsOf(reach), certain: true }]));
  const callers = [...trails].filter(([id]) => runs(nodes.get(id)));
  // A function that got the value from a variable holds it. One that called a reader may never pass anything on.
  const holds = ([, { steps }]: [string, Trail]): boolean => !steps.slice(0, -1).some(({ id }) => runs(nodes.get(id)));

  for (const certain of [true, false]) {
    let level = callers.filter((caller) => holds(caller) === certain).map(([id]) => id);
    for (let calls = 0; calls < MOST_CALLS && level.length > 0; calls++) {
      const edges = await graph.edgesFrom(level.sort().slice(0, MAX_FOLLOWED), ['CALLS']);
      level = [];
      for (const { from, to, lines } of edges.toSorted(
        (a, b) => compareText(a.from, b.from) || compareText(a.to, b.to),
      )) {
        if (trails.has(to)) continue;
        const { steps } = trails.get(from)!;
        const call = { ...steps.at(-1)!, line: lines[0]! };
        const before = steps.length === 1 ? steps : [...steps.slice(0, -1), call];
        trails.set(to, { steps: [...before, { id: to, path: pathOfId(to), line: 0 }], certain });
        level.push(to);
      }
    }
  }
  return trails;
}

function stepsOf({ id, line, next }: Reach): Chain['steps'] {
  return [...(next ? stepsOf(next) : []), { id, path: pathOfId(id), line }];
}
