import { CodeatlasError, messageOf } from '../../../../contracts/errors.ts';
import type { Crossing, Touched } from '../../../../contracts/operations/impact-keys.ts';
import type { Edge, Followed } from '../../../../contracts/operations/integration/follow-change.ts';
import type { Span } from '../../../../contracts/operations/organisation/span.ts';
import type { Platform } from '../../../../contracts/platform.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { contactsOf } from '../../../../graph/contacts/contacts.ts';
import type { Reach } from '../../../../graph/impact.ts';
import { resolutionsOf } from '../../../../graph/organisation/exports.ts';
import { organisationOf } from '../../../../graph/organisation/members.ts';
import { ledgerOf, packagesOf } from '../../../../graph/organisation/publishers.ts';
import { followBeyond } from '../../impact/beyond.ts';
import type { Change } from '../../impact/change.ts';
import { unknownKey } from '../../impact/key-target.ts';
import type { Outside } from '../../impact/keys.ts';
import { exportsWanted } from '../../impact/outreach.ts';
import { knownOf, providersOf } from '../../impact/outside.ts';
import { FOLLOWED, type Question } from '../../impact/profiles.ts';
import { touchedBy, touchedOf } from '../../impact/touched.ts';

/** Follows the impact through the working tree's own keys here, and has the platform follow it from there. */
export async function impactWithPlatform(
  context: Context,
  platform: Platform,
  change: Change,
  reached: Reach[],
  keys: Touched[],
  question: Question,
): Promise<Outside> {
  const { call, repository } = context;
  const { name } = repository;
  const alone = await organisationOf(call);
  const known = knownOf(change, reached);
  const named = (change.key && (await providersOf(call, name, alone, change.key))) ?? [];
  const origins = [...named, { repository: name, keys, exports: [], packages: [] }];
  const here = await followBeyond(call, alone, origins, { [name]: known }, question);
  const further = [
    ...here.crossings.filter(({ certain }) => certain).map(({ to }) => reachOf(to.handler ?? to.id, to.line)),
    ...here.downstream.map(({ id, line }) => reachOf(id, line)),
  ];
  const offered = (await touchedBy(context, { nodes: [] }, further)).filter(({ role }) => role === 'provides');

  let there: Followed & { copy?: string };
  try {
    there = await followOnPlatform(
      context,
      platform,
      change,
      [...reached, ...further],
      [...keys, ...offered],
      question,
    );
  } catch (error) {
    return { ...here, owners: [], notes: [...here.notes, missingHalf(error)] };
  }
  if (change.key?.contacts.length === 0 && there.is_unknown) throw unknownKey(change.key);

  const told = new Set([...known, ...further.map(({ id }) => id), ...here.crossings.map(({ to }) => to.id)]);
  const crossings = (await inWorkingTree(context, there)).filter(
    ({ to }) => to.repository !== name || !told.has(to.handler ?? to.id),
  );
  return {
    crossings: [...here.crossings, ...crossings],
    downstream: [...here.downstream, ...there.downstream],
    chains: [...here.chains, ...there.chains],
    owners: there.owners,
    notes: distinct([...here.notes, ...there.notes]),
    spanCiting: (names) => spanWithout(there.span, there.copy, names),
  };
}

/** Sends names, paths and line numbers alone. */
export async function followOnPlatform(
  context: Context,
  platform: Platform,
  change: Pick<Change, 'nodes' | 'removed' | 'lines' | 'key'>,
  reached: readonly Reach[],
  keys: Touched[],
  { depth, profile, project }: Question,
): Promise<Followed & { copy?: string }> {
  const copy = (await platform.copy())?.name;
  const packages = FOLLOWED[profile].includes('Export') ? packagesOf(await ledgerOf(context)) : [];
  const ask = (edge?: Edge): Promise<Followed> =>
    platform.call('follow_change', { repo: copy, packages, edge, depth, profile, project }) as Promise<Followed>;
  const demand = packages.length > 0 ? (await ask()).demand : [];

  const { nodes, removed = [], lines, key } = change;
  const exports = await exportsWanted(context, demand, { nodes, removed }, reached);
  const lost = (await resolutionsOf(context, demand)).filter(
    ({ resolution: { symbols, onward } }) => symbols.length + onward.length === 0,
  );
  const provided = (await contactsOf(context)).all.filter(({ role }) => role === 'provides');
  const changed = [...nodes, ...removed];
  const followed = await ask({
    keys,
    exports: exports.map(({ publisher: { path, doubt }, ...rest }) => ({ ...rest, publisher: { path, doubt } })),
    named: key && { type: key.type, name: key.name },
    former: {
      provided: provided.map(({ type, name }) => ({ type, name })),
      lost: lost.map(({ name }) => name),
      symbols: changed.map(({ id }) => id),
      ...(lines && {
        paths: distinct([...lines.keys(), ...changed.map(({ path }) => path)]),
        revision: context.header.revision,
      }),
    },
  });
  return { ...followed, copy };
}

/** The note for a platform that gave no answer. A mistake in the question, such as an unknown project, is still one. */
export function missingHalf(error: unknown): string {
  if (error instanceof CodeatlasError && error.code === 'not_found') throw error;
  return `Could not tell for other repositories, so this is the working tree alone. ${messageOf(error)}`;
}

/** The working tree stands in the place of the platform's copy. */
export function spanWithout(span: Span, copy: string | undefined, cited: readonly string[]): Span {
  return {
    ...span,
    searched: span.searched + Number(copy === undefined),
    repositories: span.repositories.filter(({ name }) => name !== copy && cited.includes(name)),
  };
}

/** An impact may come back through another service. It then counts only where the working tree still has that end. */
async function inWorkingTree(context: Context, { crossings, copy }: Followed & { copy?: string }): Promise<Crossing[]> {
  const { name } = context.repository;
  const bySymbol = groupBy((await contactsOf(context)).all, ({ symbol }) => symbol);
  return crossings.flatMap((crossing): Crossing | never[] => {
    const { from, to, type, hop } = crossing;
    const startsHere = from.repository === copy || (copy === undefined && hop === 1 && type === 'Export');
    const start = startsHere ? { ...from, repository: name } : from;
    if (to.repository !== copy) return { ...crossing, from: start };
    const ends = bySymbol.get(to.id)?.map((contact) => touchedOf(contact)) ?? [];
    const [end] = ends
      .filter((each) => each.type === type && each.verb === to.verb)
      .sort((a, b) => Math.abs(a.line - to.line) - Math.abs(b.line - to.line));
    return end ? { ...crossing, from: start, to: { ...to, repository: name, line: end.line } } : [];
  });
}

function reachOf(id: string, line: number): Reach {
  return { id, line, distance: 1, evidence: 'inferred', type: 'CALLS', to: id };
}
