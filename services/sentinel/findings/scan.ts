import { hash } from 'node:crypto';
import type { ScanRecord } from '../../../contracts/findings.ts';
import { needsCode } from '../../../contracts/imported.ts';
import { entryPointsOf } from '../../../graph/analysis/entry-points.ts';
import type { Call, Located } from '../../../graph/answers/call.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { compareText } from '../../../graph/collections.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { seenDecisions } from '../../../graph/intent/decisions.ts';
import { CODE_CHECKS, findingsIn } from './checks/index.ts';
import { LEDGER_PATH } from './checks/ledger.ts';
import { providerCheck } from './checks/provider.ts';
import { WORKFLOW } from './checks/workflow.ts';
import { isResolved, sightingsAfter } from './lifecycle.ts';
import { pairedWith } from './pairing.ts';
import { policyOf } from './policy.ts';
import { registered } from './register.ts';

/** A scan's record, and the id that it is stored by. */
export interface Scan {
  id: string;
  record: ScanRecord;
}

/**
 * Runs every check and records what it saw. It writes twice, each time atomically: first the repository's register, then
 * the branch's record. A scan that dies between the two, or runs beside another, leaves both sound.
 */
export async function scan(call: Call, located: Located, probe = false): Promise<Scan> {
  const { records } = call.store;
  const startedAt = new Date().toISOString();
  const { id, result, arrivals, inherited, isMuted, isWhole, ...facts } = await call.read(located, async (context) => {
    const ownId = scanIdOf(context);
    const own = await records.get('finding_scan', ownId);
    const earlier = own ?? (await nearestScan(context));
    const found = await findingsIn(context, { checks: [...CODE_CHECKS, providerCheck(probe), WORKFLOW] });
    const pairs = await pairedWith(context, found.findings, earlier?.sightings ?? []);
    const { number, indexedAt } = context.graph.generation;
    // A new branch starts with what its checkout had, so that a fix made on it shows as one.
    const carried = earlier?.repositoryId === context.repository.id ? earlier.sightings : [];
    return {
      id: ownId,
      result: found,
      arrivals: found.findings.map((finding) => ({ finding, reference: pairs.get(finding)?.reference })),
      inherited: carried.filter((sighting) => sighting.path !== undefined && !isResolved(sighting)),
      isMuted: (await policyOf(context)).isMuted,
      isWhole: context.sight.key === '',
      generation: { number, indexedAt },
      intent: await intentOf(context),
      inventory: await countInventory(context),
    };
  });

  let references: string[] = [];
  if (arrivals.length > 0) {
    await records.update('finding_register', located.repository.identity, (held) => {
      const next = registered(held, arrivals, isWhole);
      ({ references } = next);
      return next.register;
    });
  }
  const { generation } = facts;
  const seen = new Map(references.map((reference, index) => [reference, arrivals[index]!.finding]));
  const record = await records.update('finding_scan', id, (held) => {
    if (held && held.generation.number > generation.number && held.generation.indexedAt > generation.indexedAt)
      return held;
    const before = (held?.sightings ?? inherited).filter((sighting) => !isMuted(sighting));
    const sightings = sightingsAfter(before, {
      seen,
      wouldSee: result.wouldSee,
      startedAt,
      generation: generation.indexedAt,
    });
    return { ...facts, repositoryId: located.repository.id, scannedAt: startedAt, checks: result.checks, sightings };
  });
  return { id, record };
}

/** The last scan if it is of the present code and intent, and otherwise a new one. */
export async function currentScan(call: Call, located: Located): Promise<Scan> {
  const stored = await call.read(located, async (context) => {
    const id = scanIdOf(context);
    const record = await call.store.records.get('finding_scan', id);
    const isCurrent =
      record?.generation.indexedAt === context.graph.generation.indexedAt &&
      record.intent === (await intentOf(context));
    return isCurrent ? { id, record } : undefined;
  });
  return stored ?? scan(call, located);
}

/** A ledger's claim can turn false with no change to the code: a person approves a decision that the code breaks. */
async function intentOf(context: Context): Promise<string | undefined> {
  if (!context.tree.file(LEDGER_PATH)) return undefined;
  const [decisions, { revision }] = await Promise.all([seenDecisions(context), featuresOf(context)]);
  return hash('sha256', JSON.stringify([decisions, revision]));
}

/** Each sight has its own records, so a scan never resolves what it cannot see, nor shows what only others see. */
function scanPrefixOf({ repository, sight }: Context): string {
  if (sight.level !== 'code') throw needsCode('A scan', repository);
  return `${repository.identity}:${sight.key && hash('sha256', sight.key).slice(0, 16)}:`;
}

function scanIdOf(context: Context): string {
  return `${scanPrefixOf(context)}${context.repository.id}:${context.header.branch ?? ''}`;
}

/** The latest of this checkout, or else of any other. */
async function nearestScan(context: Context): Promise<ScanRecord | undefined> {
  const all = await context.call.store.records.list('finding_scan', scanPrefixOf(context));
  all.sort((a, b) => compareText(b.scannedAt, a.scannedAt));
  return all.find(({ repositoryId }) => repositoryId === context.repository.id) ?? all[0];
}

async function countInventory(context: Context): Promise<ScanRecord['inventory']> {
  const [entries, { features }] = await Promise.all([entryPointsOf(context), featuresOf(context)]);
  const count = (wanted: string): number => entries.filter(({ kind }) => kind === wanted).length;
  return {
    files: context.tree.files.length,
    routes: count('route'),
    commands: count('command'),
    features: features.length,
  };
}
