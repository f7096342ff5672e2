import type * as z from 'zod';
import { BACKUP_LIMITS } from '../../../contracts/backups.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Lineage } from '../../../contracts/lineage.ts';
import type { Session } from '../../../contracts/operation.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { importBackup, RestoreReport } from '../../../contracts/operations/backups/import-backup.ts';
import type { Replacement } from '../../../contracts/records.ts';
import type { Remote } from '../../../contracts/remotes.ts';
import { type Removal, removalIdOf } from '../../../contracts/removals.ts';
import type { Store } from '../../../contracts/store.ts';
import { groupBy } from '../../../graph/collections.ts';
import { takePiece } from '../bundles/uploads.ts';
import type { RemoteOptions } from '../remotes/context.ts';
import { sourceOf } from '../remotes/registration.ts';
import type { Remotes } from '../remotes/remotes.ts';
import { PagePlaces } from './audit-pages.ts';
import { type Catalogue, catalogueOf } from './catalogue.ts';
import { type Backup, type Entry, readBackup } from './file.ts';
import { ruleOf } from './kinds.ts';
import { Moves } from './moves.ts';
import { isDirect, requireOperator, requirePersonAtTerminal } from './operator.ts';
import { Plan, type Setting } from './plan.ts';
import { admittedRemotes } from './remotes.ts';
import { underNamesHere } from './renames.ts';

const MOST_ATTEMPTS = 10;

type Input = z.output<typeof importBackup.input>;

interface Context {
  store: Store;
  session: Session;
  options: RemoteOptions;
  remotes(): Promise<Remotes>;
}

interface Step {
  replacements: Replacement[];
}

export async function runRestore(context: Context, input: Input): Promise<z.output<typeof importBackup.output>> {
  const { store, session, options } = context;
  requireOperator(session);
  if (options.allowsFolders && input.data !== undefined && !input.check) requirePersonAtTerminal(session);
  return takePiece(store.records, input, {
    megabytes: BACKUP_LIMITS.megabytes,
    isPatient: isDirect(session),
    run: async (pieces) => restore(context, await readBackup(pieces), input),
  });
}

async function restore(context: Context, backup: Backup, input: Input): Promise<RestoreReport> {
  const { store, session, options } = context;
  const places = await PagePlaces.of(store.records, backup.pageStarts);
  const { report, setting, remotes } = await applied(context, input, () => planned(context, backup, input));
  // The catalogue is no record. If the process dies from here on, a repeat makes up for it.
  for (const { repository } of input.check ? [] : remotes) await store.saveRepository(repository);
  try {
    for await (const batch of backup.batches()) {
      const { plan } = await applied(context, input, async () => {
        const { entries, claims } = await places.placed(batch);
        const plan = new Plan(setting);
        return { plan, replacements: [...claims, ...(await plan.replacementsFor(entries))] };
      });
      for (const outcome of ['added', 'merged', 'known'] as const) report.records[outcome] += plan.counts[outcome];
      report.conflicts.push(...plan.conflicts);
    }
  } catch (error) {
    if (input.check || !(error instanceof CodeatlasError)) throw error;
    const state = 'What people wrote is restored, and a repeat adds the rest';
    throw new CodeatlasError(error.code, `${error.message} ${state}.`, { cause: error });
  }
  if (places.omitted.size > 0)
    report.conflicts.push(`the audit log has no room for the oldest ${counted(places.omitted.size, 'page')}`);
  // On a laptop nothing else would run their first jobs.
  for (const { repository } of input.check || options.works ? [] : remotes.filter(({ jobs }) => jobs.length > 0))
    await (await context.remotes()).operate('reindex_repo', { repo: repository.name, force: false }, session);
  return report;
}

/** Stores a step in one transaction, and plans it again when somebody else wrote its records meanwhile. */
async function applied<Planned extends Step>(
  { store }: Context,
  { check }: Input,
  plan: () => Promise<Planned>,
): Promise<Planned> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const step = await plan();
    if (check || step.replacements.length === 0 || (await store.records.replaceAll(step.replacements))) return step;
  }
  throw new CodeatlasError('unavailable', 'The same records keep being written here. Try again.');
}

/** For the records that are not streamed. */
async function planned(
  { store, options }: Context,
  { header, entries, owners }: Backup,
  input: Input,
): Promise<Step & { report: RestoreReport; setting: Setting; remotes: Remote[] }> {
  const { records } = store;
  const needing = (wish?: 'access' | 'remotes'): Entry[] => entries.filter(({ kind }) => ruleOf(kind).needs === wish);
  const isLater = ({ at }: Removal): boolean => Date.parse(at) >= Date.parse(header.created_at);
  const removals = new Set((input.removed ? [] : await records.list('removal')).filter(isLater).map(({ id }) => id));
  const here = await catalogueOf(store);
  const held = groupBy(await records.list('remote'), ({ repository }) => repository.identity);
  const isAbsent = (remote: Remote): boolean =>
    !held.get(remote.repository.identity)?.some((own) => sourceOf(own) === sourceOf(remote));
  const listed = needing('remotes').map(({ value }) => value as Remote);
  const removed = listed.filter((each) => isAbsent(each) && removals.has(removalIdOf('remote', each.repository.id)));
  const offered = listed.filter((each) => !removed.includes(each));
  const { remotes, refusals } = await admittedRemotes(store, options, input.remotes ? offered : []);
  for (const { repository } of remotes) {
    if (!here.repositories.some(({ id }) => id === repository.id))
      here.repositories.push({ ...repository, origins: [repository.identity] });
  }
  const lineages = entries
    .filter(({ kind }) => kind === 'lineage')
    .map(({ id, value }) => [id, value as Lineage] as const);
  const there: Catalogue = { repositories: header.repositories, lineages: new Map(lineages) };
  const moves = new Moves(there, here, input.map ?? []);

  const names = new Map(here.repositories.map(({ identity, name }) => [identity, name]));
  const setting: Setting = { records, moves, names, removals, references: new Map() };
  const plan = new Plan(setting);
  const replacements = await plan.replacementsFor([
    ...needing(undefined),
    ...(input.access ? underNamesHere(needing('access'), setting) : []),
    ...remotes.map((value) => ({ kind: 'remote', id: value.repository.id, value })),
  ]);
  const report: RestoreReport = {
    outcome: input.check ? 'checked' : 'restored',
    created_at: header.created_at,
    records: plan.counts,
    moved: moves.moved,
    waiting: [...moves.waiting].flatMap(([identity, name]) => (owners.has(identity) ? [name] : [])).sort(),
    conflicts: [...refusals, ...plan.conflicts],
    stay_removed: [
      ...(input.remotes ? removed : []).map(({ repository }) => `remote ${repository.name}`),
      ...plan.stayRemoved,
    ],
    left_out: {
      access: input.access ? 0 : needing('access').length,
      remotes: input.remotes ? 0 : offered.filter(isAbsent).length,
    },
  };
  return { replacements, report, setting, remotes };
}
