import { pathOfId } from '../../../../contracts/graph.ts';
import { MORE_INSIDE, TIE_KINDS, type TieKind } from '../../../../contracts/map.ts';
import type {
  getOrganisationEdge,
  getOrganisationMap,
  MapEdge,
  MapNode,
  MapProof,
} from '../../../../contracts/operations/structure/map.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../../graph/answers/context.ts';
import { Pager } from '../../../../graph/answers/pager.ts';
import { compareText, groupBy } from '../../../../graph/collections.ts';
import { connectionsAmong } from '../../../../graph/contacts/connections.ts';
import type { Connection } from '../../../../graph/contacts/kind.ts';
import { demandFor } from '../../../../graph/organisation/demand.ts';
import { publishersIn } from '../../../../graph/organisation/exports.ts';
import {
  acrossRepositories,
  inEach,
  type Organisation,
  organisationOf,
} from '../../../../graph/organisation/members.ts';
import { packagesOf } from '../../../../graph/organisation/publishers.ts';
import { answerAcross, spanOf } from '../../../../graph/organisation/span.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { repositoryPart } from '../outline.ts';
import { moreNode } from './describe.ts';
import { folded, ROOM } from './fold.ts';
import { PROOF_BYTES, withCode } from './questions.ts';

/** One line of one repository that depends on another. */
interface Link {
  from: string;
  to: string;
  kind: TieKind;
  proof: MapProof;
}

/** A config key that two repositories read does not make one depend on the other. */
const MEETINGS: Partial<Record<Connection['type'], { kind: TieKind; verb: string }>> = {
  Endpoint: { kind: 'endpoint', verb: 'requests' },
  Topic: { kind: 'topic', verb: 'subscribes to' },
  Table: { kind: 'table', verb: 'queries' },
};

const partsAcross = acrossRepositories(repositoryPart);

export async function answerOrganisationMap(
  call: Call,
  input: InputOf<typeof getOrganisationMap>,
): Promise<FoundOf<typeof getOrganisationMap>> {
  const { organisation, links, shown, rest } = await organisationDrawing(call, input);
  const parts = new Map(
    (await partsAcross(call, organisation.members)).map(({ header: { name }, result }): [string, MapNode] => [
      name,
      { ...result, id: name, name, level: 'repository', place: 'inside' },
    ]),
  );
  const hidden = rest.flatMap((name) => parts.get(name) ?? []);
  const listed = hidden.map(({ id, level, name, path, lines }) => ({ id, level, name, path, lines }));
  const nodes = [
    ...shown.flatMap((name) => parts.get(name) ?? []),
    ...moreNode(
      MORE_INSIDE,
      'inside',
      listed,
      hidden.reduce((sum, { files }) => sum + files, 0),
    ),
  ];
  const edges = [...groupBy(links, ({ from, to }) => `${from}\n${to}`).values()]
    .map(edgeOf)
    .sort((a, b) => b.total - a.total || compareText(a.from, b.from) || compareText(a.to, b.to));
  const page = { total: nodes.length, offset: 0, count: nodes.length };
  return { span: spanOf(organisation, shown), page, nodes, edges, notes: [] };
}

export async function answerOrganisationEdge(
  call: Call,
  input: InputOf<typeof getOrganisationEdge>,
): Promise<FoundOf<typeof getOrganisationEdge>> {
  const { organisation, links } = await organisationDrawing(call, input);
  const all = links
    .filter(({ from, to }) => from === input.from && to === input.to)
    .sort((a, b) => Number(isGuess(a)) - Number(isGuess(b)) || inPlaceOrder(a.proof, b.proof))
    .map(({ proof }) => proof);
  const byRepository = groupBy(new Pager(input).window(all, PROOF_BYTES), ({ repository }) => repository);
  const read = await inEach(
    call,
    organisation.members.filter(({ repository }) => byRepository.has(repository.name)),
    async (context, { repository }) => {
      const own = byRepository.get(repository.name)!;
      return (await withCode(context, own)).map((proof, at) => [own[at]!, proof] as const);
    },
  );
  const quoted = new Map(read.flatMap(({ result }) => result));
  const window = new Pager(input).window(all, PROOF_BYTES).map((proof) => quoted.get(proof) ?? proof);
  return answerAcross(call, organisation, all.length, window, (proofs) => ({
    body: { proofs },
    cited: proofs.map(({ repository }) => repository!),
  }));
}

/** The most connected repositories get a node. Links run between nodes. */
async function organisationDrawing(
  call: Call,
  { project, unfolded, within }: InputOf<typeof getOrganisationMap>,
): Promise<{ organisation: Organisation; links: Link[]; shown: string[]; rest: string[] }> {
  const organisation = await organisationOf(call, { project });
  const names = organisation.members.map(({ repository }) => repository.name);
  const members = new Set(names);
  const all = [...(await contactLinks(call, organisation)), ...(await packageLinks(call, organisation))].filter(
    ({ from, to, proof }) => from !== to && members.has(from) && members.has(to) && !isTestPath(proof.path),
  );
  const ends = groupBy(
    all.filter((link) => !isGuess(link)).flatMap(({ from, to }) => [from, to]),
    (name) => name,
  );
  const degreeOf = (name: string): number => ends.get(name)?.length ?? 0;
  const ranked = names.sort((a, b) => degreeOf(b) - degreeOf(a) || compareText(a, b));
  const { shown, rest } = folded(ranked, unfolded ? ROOM.unfolded : ROOM.whole, within ? [within] : []);
  const hidden = new Set(rest);
  const nodeOf = (name: string): string => (hidden.has(name) ? MORE_INSIDE : name);
  const links = all.map((link) => ({ ...link, from: nodeOf(link.from), to: nodeOf(link.to) }));
  return { organisation, links: links.filter(({ from, to }) => from !== to), shown, rest };
}

async function contactLinks(call: Call, { members }: Organisation): Promise<Link[]> {
  const { connections } = await connectionsAmong(call, members);
  return connections
    .filter(({ isToDeclaration }) => !isToDeclaration)
    .flatMap(({ type, name, consumer, provider, certain, reason }) => {
      const meeting = MEETINGS[type];
      if (!meeting) return [];
      const proof: MapProof = {
        repository: consumer.repository,
        id: consumer.symbol,
        path: consumer.path,
        line: consumer.line,
        verb: meeting.verb,
        target: name,
        provider: { repository: provider.repository, id: provider.symbol, path: provider.path, line: provider.line },
        evidence: certain ? consumer.contact.evidence : 'heuristic',
        reason,
      };
      return { from: consumer.repository, to: provider.repository, kind: meeting.kind, proof };
    });
}

async function packageLinks(call: Call, organisation: Organisation): Promise<Link[]> {
  const publishers = await publishersIn(call, organisation);
  const demand = await demandFor(
    call,
    publishers,
    publishers.parties.flatMap(({ result }) => packagesOf(result)),
  );
  return [...demand.byName].flatMap(([name, arrivals]) =>
    publishers.of(name).flatMap(({ party, publication }) => {
      const doubt = publishers.doubtAbout(name, party.member.repository.identity, publication);
      return arrivals.flatMap(({ repository, uses }) =>
        uses.map(({ from, line, evidence }): Link => ({
          from: repository,
          to: party.header.name,
          kind: 'package',
          proof: {
            repository,
            id: from,
            path: pathOfId(from),
            line,
            verb: 'uses',
            target: name,
            evidence: doubt ? 'heuristic' : evidence,
            ...(doubt && { reason: doubt }),
          },
        })),
      );
    }),
  );
}

/** Guesses count only towards an edge that has nothing else. */
function edgeOf(links: readonly Link[]): MapEdge {
  const is_heuristic = links.every(isGuess);
  const counted = is_heuristic ? links : links.filter((link) => !isGuess(link));
  const counts = TIE_KINDS.map((kind) => ({ kind, count: counted.filter((link) => link.kind === kind).length }));
  const { from, to } = links[0]!;
  return {
    from,
    to,
    total: counted.length,
    counts: counts.filter(({ count }) => count > 0),
    ...(is_heuristic && { is_heuristic }),
  };
}

function isGuess({ proof }: Link): boolean {
  return proof.evidence === 'heuristic';
}

function inPlaceOrder(a: MapProof, b: MapProof): number {
  return (
    compareText(a.repository!, b.repository!) ||
    compareText(a.path, b.path) ||
    a.line - b.line ||
    compareText(a.target, b.target)
  );
}
