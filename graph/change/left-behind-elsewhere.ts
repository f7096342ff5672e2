import { shortName } from '../../contracts/operations/answer.ts';
import type { Context } from '../answers/context.ts';
import { groupBy } from '../collections.ts';
import { connect, connectionsAmong, withWholeNames } from '../contacts/connections.ts';
import { contactsOf, type ContactType } from '../contacts/contacts.ts';
import { consumersOfNames, demandIn, exportNamesOf, locatedOf, resolutionsOf } from '../organisation/exports.ts';
import { type Organisation, organisationOf } from '../organisation/members.ts';
import { ledgerOf, packagesOf } from '../organisation/publishers.ts';
import type { Comparison } from './comparison.ts';
import { droppedTables } from './dropped-tables.ts';
import { calleeNamesOf, fateOf, faultOf, type LeftBehind, localNamesOf, resignedIn, textsOf } from './left-behind.ts';
import { callsOn } from './signatures.ts';

/** What a consumer is told when a key loses its last provider. */
const LOSSES: Partial<Record<ContactType, (name: string) => string>> = {
  Endpoint: (name) => `calls ${name}, which is no longer served`,
  Topic: (name) => `listens to ${name}, which is no longer published`,
  Table: (name) => `uses the table ${name}, which is no longer defined`,
};

export interface Elsewhere {
  /** How many other repositories were looked at. */
  repositories: number;
  found: LeftBehind[];
}

/** The lines of other repositories, as last indexed, that the change breaks. `context` is that of the stored graph. */
export async function leftBehindElsewhere(context: Context, comparison: Comparison): Promise<Elsewhere> {
  const organisation = await organisationOf(context.call, { own: locatedOf(context), asIndexed: true });
  const repositories = organisation.members.filter(({ repository }) => repository.id !== context.repository.id).length;
  if (repositories === 0) return { repositories, found: [] };
  const found = [
    ...(await throughExports(context, comparison, organisation)),
    ...(await throughKeys(context, comparison, organisation)),
  ];
  return { repositories, found: found.filter(({ repository }) => repository !== context.repository.name) };
}

async function throughExports(
  { call }: Context,
  comparison: Comparison,
  organisation: Organisation,
): Promise<LeftBehind[]> {
  const { before, after } = comparison;
  const packages = packagesOf(await ledgerOf(before));
  const wanted = packages.length === 0 ? [] : [...(await demandIn(call, organisation, packages)).byName.keys()];
  if (wanted.length === 0) return [];

  const leadsOn = new Set(
    (await resolutionsOf(after, wanted))
      .filter(({ resolution }) => resolution.symbols.length + resolution.onward.length > 0)
      .map(({ name }) => name),
  );
  const lost = wanted.filter((name) => !leadsOn.has(name));
  const formerIds = (await resolutionsOf(before, lost)).flatMap(({ resolution }) => resolution.symbols);
  const formers = new Map((await before.graph.nodesById(formerIds)).map((node) => [node.id, node]));
  const stillThere = new Set((await after.graph.nodesById(formerIds)).map(({ id }) => id));
  const resigned = new Map(resignedIn(comparison).map((each) => [each.former.id, each]));
  const consumersOf = async (
    nodes: Parameters<typeof exportNamesOf>[1],
    names: string[],
  ): ReturnType<typeof consumersOfNames> =>
    nodes.length === 0 ? [] : consumersOfNames(call, organisation, await exportNamesOf(before, nodes, names), packages);

  const found = (await consumersOf([...formers.values()], lost)).map(
    ({ repository, from, path, line, target, evidence }): LeftBehind => {
      const node = formers.get(target)!;
      const fate = stillThere.has(target) ? 'is no longer exported' : fateOf(comparison, node);
      const certain = evidence !== 'heuristic' && node.type !== 'Property';
      return { repository, id: from, path, line, target, reason: `uses ${shortName(target)}, which ${fate}`, certain };
    },
  );
  const callers = await consumersOf(
    [...resigned.values()].map(({ former }) => former),
    [...leadsOn],
  );
  for (const [name, uses] of groupBy(callers, ({ repository }) => repository)) {
    const member = organisation.members.find(({ repository }) => repository.name === name)!;
    const calls = uses.filter(({ kind, via }) => kind === 'call' && via?.as !== 'base');
    const texts = await call.read(member, (other) =>
      textsOf(
        other,
        calls.map(({ path }) => path),
      ),
    );
    for (const { from, path, line, target, via, evidence } of calls) {
      const [change, source] = [resigned.get(target)!, texts.get(path)];
      const written =
        source &&
        callsOn(source, line, [...calleeNamesOf(change.former, via?.id), ...localNamesOf(source, change.former.name)]);
      const faults = written?.flatMap((each) => faultOf(each, change, true) ?? []) ?? [
        { reason: 'may not fit its new parameters', certain: false },
      ];
      for (const { reason, certain } of faults.slice(0, 1)) {
        const place = { repository: name, id: from, path, line, target };
        found.push({
          ...place,
          reason: `calls ${shortName(target)} and ${reason}`,
          certain: certain && evidence !== 'heuristic',
        });
      }
    }
  }
  return found;
}

/** Connections are known for stored graphs alone, so this looks for the lost keys among those that others consume. */
async function throughKeys(
  { call, repository }: Context,
  comparison: Comparison,
  organisation: Organisation,
): Promise<LeftBehind[]> {
  const { before, after } = comparison;
  const dropped = await droppedTables(comparison);
  const keysOf = async (side: Context): Promise<string[]> =>
    (await contactsOf(side)).all.flatMap(({ type, role, name }) =>
      LOSSES[type] && role === 'provides' ? `${type} ${name}` : [],
    );
  const remaining = new Set(await keysOf(after));
  if (dropped.size === 0 && (await keysOf(before)).every((key) => remaining.has(key))) return [];

  const { parties } = await connectionsAmong(call, organisation.members);
  const partiesWith = async (side: Context): Promise<typeof parties> => {
    const result = await contactsOf(side);
    return withWholeNames(
      call,
      parties.map((party) => (party.member.repository.id === repository.id ? { ...party, result } : party)),
    );
  };
  const placeOf = ({ type, consumer }: ReturnType<typeof connect>[number]): string =>
    `${type}\n${consumer.repository}\n${consumer.path}\n${consumer.line}`;
  const served = new Set(connect(await partiesWith(after)).map(placeOf));
  return connect(await partiesWith(before)).flatMap((connection) => {
    const { type, name, consumer, provider, certain } = connection;
    const drop = type === 'Table' ? dropped.get(name) : undefined;
    if (!LOSSES[type] || provider.repository !== repository.name || (!drop && served.has(placeOf(connection))))
      return [];
    return {
      repository: consumer.repository,
      id: consumer.symbol,
      path: consumer.path,
      line: consumer.line,
      target: drop?.symbol ?? provider.contact.handler ?? provider.symbol,
      reason: drop ? `uses the table ${name}, which ${drop.path} drops or renames` : LOSSES[type](name),
      // A table outlives the code that defined it.
      certain: certain && (type !== 'Table' || !!drop),
    };
  });
}
