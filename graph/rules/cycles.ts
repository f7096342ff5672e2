import { knotsIn } from '../analysis/cycles.ts';
import { type Import, IMPORT_KINDS, importsOf } from '../analysis/import-kinds.ts';
import { pathOfId, qualifiedNameOfId } from '../../contracts/graph.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { importsModule } from '../edges.ts';
import type { Breach, Checking } from './breach.ts';

const MOST_NAMED_STEPS = 6;

/**
 * Each governed file on a loop of imports is one breach, so a knot that grows gives new ones and one that shrinks gives
 * none. A loop counts also where it leaves the rule's paths.
 */
export async function cyclesIn({ context: { graph }, rule, files }: Checking): Promise<Breach[]> {
  const asked = new Set(files.map(({ path }) => path));
  const arcs = (await graph.edgesOfType('IMPORTS')).filter(importsModule);
  const knotted = knotsIn(arcs)
    .filter((knot) => knot.some(({ from }) => asked.has(from)))
    .flat();
  const named = await graph.edgesFrom(distinct(knotted.map(({ from }) => from)), ['IMPORTS']);
  const names = groupBy(named, ({ from, to }) => `${from}\n${pathOfId(to)}`);
  const links = knotted.map(({ from, to, lines }) => ({
    from,
    to,
    importLines: lines,
    names: names.get(`${from}\n${to}`)!.flatMap((edge) => qualifiedNameOfId(edge.to) ?? []),
  }));
  const { no_cycles } = rule.settings;
  const weakest = IMPORT_KINDS.indexOf(no_cycles === true ? 'eager' : no_cycles!);
  const imports = (await importsOf(graph, links)).filter(({ kind }) => IMPORT_KINDS.indexOf(kind) <= weakest);
  imports.sort((a, b) => a.line - b.line || compareText(a.to, b.to));
  return knotsIn(imports).flatMap((knot) => {
    const leaving = groupBy(knot, ({ from }) => from);
    return [...leaving.keys()].filter((path) => asked.has(path)).map((path) => breachOf(shortestLoop(path, leaving)));
  });
}

function shortestLoop(start: string, leaving: ReadonlyMap<string, Import[]>): Import[] {
  const arrivals = new Map<string, Import>();
  const reached = [start];
  for (let at = 0; !arrivals.has(start); at++) {
    for (const arc of leaving.get(reached[at]!)!) {
      if (!arrivals.has(arc.to) && reached.push(arc.to)) arrivals.set(arc.to, arc);
    }
  }
  const loop = [arrivals.get(start)!];
  while (loop.at(-1)!.from !== start) loop.push(arrivals.get(loop.at(-1)!.from)!);
  return loop.reverse();
}

function breachOf([first, ...rest]: Import[]): Breach {
  const steps = rest.slice(0, MOST_NAMED_STEPS).map(({ from, line }) => `${from}:${line}`);
  if (rest.length > steps.length) steps.push(`${rest.length - steps.length} more`);
  const message = `is in an import cycle: ${[...steps, 'back here'].join(' -> ')}`;
  return { path: first!.from, line: first!.line, message, subject: 'a cycle' };
}
