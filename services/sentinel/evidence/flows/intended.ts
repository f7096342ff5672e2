import type { Step } from '../../../../contracts/decisions.ts';
import { type GraphEdge, pathOfId } from '../../../../contracts/graph.ts';
import { shortName } from '../../../../contracts/operations/answer.ts';
import type { Expectation } from '../../../../contracts/operations/evidence/shapes.ts';
import { entryPointsOf } from '../../../../graph/analysis/entry-points.ts';
import { blindSpotsFor } from '../../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { compareText, distinct } from '../../../../graph/collections.ts';
import { outcomeOf } from '../../../../graph/intent/checks.ts';
import type { PlacedDecision } from '../../../../graph/intent/decisions.ts';
import type { FoundMention } from '../../../../graph/intent/mentions.ts';
import { linesOf, type Place } from '../../../../graph/intent/pins.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { type Callers, callersOf } from './callers.ts';

/** A step of a decision, held against the code. */
export interface IntendedStep extends Step<FoundMention>, Pick<Expectation, 'outcome' | 'reason' | 'is_absent'> {
  /** The calls that lead to it, from an earlier step or from the caller that it shares with one. */
  edges?: GraphEdge[];
}

type Link = Pick<IntendedStep, 'outcome' | 'reason' | 'is_absent' | 'edges'>;

interface Station extends Callers {
  place: Place;
}

/** Further up, `main` is a caller of everything. */
const MAX_SHARED_DEPTH = 2;

/** Each step must exist, and be joined by calls to the steps before it. */
export async function intendedSteps(context: Context, decision: PlacedDecision): Promise<IntendedStep[]> {
  const steps: IntendedStep[] = [];
  const earlier: Station[] = [];
  let hasHole = false;
  for (const step of decision.steps) {
    const { symbol } = step;
    if (!symbol?.now) {
      steps.push({ ...step, ...(await absence(context, decision, symbol)) });
      hasHole = true;
      continue;
    }
    const station = await stationAt(context, symbol.now);
    const link =
      earlier.length === 0
        ? { outcome: 'holds' as const, reason: `${shortName(symbol.now.id)} exists` }
        : ((await linkTo(context, station, earlier)) ?? (await unlinked(context, decision, station, hasHole)));
    steps.push({ ...step, ...link });
    earlier.push(station);
    hasHole = false;
  }
  return steps;
}

/** What is not there is still to come, unless it was there once or a person said that the work is done. */
export function lackOf(
  { status }: PlacedDecision,
  mentions: readonly FoundMention[],
): Pick<Link, 'outcome' | 'is_absent'> {
  const wasThere = status === 'implemented' || mentions.some(({ state }) => state === 'gone');
  return { outcome: wasThere ? 'broken' : 'missing', is_absent: true };
}

async function absence(context: Context, decision: PlacedDecision, symbol: FoundMention | undefined): Promise<Link> {
  if (!symbol) return { outcome: 'prose' };
  const { verdict, reason } = await outcomeOf(context, { kind: 'symbol_exists', symbol });
  return verdict === 'broken' ? { ...lackOf(decision, [symbol]), reason } : { outcome: 'not_checked', reason };
}

/** A class or an object is reached when any part of it is. */
async function stationAt(context: Context, place: Place): Promise<Station> {
  const isWhole = place.type === 'Class' || place.type === 'Variable';
  const parts = isWhole
    ? (await context.graph.nodesInFiles([place.path])).filter(({ parent }) => parent === place.id)
    : [];
  return { place, ...(await callersOf(context, [place.id, ...parts.map(({ id }) => id)])) };
}

async function linkTo(context: Context, station: Station, earlier: readonly Station[]): Promise<Link | undefined> {
  const previous = earlier.at(-1)!;
  const name = shortName(station.place.id);
  const isIn = (id: string, { place }: Station): boolean => `${id}.`.startsWith(`${place.id}.`);
  const routes = [...station.routes];
  const fromStep = earlier
    .toReversed()
    .map((step) => routes.find(([id]) => isIn(id, step)))
    .find(Boolean);
  const isNear = (edges: GraphEdge[] = []): boolean => edges.length > 0 && edges.length <= MAX_SHARED_DEPTH;
  const found = fromStep ?? routes.find(([id, { edges }]) => isNear(edges) && isNear(previous.routes.get(id)?.edges));
  if (!found) {
    const isReturn = [...previous.routes.keys()].some((id) => isIn(id, station));
    return isReturn ? { outcome: 'holds', reason: `${name} leads to the step before it` } : undefined;
  }
  const [caller, { edges }] = found;
  // The caller may reach either step in several ways. Any one of them in the right order will do.
  const uses = await context.graph.edgesFrom([caller], ['CALLS', 'REFERENCES']);
  const usesOf = ({ routes: ways }: Station): GraphEdge[] => uses.filter(({ to }) => to !== caller && ways.has(to));
  const [before] = isIn(caller, previous) ? [] : usesOf(previous).sort((a, b) => a.lines[0]! - b.lines[0]!);
  const [own] = usesOf(station).sort((a, b) => b.lines.at(-1)! - a.lines.at(-1)!);
  if (own && before && own.lines.at(-1)! < before.lines[0]!) {
    const order = `${shortName(caller)} has ${name} at line ${own.lines.at(-1)}, before ${shortName(previous.place.id)} at line ${before.lines[0]}`;
    return (await runsFirst(context, own, before))
      ? { outcome: 'broken', reason: order, edges }
      : { outcome: 'not_checked', reason: `${order}, but they may run in either order`, edges };
  }
  return { outcome: 'holds', reason: `${shortName(caller)} leads to ${name}`, edges };
}

/** Lines give the order of two calls only when both are plain statements of one block. */
async function runsFirst(context: Context, first: GraphEdge, second: GraphEdge): Promise<boolean> {
  if (first.type !== 'CALLS' || second.type !== 'CALLS') return false;
  const path = pathOfId(first.from);
  const lines = (await linesOf(context, [path])).get(path)!.slice(first.lines.at(-1)! - 1, second.lines[0]);
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const isPlain = (line: string): boolean => !/=>|\b(?:lambda|function|if|else|case)\b|^\s*[.?:]/.test(line);
  return (
    isPlain(lines[0]!) &&
    isPlain(lines.at(-1)!) &&
    indents[0] === indents.at(-1) &&
    indents.every((indent) => indent >= indents[0]!)
  );
}

async function unlinked(context: Context, decision: PlacedDecision, station: Station, hasHole: boolean): Promise<Link> {
  const reason = `no call joins ${shortName(station.place.id)} to the steps before it`;
  const doubt = hasHole ? 'the step before it names no code that exists' : await doubtAbout(context, station);
  return doubt ? { outcome: 'not_checked', reason: `${reason}, but ${doubt}` } : { ...lackOf(decision, []), reason };
}

/** How a step might be reached though no edge shows it. */
async function doubtAbout(context: Context, { routes, isCut }: Station): Promise<string | undefined> {
  if (isCut) return 'it has too many callers to follow';
  const { graph } = context;
  const ids = [...routes.keys()];
  const nodes = (await graph.nodesById(ids)).filter(({ type }) => type !== 'File');
  const names = nodes.map(({ name }) => name);
  const [entries, sites, blindSpots] = await Promise.all([
    entryPointsOf(context),
    graph.unresolvedByName(names),
    blindSpotsFor(context, names, distinct(ids.map(pathOfId))),
  ]);
  const entry =
    nodes.find(({ role }) => role === 'route') ??
    entries.find(({ id }) => ids.some((each) => pathOfId(each) === id || `${each}.`.startsWith(`${id}.`))) ??
    // A decorator may hand its function to a framework.
    nodes.find(({ signature }) => signature?.startsWith('@'));
  const start = entry?.id ?? ids.find((id) => pathOfId(id) === id);
  if (start) return `${shortName(start)} may be started from outside`;
  const [site] = sites.filter(({ from }) => !isTestPath(pathOfId(from))).sort((a, b) => compareText(a.from, b.from));
  if (site) return `${pathOfId(site.from)}:${site.lines[0]} has an unresolved use of ${site.name}`;
  return blindSpots && `${blindSpots.files[0]!.path} could not be read whole`;
}
