import { isDeepStrictEqual } from 'node:util';
import type { Token } from '../../../contracts/accounts.ts';
import { type Decision, isInForce } from '../../../contracts/decisions.ts';
import type { FindingRegister, RegisterEntry, ScanRecord } from '../../../contracts/findings.ts';
import { distinct } from '../../../graph/collections.ts';

// How a backup's record joins the one that is held. Each gives the same again when it is repeated.

const TIME_FIELD = /^at$|At$/;

export interface Merging {
  /** Tells the user where the two sides disagree. */
  conflict(text: string): void;
  /** Of the record's repository: the held reference of each finding that the backup knows by another. */
  references: Map<string, string>;
}

export type Merge<Value> = (held: Value, offered: Value, merging: Merging) => Value;

export const keepHeld = <Value>(held: Value): Value => held;

/** For a value that is replaced as a whole, and has no history to tell which came from which. */
export function keepHeldAndTell<Value>(held: Value, offered: Value, { conflict }: Merging): Value {
  if (!isDeepStrictEqual(held, offered)) conflict('it differs, and the one here stays');
  return held;
}

/** Each step in a history has its time. The backup's wins only if it has every step of the held one, and more. */
export function longerHistory<Value>(held: Value, offered: Value, { conflict }: Merging): Value {
  const [own, other] = [new Set(timesIn(held)), new Set(timesIn(offered))];
  if ([...other].every((time) => own.has(time))) return held;
  if ([...own].every((time) => other.has(time))) return offered;
  conflict('both sides have changed it, and the one here stays');
  return held;
}

/** For a value that is replaced as a whole, and has the time of that. */
export function later<Value>(held: Value, offered: Value): Value {
  const latestIn = (value: Value): string => timesIn(value).sort().at(-1) ?? '';
  return latestIn(offered) > latestIn(held) ? offered : held;
}

/** The held items in their order, and then those that only the backup has. */
export function united<Item>(
  held: readonly Item[],
  offered: readonly Item[],
  keyOf: (item: Item) => string,
  join: (held: Item, offered: Item) => Item = keepHeld,
): Item[] {
  const [own, others] = [new Set(held.map(keyOf)), new Map(offered.map((item) => [keyOf(item), item]))];
  return [
    ...held.map((item) => (others.has(keyOf(item)) ? join(item, others.get(keyOf(item))!) : item)),
    ...offered.filter((item) => !own.has(keyOf(item))),
  ];
}

/** For one item of a record. */
export function about(merging: Merging, name: string): Merging {
  return { ...merging, conflict: (text) => merging.conflict(`${name}: ${text}`) };
}

/** A restore never brings a revoked token back to life. */
export function mergeTokens(held: Token, { revokedAt }: Token): Token {
  return revokedAt && !held.revokedAt ? { ...held, revokedAt } : held;
}

/** One feature has one decision in force, and only a person here changes which. */
export function mergeDecisions(held: readonly Decision[], offered: readonly Decision[], merging: Merging): Decision[] {
  const all = united(
    held,
    offered,
    ({ id }) => id,
    (own, other) => longerHistory(own, other, about(merging, own.id)),
  );
  const wasInForce = new Set(held.filter(isInForce).map(({ id }) => id));
  const standing = all.filter((decision) => isInForce(decision) && wasInForce.has(decision.id));
  return all.map((decision) => {
    const { id, feature } = decision;
    const rival = feature && standing.find((other) => other.id !== id && other.feature?.id === feature.id);
    if (!rival || !isInForce(decision) || wasInForce.has(id)) return decision;
    merging.conflict(`${id} is a proposal here, because ${rival.id} is in force for ${feature.name}`);
    return { ...decision, status: 'proposed', events: [] };
  });
}

/**
 * A platform scans, and so gives numbers, as soon as it has a repository. Until somebody has judged a finding there, the
 * backup's numbers are the ones that people know.
 */
export function mergeRegisters(held: FindingRegister, offered: FindingRegister, merging: Merging): FindingRegister {
  const entries = structuredClone(held.entries);
  const byReference = new Map(entries.map((entry) => [entry.reference, entry]));
  const offeredReferences = new Set(offered.entries.map(({ reference }) => reference));
  // A finding whose code was renamed has the reference of its first name, which only one side may have seen.
  const byFingerprint = new Map(
    entries
      .filter(({ reference }) => !offeredReferences.has(reference))
      .flatMap((entry) => entry.fingerprints.map((fingerprint) => [fingerprint, entry] as const)),
  );
  const heldNumbers = new Map(entries.map((entry) => [entry, entry.number]));
  const offeredNumbers = new Map<RegisterEntry, number | undefined>();
  for (const { reference, fingerprints, judgement, number } of offered.entries) {
    let entry =
      byReference.get(reference) ??
      fingerprints.map((each) => byFingerprint.get(each)).find((twin) => twin && !offeredNumbers.has(twin));
    if (!entry) entries.push((entry = { reference, fingerprints: [] }));
    entry.fingerprints = distinct([...entry.fingerprints, ...fingerprints]);
    if (judgement && !entry.judgement) entry.judgement = judgement;
    else if (judgement && judgement.at > entry.judgement!.at) {
      const { status } = entry.judgement!;
      if (status !== judgement.status)
        merging.conflict(`${entry.reference} was ${status} here, and takes the later status ${judgement.status}`);
      entry.judgement = judgement;
    }
    merging.references.set(reference, entry.reference);
    offeredNumbers.set(entry, number);
  }
  const isWorkedOn = held.entries.some(({ judgement }) => judgement);
  renumber(entries, isWorkedOn ? heldNumbers : offeredNumbers, isWorkedOn ? offeredNumbers : heldNumbers);
  const former = isWorkedOn ? offeredNumbers : heldNumbers;
  for (const entry of entries) {
    const number = former.get(entry);
    if (number === undefined || number === entry.number) continue;
    merging.conflict(`${bugId(number)} ${isWorkedOn ? 'of the backup is' : 'here becomes'} ${bugId(entry.number!)}`);
  }
  return { ...held, entries };
}

/** The scan here knows what is there now, and the backup's knows since when, and what was resolved before. */
export function mergeScans(held: ScanRecord, offered: ScanRecord): ScanRecord {
  const known = new Set(held.sightings.map(({ reference }) => reference));
  const sightings = united(
    held.sightings,
    offered.sightings.filter(({ reference, change }) => known.has(reference) || change.kind === 'resolved'),
    ({ reference }) => reference,
    (own, { firstSeenAt }) => (firstSeenAt < own.firstSeenAt ? { ...own, firstSeenAt } : own),
  );
  return { ...held, sightings };
}

type Numbers = ReadonlyMap<RegisterEntry, number | undefined>;

/** No number is given twice, and a new one is above all that either side has used. */
function renumber(entries: RegisterEntry[], firm: Numbers, yielding: Numbers): void {
  const taken = new Set(firm.values());
  let last = [...firm.values(), ...yielding.values()].reduce((most: number, number = 0) => Math.max(most, number), 0);
  for (const entry of entries) {
    const wish = yielding.get(entry);
    const number = firm.get(entry) ?? (wish !== undefined && taken.has(wish) ? ++last : wish);
    if (number !== undefined) entry.number = number;
  }
}

function bugId(number: number): string {
  return `BUG-${String(number).padStart(6, '0')}`;
}

function timesIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([field, part]) =>
    typeof part === 'string' && TIME_FIELD.test(field) ? [part] : timesIn(part),
  );
}
