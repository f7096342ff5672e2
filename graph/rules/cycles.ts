import { knotsThrough } from '../analysis/cycles.ts';
import type { Import } from '../analysis/import-kinds.ts';
import { groupBy } from '../collections.ts';
import type { Breach, Checking } from './breach.ts';

const MOST_NAMED_STEPS = 6;

/**
 * Each governed file on a loop of imports is one breach, so a knot that grows gives new ones and one that shrinks gives
 * none. A loop counts also where it leaves the rule's paths.
 */
export async function cyclesIn({ context: { graph }, rule, files }: Checking): Promise<Breach[]> {
  const asked = new Set(files.map(({ path }) => path));
  const { no_cycles } = rule.settings;
  return (await knotsThrough(graph, asked, no_cycles === true ? 'eager' : no_cycles!)).flatMap((knot) => {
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
