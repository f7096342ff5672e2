import type { Crossing, Touched } from '../../../../contracts/operations/impact-keys.ts';
import type { followChange, Followed } from '../../../../contracts/operations/integration/follow-change.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { InputOf } from '../../../../graph/answers/context.ts';
import { demandIn } from '../../../../graph/organisation/exports.ts';
import { organisationOf } from '../../../../graph/organisation/members.ts';
import { spanOf } from '../../../../graph/organisation/span.ts';
import { followBeyond, ownersBeyond } from '../../impact/beyond.ts';
import type { Outreach } from '../../impact/outreach.ts';
import { providersOf } from '../../impact/outside.ts';
import { defaultDepth, FOLLOWED } from '../../impact/profiles.ts';
import { type AtCopy, placedAtCopy } from './copy.ts';

/** No repository has this name, or this identity. */
const UNKNOWN_TREE = 'the working tree';
const UNKNOWN_TREE_NOTE =
  'The platform does not index this checkout. It knows who uses its packages, but could not tell for its endpoints, topics and tables.';

/** The platform's half of an answer about a working tree. Its copy of that tree only tells where the keys lead. */
export async function answerFollowing(call: Call, input: InputOf<typeof followChange>): Promise<Followed> {
  const { repo, packages, edge, project, profile = 'all', depth = defaultDepth(profile) } = input;
  const own = repo === undefined ? undefined : await call.locate(repo);
  const organisation = await organisationOf(call, { project, own });
  const nothing = { demand: [], crossings: [], downstream: [], chains: [], owners: [], notes: [], is_unknown: false };
  if (!edge) {
    const demand = [...(await demandIn(call, organisation, packages)).byName.keys()].sort();
    return { ...nothing, span: spanOf(organisation, []), demand };
  }

  const copy = [...organisation.members, ...organisation.outsiders].find(
    ({ repository }) => repository.id === own?.repository.id,
  );
  const members = copy && !organisation.members.includes(copy) ? [...organisation.members, copy] : organisation.members;
  const searched = { ...organisation, members };
  const atCopy: AtCopy = copy
    ? await call.read(copy, (context) => placedAtCopy(context, edge))
    : { keys: new Map(), formerKeys: [], formerExports: [], named: [], unmatched: [UNKNOWN_TREE_NOTE] };
  const { name: repository = UNKNOWN_TREE, identity = UNKNOWN_TREE } = copy?.repository ?? {};
  const exports = edge.exports.map((each) => ({ ...each, publisher: { ...each.publisher, identity } }));
  const origin: Outreach = {
    repository,
    keys: [...atCopy.keys.keys(), ...atCopy.formerKeys],
    exports: FOLLOWED[profile].includes('Export') ? [...atCopy.formerExports, ...exports] : [],
    packages,
  };
  const providers =
    edge.named && (await providersOf(call, repository, searched, { ...edge.named, contacts: atCopy.named }));

  const origins = [...(providers ?? []), origin];
  const beyond = await followBeyond(call, searched, origins, {}, { depth, profile, project }, repository);
  const crossings = beyond.crossings.map((crossing) => ({ ...crossing, from: nearEnd(crossing, repository, atCopy) }));
  const ends = [...crossings.flatMap(({ from, to }) => [from, to]), ...beyond.chains];
  return {
    ...nothing,
    ...beyond,
    crossings,
    span: spanOf(
      searched,
      ends.map((end) => end.repository),
    ),
    owners: await ownersBeyond(call, searched, beyond, repository),
    notes: [...atCopy.unmatched, ...beyond.notes],
    is_unknown: edge.named !== undefined && !providers,
  };
}

/** A crossing starts where the working tree has the key, or says that it has it no longer. */
function nearEnd({ from, type, name }: Crossing, repository: string, atCopy: AtCopy): Crossing['from'] {
  if (from.repository !== repository) return from;
  const isIt = (key: Touched): boolean =>
    key.type === type && key.id === from.id && key.path === from.path && key.line === from.line;
  const isGone = atCopy.formerKeys.some((key) => isIt(key) && (type !== 'Topic' || key.name === name));
  if (isGone) return { ...from, verb: `no longer ${from.verb}` };
  const { path = from.path, line = from.line } = [...atCopy.keys].find(([key]) => isIt(key))?.[1] ?? {};
  return { ...from, path, line };
}
