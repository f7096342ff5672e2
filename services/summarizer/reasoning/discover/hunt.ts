import { type GraphEdge, type GraphNode, pathOfId } from '../../../../contracts/graph.ts';
import type { Candidate, Connection, Member } from '../../../../contracts/operations/reasoning/discover-feature.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { viewOf } from '../../../../graph/answers/views.ts';
import { compareText, distinct, groupBy } from '../../../../graph/collections.ts';
import { dependenciesOn } from '../../../../graph/dependents.ts';
import { symbolsIn } from '../../../../graph/nodes.ts';
import { folderOf } from '../../../../graph/tree.ts';
import { searchRepository } from '../../../../graph/search/search-repository.ts';
import type { Word } from '../words.ts';
import { byScore, type Match, matchesIn, rankedMatches } from '../matches.ts';

const SEARCHED_HITS = 60;
/** One node must have this share of a description, and its names this much of it. */
const LEAST_SHARE = 0.55;
const LEAST_NAMED = 0.1;
/** When its own name has none of the words, its class and path must have more. */
const LEAST_NAMED_AROUND = 0.3;
/** In so short a description every word counts, unless it weighs less than this. */
const FEW_WORDS = 3;
const MOST_LACKING = 0.15;
/** Of the best match's score, for a further core member: in its folder or linked to it, or anywhere else. */
const NEAR_CORE = 0.8;
const FAR_CORE = 0.95;
const MOST = { core: 5, entry: 3, support: 4, others: 5, neighbourFiles: 40 };
const USES = ['CALLS', 'REFERENCES', 'EXTENDS'] as const;

export interface Hunt {
  /** Entries, then core, then support. There are none when nothing matches well enough. */
  members: Member[];
  /** The next best, which a model may add. */
  others: Candidate[];
  /** Among the members and the others. */
  links: Link[];
  nodes: Map<string, GraphNode>;
}

/** `target` differs from `to` when the use goes through a base or an alias. */
type Use = GraphEdge & { target: string };

export type Link = Extract<Connection, { source: 'graph' }>;

/** Finds the code that has a description's words together, then what leads into it and what it rests on. */
export async function hunt(
  context: Context,
  description: string,
  words: readonly Word[],
  paths: ReadonlySet<string>,
): Promise<Hunt> {
  const { hits } = await searchRepository(context, description, {
    limit: SEARCHED_HITS,
    includes: (path) => paths.has(path),
  });
  const ranked = await rankedMatches(context, hits, words);
  const passing = ranked.filter((match) => isEnough(match, words.length)).slice(0, 4 * MOST.core);
  const [best] = passing;
  if (!best)
    return { members: [], others: apart(ranked, [], MOST.others).map(candidateOf), links: [], nodes: new Map() };

  const touching = (await linksAround(context, [best.node])).flatMap(({ from, target }) => [from, target]);
  const isNear = ({ node }: Match): boolean =>
    folderOf(node.path) === folderOf(best.node.path) || touching.some((id) => holds(node.id, id));
  // Code beside the best match needs fewer of the words, since it does another part of the work.
  const beside = ranked.filter(
    (match) => isNear(match) && match.fit >= NEAR_CORE * best.fit && match.named >= best.named / 2,
  );
  const core = apart([best, ...beside, ...passing.filter(({ fit }) => fit >= FAR_CORE * best.fit)], [], MOST.core);

  const around = (
    await linksAround(
      context,
      core.map(({ node }) => node),
    )
  ).filter(({ from, target }) => paths.has(pathOfId(from)) && paths.has(pathOfId(target)));
  const isCore = (id: string): boolean => core.some(({ node }) => holds(node.id, id));
  const neighbours = distinct([
    ...core.map(({ node }) => node.path),
    ...around.flatMap(({ from, target }) => [pathOfId(from), pathOfId(target)]).sort(),
  ]);
  const matches = await matchesIn(context, neighbours.slice(0, MOST.neighbourFiles), words);
  const matchesOf = (ids: string[]): Match[] =>
    distinct(ids)
      .flatMap((id) => matches.get(id) ?? [])
      .sort(byScore);

  const users = matchesOf(
    around.filter(({ target, type }) => isCore(target) && type !== 'EXTENDS').map(({ from }) => from),
  ).filter(({ node }) => node.type !== 'Property' && node.type !== 'Type' && node.type !== 'Interface');
  // A user that has none of the words is still the way in, if there is no better one.
  const likely = users.filter(({ node, words: found }) => node.role === 'route' || found.length > 0);
  const entry = apart(likely.length > 0 ? likely : users.slice(0, 1), core, MOST.entry);
  const used = matchesOf(
    around.filter(({ from, type }) => isCore(from) && type !== 'REFERENCES').map(({ target }) => target),
  );
  const isOwnHelper = ({ node }: Match): boolean => core.some((each) => each.node.path === node.path);
  const support = apart(
    used.filter((match) => match.own > 0 || isOwnHelper(match)),
    [...core, ...entry],
    MOST.support,
  );
  const chosen = [...entry, ...core, ...support];
  const others = apart([...users, ...used, ...passing].sort(byScore), chosen, MOST.others);

  const nodes = [...chosen, ...others].map(({ node }) => node);
  return {
    members: Object.entries({ entry, core, support }).flatMap(([role, list]) =>
      list.map((match): Member => ({
        ...candidateOf(match),
        role: role as Member['role'],
        source: 'graph',
        ...(match.isBySummary && { by_summary: true }),
      })),
    ),
    others: others.map(candidateOf),
    links: linksAmong(nodes, await linksAround(context, nodes)),
    nodes: new Map(nodes.map((node) => [node.id, node])),
  };
}

function isEnough({ share, named, own, lacking, words }: Match, described: number): boolean {
  const hasMost = 2 * words.length > described && (described > FEW_WORDS || lacking <= MOST_LACKING);
  return hasMost && share >= LEAST_SHARE && named >= (own > 0 ? LEAST_NAMED : LEAST_NAMED_AROUND);
}

/** Whether an id is this symbol or lies inside it. A file stands only for its own top-level code. */
function holds(outer: string, id: string): boolean {
  return id === outer || (outer !== pathOfId(outer) && id.startsWith(`${outer}.`));
}

/** The first few that neither hold nor lie in one another, or in one that is taken. */
function apart(matches: readonly Match[], taken: readonly Match[], most: number): Match[] {
  const kept: Match[] = [];
  for (const match of matches) {
    if (kept.length === most) break;
    const { id } = match.node;
    if (![...taken, ...kept].some(({ node }) => holds(node.id, id) || holds(id, node.id))) kept.push(match);
  }
  return kept;
}

function candidateOf({ node, share, words }: Match): Candidate {
  return { ...viewOf(node), match: Number(share.toFixed(2)), words };
}

/** The uses of these nodes and by them, those of a class's members included. */
async function linksAround({ graph }: Context, nodes: readonly GraphNode[]): Promise<Use[]> {
  const classes = nodes.filter(({ type }) => type === 'Class');
  const inner = (await symbolsIn(graph, distinct(classes.map(({ path }) => path)))).filter(({ id }) =>
    classes.some((each) => id.startsWith(`${each.id}.`)),
  );
  const ids = [...nodes, ...inner].map(({ id }) => id);
  const [{ dependencies }, toInner, outgoing] = await Promise.all([
    dependenciesOn(graph, nodes, USES),
    graph.edgesTo(
      inner.map(({ id }) => id),
      ['CALLS'],
    ),
    graph.edgesFrom(ids, USES),
  ]);
  const direct = [...toInner, ...outgoing].map((edge) => ({ ...edge, target: edge.to }));
  return [...dependencies.map(({ edge, target }) => ({ ...edge, target })), ...direct];
}

/** One for each pair: a call if there is one, and the first in its file. */
function linksAmong(nodes: readonly GraphNode[], edges: readonly Use[]): Link[] {
  const holderOf = (id: string): string | undefined => nodes.find((node) => holds(node.id, id))?.id;
  const links = edges
    .flatMap(({ type, lines, evidence, ...edge }): Link | never[] => {
      const [from, to] = [holderOf(edge.from), holderOf(edge.target)];
      return from && to && from !== to
        ? {
            source: 'graph',
            from,
            to,
            edge: { type, from: edge.from, to: edge.to, path: pathOfId(from), lines, evidence },
          }
        : [];
    })
    .sort(
      (a, b) => compareText(a.edge.type, b.edge.type) || a.edge.lines[0]! - b.edge.lines[0]! || compareText(a.to, b.to),
    );
  return [...groupBy(links, ({ from, to }) => `${from}\n${to}`).values()].map(([first]) => first!);
}
