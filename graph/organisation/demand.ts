import { LRUCache } from 'lru-cache';
import { type ExportDetail, type ExportUse, packageOfExport } from '../../contracts/exports.ts';
import { type Evidence, type GraphEdge, keyOfId, packageId } from '../../contracts/graph.ts';
import type { Call } from '../answers/call.ts';
import { distinct, groupBy } from '../collections.ts';
import { inEach } from './members.ts';
import { type Ledger, packagesOf, type Party, type Publisher, type Publishers, resolvedBy } from './publishers.ts';

/** How many packages may lie between a use and its declaration. */
export const MOST_BETWEEN = 3;
const MOST_KEPT = 256;
export const OVERLOADED = 'it depends on which overload is called';

/** One line that uses an export. */
export interface Use {
  from: string;
  line: number;
  kind: ExportUse;
  evidence: Evidence;
}

/** The uses that one repository makes of one export name, as they arrive at a package. */
export interface Arrival {
  /** The repository's name. */
  repository: string;
  uses: readonly Use[];
  /** The repositories whose packages pass it on, the nearest to the use first. */
  through: readonly string[];
  isInferred?: boolean;
  doubt?: string;
}

/** What is asked of some packages. */
export interface Demand {
  byName: ReadonlyMap<string, readonly Arrival[]>;
  /** The names of the repositories that import one of them, or are passed something from one. */
  importers: ReadonlySet<string>;
}

const kept = new LRUCache<string, Promise<Demand>>({ max: MOST_KEPT });
const numbers = new WeakMap<Ledger, number>();
let nextNumber = 0;

/**
 * Every export name of these packages that some repository uses, itself or through a package that passes it on, as a
 * re-export or an inherited member. It needs nothing from the packages' own publisher.
 */
export function demandFor(call: Call, publishers: Publishers, packages: readonly string[]): Promise<Demand> {
  const key = [...packages, ...publishers.parties.map(({ result }) => numberOf(result))].join(' ');
  let demand = kept.get(key);
  if (!demand) {
    kept.set(key, (demand = gather(call, publishers, packages)));
    demand.catch(() => kept.delete(key));
  }
  return demand;
}

/** A ledger is one object for as long as its generation and sight last. */
function numberOf(ledger: Ledger): number {
  if (!numbers.has(ledger)) numbers.set(ledger, nextNumber++);
  return numbers.get(ledger)!;
}

async function gather(call: Call, publishers: Publishers, packages: readonly string[]): Promise<Demand> {
  const { parties } = publishers;
  const importing = (names: readonly string[]): Party[] =>
    parties.filter(({ result }) => names.some((name) => result.uses.get(name)));
  const reached = new Set<string>();
  for (let level = packages, depth = 0; level.length > 0 && depth <= MOST_BETWEEN; depth++) {
    await loadUses(call, publishers, level);
    for (const name of level) reached.add(name);
    level = distinct(importing(level).flatMap(({ result }) => packagesOf(result))).filter((name) => !reached.has(name));
  }

  let travelling = parties.flatMap(({ header, result }) =>
    [...reached].flatMap((each) =>
      [...(result.uses.get(each) ?? [])].map(([name, uses]): Travelling => {
        return { name, arrival: { repository: header.name, uses, through: [] } };
      }),
    ),
  );
  let arrived: Travelling[] = [];
  for (let depth = 0; travelling.length > 0 && depth <= MOST_BETWEEN; depth++) {
    const byArrival = groupBy(travelling, ({ name }) => packages.includes(packageOfExport(name)));
    arrived = arrived.concat(byArrival.get(true) ?? []);
    const onward = await passedOn(call, publishers, byArrival.get(false) ?? []);
    travelling = onward.filter(({ name }) => reached.has(packageOfExport(name)));
  }
  const byName = [...groupBy(arrived, ({ name }) => name)];
  return {
    byName: new Map(byName.map(([name, all]) => [name, all.map(({ arrival }) => arrival)])),
    importers: new Set([
      ...importing(packages).map(({ header }) => header.name),
      ...arrived.map(({ arrival }) => arrival.repository),
    ]),
  };
}

interface Travelling {
  name: string;
  arrival: Arrival;
}

async function passedOn(call: Call, publishers: Publishers, all: readonly Travelling[]): Promise<Travelling[]> {
  const byName = groupBy(all, ({ name }) => name);
  const asked = [...byName.keys()].flatMap((name) => publishers.of(name).map((publisher) => ({ name, publisher })));
  const onward: Travelling[] = [];
  for (const [publisher, questions] of groupBy(asked, (each): Publisher => each.publisher)) {
    const { party, publication } = publisher;
    const names = questions.map(({ name }) => name);
    const resolved = await resolvedBy(call, publisher, names);
    for (const name of names) {
      const resolution = resolved.get(name);
      if (!resolution?.onward.length) continue;
      const doubt =
        publishers.doubtAbout(name, party.member.repository.identity, publication) ??
        (resolution.isGuess && OVERLOADED);
      for (const { arrival } of byName.get(name)!) {
        const passed: Arrival = {
          ...arrival,
          through: [...arrival.through, party.header.name],
          isInferred: arrival.isInferred ?? resolution.isInferred,
          doubt: arrival.doubt ?? doubt,
        };
        for (const further of resolution.onward) onward.push({ name: further, arrival: passed });
      }
    }
  }
  return onward;
}

/** Keeps each repository's uses of every published package, so that later questions read only those that changed. */
async function loadUses(call: Call, publishers: Publishers, packages: readonly string[]): Promise<void> {
  const unknown = publishers.parties.filter(({ result }) => !packages.every((name) => result.uses.has(name)));
  if (unknown.length === 0) return;
  const published = new Set(publishers.parties.flatMap(({ result }) => packagesOf(result)));
  const wanted = distinct([...packages, ...published]);
  // One reading of every repository serves all published packages. Any other is worth reading only its importers.
  const isPublished = wanted.length === published.size;
  const holders = isPublished ? undefined : await call.store.repositoriesWith({ targets: packages.map(packageId) });
  const ledgers = new Map(unknown.map(({ member, result }) => [member, result]));
  const importers = [...ledgers.keys()].filter(({ repository }) => holders?.includes(repository.id) ?? true);
  await inEach(call, importers, async ({ graph }, member) => {
    const [edges, imports] = await Promise.all([
      graph.edgesOfType('CONSUMES'),
      graph.edgesTo(wanted.map(packageId), ['IMPORTS']),
    ]);
    const imported = new Set(imports.map(({ to }) => to));
    const byName = groupBy(edges, ({ to }) => to);
    const { uses } = ledgers.get(member)!;
    const loaded = new Map(
      wanted.map((name) => [name, imported.has(packageId(name)) ? new Map<string, Use[]>() : null]),
    );
    for (const [id, all] of byName) {
      const key = keyOfId(id);
      if (key?.type === 'Export') loaded.get(packageOfExport(key.name))?.set(key.name, all.flatMap(usesOf));
    }
    for (const [name, found] of loaded) uses.set(name, found);
  });
  for (const { uses } of ledgers.values()) for (const name of packages) if (!uses.has(name)) uses.set(name, null);
}

function usesOf({ from, lines, evidence, detail }: GraphEdge): Use[] {
  // At the access level `metadata`, an edge has no detail.
  const { uses }: ExportDetail = detail ? JSON.parse(detail) : { uses: ['reference'] };
  return lines.map((line, index) => ({ from, line, kind: uses[index] ?? uses[0]!, evidence }));
}
