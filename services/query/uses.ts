import {
  type EdgeType,
  type GraphEdge,
  type GraphNode,
  pathOfId,
  possibleOverride,
  type UnresolvedSite,
} from '../../contracts/graph.ts';
import type { BlindSpots } from '../../contracts/operations/answer.ts';
import { type Use, USE_KINDS, type UsesAnswer, type Via } from '../../contracts/operations/uses.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { compareText, distinct } from '../../graph/collections.ts';
import { isBuilt } from '../../graph/file-kinds.ts';
import { nodeMap } from '../../graph/nodes.ts';
import { testCodeAmong } from '../../graph/test-code.ts';
import { lineReader } from '../../graph/sources.ts';
import { fileNameOf, moduleNameOf } from '../../graph/tree.ts';
import { familyOf } from '../../graph/answers/blind-spots.ts';
import type { Context } from '../../graph/answers/context.ts';
import { fixtureNotes, unusedNotes } from './unseen-uses.ts';
import { oneLine, viewOf } from '../../graph/answers/views.ts';

const MAX_CODE = 110;
const USUAL_LINE_BYTES = 90;

const KIND_OF_EDGE: Record<EdgeType, Use['kind']> = {
  CALLS: 'call',
  EXTENDS: 'subclass',
  IMPLEMENTS: 'implementation',
  OVERRIDES: 'override',
  REFERENCES: 'reference',
  CONTAINS: 'reference',
  IMPORTS: 'import',
  PROVIDES: 'reference',
  CONSUMES: 'reference',
};

/** The answer that callers, references and importers share: one entry for each line, with its code. */
export async function usesAnswer(
  context: Context,
  target: GraphNode,
  found: {
    resolved: { edge: GraphEdge; via?: Via }[];
    unresolved: UnresolvedSite[];
    blindSpots: BlindSpots | undefined;
    notes?: string[];
  },
): Promise<UsesAnswer> {
  const resolved = found.resolved.flatMap(({ edge, via }) =>
    edge.lines.map((line) => ({
      ...site(KIND_OF_EDGE[edge.type], edge.from, line),
      evidence: edge.evidence,
      ...(via && { via }),
      // Later imports of one package may name other modules of it.
      ...(edge.type === 'IMPORTS' && line === edge.lines[0] && { specifier: edge.detail }),
    })),
  );
  // A method's doubt about what it implements is no use of it.
  const isOwnHead = (from: string, line: number): boolean => from === target.id && line === target.start;
  const unresolved = found.unresolved.flatMap(({ kind, from, lines }) =>
    lines
      .filter((line) => kind !== 'reference' || !isOwnHead(from, line))
      .map((line) => ({ ...site(kind, from, line), evidence: 'heuristic' as const })),
  );
  const unordered = [...resolved, ...unresolved];
  const isTest = await testCodeAmong(
    context.graph,
    unordered.map(({ from }) => from),
  );
  const all = inReadingOrder(unordered, isTest);
  const totals = { call: 0, subclass: 0, implementation: 0, override: 0, reference: 0, import: 0, heuristic: 0 };
  for (const use of all) totals[use.evidence === 'heuristic' ? 'heuristic' : use.kind]++;

  const window = context.pager.window(all, USUAL_LINE_BYTES);
  const lineOf = await lineReader(
    context.graph,
    window.map((use) => use.path),
  );
  const shown = window.map((use) => ({ ...use, code: oneLine(lineOf(use.path, use.line) ?? '', MAX_CODE) }));
  const view = viewOf(target);
  const users = resolved.map(({ from }) => from);
  const notes = [
    ...(found.notes ?? []),
    ...fixtureNotes([target.path]),
    ...(await unusedNotes(context, target, users)),
  ];
  return context.answer(all.length, shown, (uses) => ({
    target: view,
    totals,
    notes,
    uses: uses.filter((use) => use.evidence !== 'heuristic'),
    heuristic: uses.filter((use) => use.evidence === 'heuristic'),
    blind_spots: found.blindSpots,
  }));
}

/** The unresolved calls and references of these names, in code that could reach one of `paths`. */
export async function unresolvedUses(
  { graph }: Context,
  names: readonly string[],
  paths: readonly string[],
): Promise<UnresolvedSite[]> {
  if (names.length === 0) return [];
  const families = new Set(paths.map(familyOf));
  // A build only repeats the uses in its sources.
  const isInReach = ({ from }: { from: string }): boolean =>
    families.has(familyOf(pathOfId(from))) && (!isBuilt(pathOfId(from)) || paths.some(isBuilt));
  const marks = new Map(names.map((name) => [possibleOverride(name), name]));
  const sites = (await graph.unresolvedByName([...names, ...marks.keys()])).filter(
    (site) => site.kind !== 'import' && isInReach(site),
  );
  const doubtful = sites.filter(({ name, from }) => marks.has(name) && paths.includes(pathOfId(from)));
  const indirect = await callsThroughInterfaces(graph, distinct(doubtful.map(({ name }) => marks.get(name)!)));
  return [
    ...sites.map((site) => ({ ...site, name: marks.get(site.name) ?? site.name })),
    ...indirect.filter(isInReach),
  ];
}

/** Any of them may reach a method that perhaps implements an interface. */
async function callsThroughInterfaces(graph: GraphReader, names: readonly string[]): Promise<UnresolvedSite[]> {
  if (names.length === 0) return [];
  const methods = (await graph.nodesByName(names)).filter(
    ({ type, name }) => type === 'Method' && names.includes(name),
  );
  const owners = await nodeMap(
    graph,
    methods.map(({ parent }) => parent!),
  );
  const declared = new Map(
    methods.filter(({ parent }) => owners.get(parent!)?.type === 'Interface').map(({ id, name }) => [id, name]),
  );
  const edges = await graph.edgesTo([...declared.keys()], ['CALLS']);
  return edges.map(({ from, to, lines }) => ({ kind: 'call', from, name: declared.get(to)!, lines }));
}

/** Whether the last part of an import's specifier could mean this file. */
export function mayImport({ name, from }: UnresolvedSite, path: string): boolean {
  const specifier = name.includes('/')
    ? name.replace(/\.[cm]?[jt]sx?$/, '').replace(/\/index$/, '')
    : name.replaceAll('.', '/');
  const isNamed = specifier.split(/[/\\]/).at(-1) === moduleNameOf(path) || fileNameOf(name) === fileNameOf(path);
  return isNamed && familyOf(pathOfId(from)) === familyOf(path);
}

function site(kind: Use['kind'], from: string, line: number): Pick<Use, 'kind' | 'from' | 'path' | 'line'> {
  return { kind, from, path: pathOfId(from), line };
}

/** Resolved before heuristic, then by kind, direct before indirect, and product code before tests. A line counts once. */
function inReadingOrder(uses: Omit<Use, 'code'>[], isTest: (id: string) => boolean): Omit<Use, 'code'>[] {
  const seen = new Set<string>();
  return uses
    .map((use) => ({
      use,
      rank:
        (use.evidence === 'heuristic' ? 100 : 0) +
        USE_KINDS.indexOf(use.kind) * 4 +
        (use.via && use.via.as !== 'class' ? 2 : 0) +
        Number(isTest(use.from)),
    }))
    .sort(
      (a, b) =>
        a.rank - b.rank ||
        compareText(a.use.path, b.use.path) ||
        a.use.line - b.use.line ||
        compareText(a.use.from, b.use.from) ||
        compareText(a.use.specifier ?? '', b.use.specifier ?? ''),
    )
    .map(({ use }) => use)
    .filter(({ from, line }) => !seen.has(`${line} ${from}`) && seen.add(`${line} ${from}`));
}
