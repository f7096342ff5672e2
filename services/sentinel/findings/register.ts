import { hash } from 'node:crypto';
import type { Finding, FindingRegister, RegisterEntry } from '../../../contracts/findings.ts';
import { groupBy } from '../../../graph/collections.ts';
import type { Sight } from '../../../graph/answers/sight.ts';

/** A finding, with the reference of the earlier one that it is known to be. */
export interface Arrival {
  finding: Finding;
  reference?: string;
}

/** Gives each finding its entry, old or new. Doing it again changes nothing, so a scan may die after it. */
export function registered(
  held: FindingRegister | undefined,
  arrivals: readonly Arrival[],
  givesNumbers: boolean,
): { register: FindingRegister; references: string[] } {
  const entries = new Map(structuredClone(held?.entries ?? []).map((entry) => [entry.reference, entry]));
  const owners = groupBy(
    [...entries.values()].flatMap((entry) => entry.fingerprints.map((fingerprint) => ({ fingerprint, entry }))),
    ({ fingerprint }) => fingerprint,
  );
  let lastNumber = [...entries.values()].reduce((most, { number = 0 }) => Math.max(most, number), 0);
  // After a rename, new code can take the old name. Then two findings have the fingerprints of one entry.
  const taken = new Set(arrivals.map(({ reference }) => reference));
  const references = arrivals.map(({ finding: { fingerprint }, reference }) => {
    let entry =
      entries.get(reference ?? '') ?? owners.get(fingerprint)?.find((each) => !taken.has(each.entry.reference))?.entry;
    if (!entry) {
      entry = { reference: freeReference(fingerprint, entries), fingerprints: [] };
      entries.set(entry.reference, entry);
    }
    taken.add(entry.reference);
    if (!entry.fingerprints.includes(fingerprint)) entry.fingerprints.push(fingerprint);
    if (givesNumbers) entry.number ??= ++lastNumber;
    return entry.reference;
  });
  return { register: { entries: [...entries.values()] }, references };
}

/** Gaps between numbers would tell of hidden findings, so a caller with hidden paths gets the reference. */
export function idOf({ number, reference }: RegisterEntry, sight: Sight): string {
  return sight.key || number === undefined ? reference : `BUG-${String(number).padStart(6, '0')}`;
}

function freeReference(seed: string, entries: ReadonlyMap<string, unknown>): string {
  const reference = `BUG-x${seed.slice(0, 9)}`;
  return entries.has(reference) ? freeReference(hash('sha256', seed), entries) : reference;
}
