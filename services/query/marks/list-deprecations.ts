import type * as z from 'zod';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { CODE_EDGE_TYPES, type GraphNode, pathOfId } from '../../../contracts/graph.ts';
import type { BlindSpots } from '../../../contracts/operations/answer.ts';
import type { Deprecation, listDeprecations } from '../../../contracts/operations/marks/list-deprecations.ts';
import { blindSpotsFor, familyOf } from '../../../graph/answers/blind-spots.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { pathFilter } from '../../../graph/answers/targets.ts';
import { oneLine, viewOf } from '../../../graph/answers/views.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { dependenciesOn } from '../../../graph/dependents.ts';
import { consumersOfSymbols } from '../../../graph/organisation/exports.ts';
import { inEach, organisationOf } from '../../../graph/organisation/members.ts';
import { answerAcross, blindSpotsAcross } from '../../../graph/organisation/span.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { unresolvedUses } from '../uses.ts';
import { replacementNameIn, replacementOf } from './replacement.ts';

const LISTED_USES = 3;
const LONGEST_ADVICE = 240;

type Input = InputOf<typeof listDeprecations>;
type Use = Deprecation['uses'][number];

export async function answerDeprecations(call: Call, input: Input): Promise<z.output<typeof listDeprecations.output>> {
  const { project, repo, path } = input;
  const isOfProject = project !== undefined && repo === undefined;
  if (isOfProject && path !== undefined)
    throw new CodeatlasError('invalid_input', 'With a project, path needs a repo.');
  const own = isOfProject ? undefined : await call.locate(repo);
  const organisation = await organisationOf(call, { project, own });
  const read = (context: Context): Promise<Found> => deprecationsIn(context, input);
  const found = own ? [await call.read(own, read)] : [];
  const members = own ? [] : await inEach(call, organisation.members, read);

  const all = [...found, ...members.map(({ result }) => result)]
    .flatMap(({ deprecations }) => deprecations)
    .sort((a, b) => b.use_count - a.use_count || compareText(a.repository, b.repository) || compareText(a.id, b.id));
  const summary = {
    of: own?.repository.name ?? `project ${organisation.project}`,
    still_used: all.filter(({ use_count }) => use_count > 0).length,
    blind_spots: found[0]?.blindSpots ?? blindSpotsAcross(members, ({ blindSpots }) => blindSpots),
  };
  return answerAcross(call, organisation, all.length, new Pager(input).window(all), (deprecations) => ({
    body: { ...summary, deprecations },
    cited: [
      own?.repository.name ?? [],
      ...deprecations.map((each) => [each, ...each.uses].map(({ repository }) => repository)),
    ].flat(),
  }));
}

interface Found {
  deprecations: Deprecation[];
  blindSpots: BlindSpots | undefined;
}

async function deprecationsIn(context: Context, { project, path }: Input): Promise<Found> {
  const { graph, repository } = context;
  const includes = await pathFilter(context, path);
  const nodes = (await graph.markedNodes()).filter(
    (node) => node.marks!.deprecated !== undefined && (includes?.(node.path) ?? true),
  );
  const paths = distinct(nodes.map((node) => node.path));
  const symbols = nodes.filter(({ type }) => type !== 'File');
  const names = distinct(symbols.filter(({ role }) => role !== 'constructor').map(({ name }) => name));
  const [inside, outside, unresolved, blindSpots] = await Promise.all([
    usesInside(context, nodes),
    symbols.length > 0 ? consumersOfSymbols(context, symbols, { project }) : undefined,
    unresolvedUses(context, names, paths).then((sites) => groupBy(sites, ({ name }) => name)),
    // What was not read may hold deprecations, and uses of those that are known.
    blindSpotsFor(context, [...names, 'deprecated']),
  ]);
  const consumers = groupBy(
    outside?.consumers.filter(({ kind, via }) => kind !== 'import' && via?.as !== 'base') ?? [],
    ({ target }) => target,
  );

  const deprecations = nodes.map(async (node): Promise<Deprecation> => {
    const consumed = consumers.get(node.id) ?? [];
    const certain = consumed.flatMap(({ repository: user, from, path: file, line, evidence }) =>
      evidence === 'heuristic' ? [] : { repository: user, from, path: file, line, evidence },
    );
    const uses = inReadingOrder([...certain, ...(inside.get(node.id) ?? [])], repository.name);
    const sites = unresolved.get(node.name)?.filter(({ from }) => familyOf(pathOfId(from)) === familyOf(node.path));
    const advice = node.marks!.deprecated!;
    const name = replacementNameIn(advice);
    const replacement = name && (await replacementOf(graph, node, name));
    return {
      ...viewOf(node),
      repository: repository.name,
      advice: oneLine(advice, LONGEST_ADVICE),
      ...(name && { replacement: { name, ...(replacement && { node: viewOf(replacement) }) } }),
      use_count: uses.length,
      outside_count: uses.filter((use) => use.repository !== repository.name).length,
      heuristic_count: consumed.length - certain.length + (sites?.flatMap(({ lines }) => lines).length ?? 0),
      uses: uses.slice(0, LISTED_USES),
    };
  });
  return { deprecations: await Promise.all(deprecations), blindSpots };
}

/** By the id of what is used. A call of a base method is no use of its override, and an import is no use of a symbol. */
async function usesInside({ graph, repository }: Context, nodes: GraphNode[]): Promise<Map<string, Use[]>> {
  const { dependencies } = await dependenciesOn(graph, nodes, CODE_EDGE_TYPES);
  const counting = dependencies.filter(({ edge: { type, from }, target, via }) => {
    const isOwn = from === target || from.startsWith(`${target}.`);
    // Of the uses of a class, only instantiation runs its constructor.
    const reaches = via?.as === 'class' ? type === 'CALLS' : via?.as !== 'base';
    return !isOwn && reaches && (type !== 'IMPORTS' || target === pathOfId(target));
  });
  const usesOf = ({ edge: { from, lines, evidence } }: (typeof counting)[number]): Use[] =>
    lines.map((line) => ({ repository: repository.name, from, path: pathOfId(from), line, evidence }));
  return new Map([...groupBy(counting, ({ target }) => target)].map(([id, all]) => [id, all.flatMap(usesOf)]));
}

/** A line counts once. */
function inReadingOrder(uses: Use[], own: string): Use[] {
  const rank = ({ repository, path }: Use): number => (isTestPath(path) ? 2 : 0) + Number(repository === own);
  const lines = groupBy(uses, ({ repository, path, line }) => `${repository}\n${path}\n${line}`);
  return [...lines.values()]
    .map(([first]) => first!)
    .sort(
      (a, b) =>
        rank(a) - rank(b) || compareText(a.repository, b.repository) || compareText(a.path, b.path) || a.line - b.line,
    );
}
