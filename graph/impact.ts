import {
  ALIAS,
  type EdgeType,
  type Evidence,
  type GraphNode,
  pathOfId,
  qualifiedNameOfId,
} from '../contracts/graph.ts';
import type { Via } from '../contracts/operations/uses.ts';
import type { GraphReader } from '../contracts/store.ts';
import { compareText, distinct } from './collections.ts';
import { dependenciesOn, type Dependency, implicitSuperCalls } from './dependents.ts';
import { nodeMap } from './nodes.ts';
import { isTestPath } from './search/path-roles.ts';
import { isTemplate, MOST_TEMPLATES, namingsOf } from './templates.ts';
import { inlineTestsAmong, testCodeAmong } from './test-code.ts';

/** The users of this many nodes are followed at each distance. Past a hub, the rest would be the whole repository. */
export const MAX_FOLLOWED = 300;

const USES: EdgeType[] = ['CALLS', 'REFERENCES', 'EXTENDS', 'IMPLEMENTS'];
/** An importer or an override is affected by a change itself, but not by what merely depends on the change. */
const TIES: EdgeType[] = ['IMPORTS', 'OVERRIDES'];
const WEAKNESS = { exact: 0, inferred: 1, heuristic: 2 };

/** A node that depends on a change, and its first step towards it. */
export interface Reach {
  id: string;
  line: number;
  distance: number;
  /** The weakest on the whole way. */
  evidence: Evidence | 'heuristic';
  type: EdgeType;
  to: string;
  via?: Via;
  /** It is another name for `to`. */
  alias?: boolean;
  /** It is a test that lies in one of the product's files. */
  isInlineTest?: boolean;
  /** It is affected only on instances of these classes. */
  receivers?: readonly string[];
  /** The step after this one, unless `to` is what changed. */
  next?: Reach;
}

export interface Spread {
  reached: Reach[];
  /** The names that the changed nodes go by. */
  names: string[];
  /** How many nodes were left unfollowed because their level was too wide. */
  cut: number;
  /** How many nodes at the last distance could have users of their own. */
  frontier: number;
  /** How many templates were past the number whose names are searched for at one distance. */
  unsearchedTemplates: number;
}

/** Breadth first from what changed. `known` are users at distance 1 that no edge shows, because their target is gone. */
export async function spreadOf(
  graph: GraphReader,
  changed: readonly GraphNode[],
  known: readonly Reach[],
  depth: number,
): Promise<Spread> {
  const reached = new Map<string, Reach>();
  const starts = new Set(changed.map((node) => node.id));
  /** With the classes on whose instances alone each is affected, if there are such. */
  const followed = new Map<string, readonly string[] | undefined>();
  const spread: Omit<Spread, 'reached'> = { names: [], cut: 0, frontier: 0, unsearchedTemplates: 0 };
  let nodes = changed;
  let level = new Map<string, Reach>();

  for (let distance = 1; distance <= depth; distance++) {
    const types = distance === 1 ? [...USES, ...TIES] : USES;
    const receiversOf = (id: string): readonly string[] | undefined => followed.get(id);
    const written = await dependenciesOn(graph, nodes, types, receiversOf);
    const dependencies = [...written.dependencies, ...(await implicitSuperCalls(graph, written.standIns, receiversOf))];
    if (distance === 1) spread.names = written.names;
    const owners = await ownersOfFields(graph, dependencies);
    const steps = dependencies.map(({ edge, target, via, receivers }): Reach => {
      const next = level.get(target);
      const evidence = next && WEAKNESS[next.evidence] > WEAKNESS[edge.evidence] ? next.evidence : edge.evidence;
      const alias = edge.type === 'REFERENCES' && edge.detail === ALIAS;
      const id = (!alias && owners.get(edge.from)) || edge.from;
      return { id, line: edge.lines[0]!, distance, evidence, type: edge.type, to: target, via, alias, receivers, next };
    });
    const templates = nodes.flatMap(({ type, path }) => (type === 'File' && isTemplate(path) ? path : [])).sort();
    spread.unsearchedTemplates += Math.max(0, templates.length - MOST_TEMPLATES);
    for (const { from: id, line, template: to } of await namingsOf(graph, templates.slice(0, MOST_TEMPLATES)))
      steps.push({ id, line, distance, evidence: 'heuristic', type: 'REFERENCES', to, next: level.get(to) });
    steps.sort((a, b) => WEAKNESS[a.evidence] - WEAKNESS[b.evidence]);

    level = new Map();
    for (const step of distance === 1 ? [...steps, ...known] : steps) {
      if (starts.has(step.id)) continue;
      if (!reached.has(step.id)) reached.set(step.id, step);
      // The users of an alias are among these steps already.
      if (TIES.includes(step.type) || step.alias || (step.id === pathOfId(step.id) && !isTemplate(step.id))) continue;
      const earlier = followed.has(step.id) ? followed.get(step.id) : [];
      // A node is followed again when more instances turn out to be affected.
      if (!earlier || step.receivers?.every((id) => earlier.includes(id))) continue;
      followed.set(step.id, step.receivers && distinct([...earlier, ...step.receivers]));
      if (!level.has(step.id)) level.set(step.id, step);
    }
    if (level.size === 0) break;
    if (distance === depth) {
      const isTest = await testCodeAmong(graph, [...level.keys()]);
      spread.frontier = [...level.keys()].filter((id) => !isTest(id)).length;
      break;
    }
    const ids = level.size > MAX_FOLLOWED ? productFirst([...level.keys()]).slice(0, MAX_FOLLOWED) : [...level.keys()];
    spread.cut += level.size - ids.length;
    nodes = [...(await nodeMap(graph, ids)).values()].filter((node) => !marksOwnMember(node, level.get(node.id)!));
  }
  for (const id of await inlineTestsAmong(graph, [...reached.keys()])) reached.get(id)!.isInlineTest = true;
  return { ...spread, reached: withoutCoveredImports([...reached.values()]) };
}

/**
 * A field of an inline type or an object, such as `delay` in `wait(options: { delay: Duration })`, is seldom named by
 * anyone. What depends on it is the function or variable that it is written in.
 */
async function ownersOfFields(graph: GraphReader, dependencies: Dependency[]): Promise<Map<string, string>> {
  const owners = new Map<string, string>();
  let pending = dependencies
    .filter(({ edge }) => edge.type === 'REFERENCES' && qualifiedNameOfId(edge.from)?.includes('.'))
    .map(({ edge }) => ({ field: edge.from, holder: edge.from }));
  while (pending.length > 0) {
    const nodes = await nodeMap(
      graph,
      pending.map(({ holder }) => holder),
    );
    pending = pending.flatMap(({ field, holder }) => {
      const { type, parent } = nodes.get(holder) ?? {};
      if (type === 'Function' || type === 'Method' || type === 'Variable') owners.set(field, holder);
      return type === 'Property' && parent ? { field, holder: parent } : [];
    });
  }
  return owners;
}

/** A line such as `save.alters_data = True` in a class body does not make every user of the class depend on `save`. */
function marksOwnMember(node: GraphNode, { type, to }: Reach): boolean {
  return node.type === 'Class' && type === 'REFERENCES' && to.startsWith(`${node.id}.`);
}

function productFirst(ids: string[]): string[] {
  return ids
    .map((id) => ({ id, test: Number(isTestPath(pathOfId(id))) }))
    .sort((a, b) => a.test - b.test || compareText(a.id, b.id))
    .map(({ id }) => id);
}

/** That a file imports the change says nothing more once one of its symbols is known to use it. */
function withoutCoveredImports(reached: Reach[]): Reach[] {
  const using = new Set(
    reached.filter((reach) => reach.distance === 1 && reach.type !== 'IMPORTS').map((reach) => pathOfId(reach.id)),
  );
  return reached.filter((reach) => reach.type !== 'IMPORTS' || reach.evidence === 'heuristic' || !using.has(reach.id));
}
