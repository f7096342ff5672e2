import { exportNameOf, exportPathOf, packageOfExport } from '../../../contracts/exports.ts';
import { type GraphNode, keyOfId } from '../../../contracts/graph.ts';
import { blindSpotsFor } from '../../../graph/answers/blind-spots.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { listNote } from '../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { declarationsOf } from '../../../graph/organisation/declarations.ts';
import { demandFor, MOST_BETWEEN } from '../../../graph/organisation/demand.ts';
import { publishersIn } from '../../../graph/organisation/exports.ts';
import { inEach, type Member, type Organisation } from '../../../graph/organisation/members.ts';
import { packagesOf, type Publishers, resolvedBy } from '../../../graph/organisation/publishers.ts';
import { loosePlaces } from './loose-places.ts';
import type { Manual } from './rewrite/plan.ts';

export interface Renamed {
  provider: Member;
  /** As the provider has it now. */
  node: GraphNode;
  /** Its id, and those of its overrides in the provider. */
  family: ReadonlySet<string>;
  isMember: boolean;
  isOfInterface: boolean;
  oldName: string;
  newName: string;
  hasLanded: boolean;
}

export interface Consumer {
  member: Member;
  /** The export names that end in the old name and are known to mean the symbol, as this repository writes them. */
  names: ReadonlySet<string>;
  /** Those that may mean it, with the reason for the doubt. */
  doubts: ReadonlyMap<string, string>;
  /** Its files through which other repositories take the old name. */
  passing: ReadonlySet<string>;
  /** Places that no export name leads to. */
  unresolved: Manual[];
}

/** The repositories that the rename concerns, by name, and what else a reader must know. */
export async function consumersOf(
  call: Call,
  organisation: Organisation,
  renamed: Renamed,
): Promise<{ consumers: Consumer[]; notes: string[] }> {
  const { provider, oldName, node } = renamed;
  const publishers = await publishersIn(call, organisation);
  const ledger = publishers.parties.find(({ member }) => member.repository.id === provider.repository.id)?.result;
  const packages = ledger ? packagesOf(ledger) : [];
  if (packages.length === 0) return { consumers: [], notes: [`${provider.repository.name} publishes no package.`] };
  const { importers } = await demandFor(call, publishers, packages);
  const members = organisation.members.filter(({ repository }) => importers.has(repository.name));
  if (members.length === 0)
    return { consumers: [], notes: [`No searched repository imports a package of ${provider.repository.name}.`] };
  const found = await inEach(call, members, async (context) => {
    const edges = await context.graph.edgesOfType('CONSUMES');
    const keys = distinct(edges.map(({ to }) => to)).flatMap((id) =>
      keyOfId(id)?.type === 'Export' ? keyOfId(id)!.name : [],
    );
    // The provider's own unresolved uses are part of the rename itself.
    const isOther = context.repository.id !== provider.repository.id;
    return {
      names: distinct(keys.flatMap((name) => startsEndingIn(name, oldName))),
      loose: isOther ? await loosePlaces(context, renamed, packages, edges) : [],
      spots: isOther ? await blindSpotsFor(context, [oldName], [node.path]) : undefined,
    };
  });

  const all = distinct(found.flatMap(({ result }) => result.names));
  const { certain, doubts, kept } = await judge(call, publishers, packages, all, renamed);
  const passing = await entriesOf(call, publishers, all);
  const consumers = found.map(({ member, result: { names, loose } }) => ({
    member,
    names: new Set(names.filter((name) => certain.has(name))),
    doubts: new Map([...doubts].filter(([name]) => names.includes(name))),
    passing: new Set(passing.get(member.repository.id)?.map(({ path }) => path)),
    unresolved: loose,
  }));
  const unread = found.flatMap(({ header, result: { spots } }) =>
    spots ? `${header.name} (${spots.total}, such as ${spots.files[0]!.path}: ${spots.files[0]!.reason})` : [],
  );
  return {
    consumers: consumers.filter(({ names, doubts, unresolved }) => names.size + doubts.size + unresolved.length > 0),
    notes: [
      ...listNote('These need no change, since the patch of their package keeps the old name', kept),
      ...listNote('Could not tell for files in', unread),
    ],
  };
}

/** `npm:a#Old` for `npm:a#Old(new).run`. */
export function startsEndingIn(name: string, step: string): string[] {
  if (!name.includes(step)) return [];
  const { module, steps } = exportPathOf(name);
  return steps.flatMap((each, at) => (each === step ? exportNameOf({ module, steps: steps.slice(0, at + 1) }) : []));
}

async function judge(
  call: Call,
  publishers: Publishers,
  packages: readonly string[],
  names: readonly string[],
  { provider, family, isMember, oldName, newName, hasLanded }: Renamed,
): Promise<{ certain: Set<string>; doubts: Map<string, string>; kept: string[] }> {
  /** With the last step renamed, and with every step of that name, as in a chain of calls. */
  const successorsOf = (name: string): string[] => {
    const { module, steps } = exportPathOf(name);
    const variants = [steps.with(-1, newName), steps.map((step) => (step === oldName ? newName : step))];
    return distinct(variants.map((each) => exportNameOf({ module, steps: each })));
  };
  const asked = hasLanded ? [...names, ...names.flatMap(successorsOf)] : names;
  const declared = groupBy(await declarationsOf(call, publishers, distinct(asked)), ({ name }) => name);
  const [certain, doubts, kept] = [new Set<string>(), new Map<string, string>(), [] as string[]];
  for (const name of names) {
    const now = declared.get(name) ?? [];
    const meant = hasLanded ? successorsOf(name).flatMap((each) => declared.get(each) ?? []) : now;
    const isOurs = ({ member, node }: (typeof now)[number]): boolean =>
      member.repository.id === provider.repository.id && family.has(node.id);
    const ours = meant.filter(isOurs);
    const isDirect = packages.includes(packageOfExport(name));
    if (ours.length === 0) {
      if (isDirect && now.length + meant.length === 0) doubts.set(name, `${name} could not be followed`);
      continue;
    }
    const doubt =
      ours.find((each) => each.doubt)?.doubt ??
      ([...now, ...meant].every(isOurs) ? undefined : `${name} also leads to another symbol`);
    if (doubt) doubts.set(name, doubt);
    else if (hasLanded || isDirect || isMember || (await arrives(call, publishers, packages, successorsOf(name)[0]!)))
      certain.add(name);
    else kept.push(name);
  }
  return { certain, doubts, kept: kept.sort() };
}

/** Whether the packages in between would pass on a name that they do not know yet, as a wildcard does. */
async function arrives(
  call: Call,
  publishers: Publishers,
  packages: readonly string[],
  name: string,
): Promise<boolean> {
  let open = [name];
  for (let depth = 0; depth <= MOST_BETWEEN && open.length > 0; depth++) {
    if (open.some((each) => packages.includes(packageOfExport(each)))) return true;
    const onward: string[] = [];
    for (const each of open) {
      for (const publisher of publishers.of(each))
        onward.push(...((await resolvedBy(call, publisher, [each])).get(each)?.onward ?? []));
    }
    open = onward;
  }
  return false;
}

/** The modules that these names are taken from, by the id of their repository. */
async function entriesOf(
  call: Call,
  publishers: Publishers,
  names: readonly string[],
): Promise<Map<string, { path: string }[]>> {
  const entries: { id: string; path: string }[] = [];
  for (const name of names) {
    for (const publisher of publishers.of(name)) {
      const path = (await resolvedBy(call, publisher, [name])).get(name)?.entry;
      if (path !== undefined) entries.push({ id: publisher.party.member.repository.id, path });
    }
  }
  return groupBy(entries, ({ id }) => id);
}
