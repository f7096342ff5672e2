import type * as z from 'zod';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Lineage } from '../../../contracts/lineage.ts';
import type { Session } from '../../../contracts/operation.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { importBackup, RestoreReport } from '../../../contracts/operations/backups/import-backup.ts';
import type { Replacement } from '../../../contracts/records.ts';
import type { Remote } from '../../../contracts/remotes.ts';
import type { Store } from '../../../contracts/store.ts';
import { awaitImport } from '../bundles/long-imports.ts';
import { dropUpload, keepPiece, piecesOf } from '../bundles/uploads.ts';
import type { RemoteOptions } from '../remotes/context.ts';
import type { Remotes } from '../remotes/remotes.ts';
import { withPagesPlaced } from './audit-pages.ts';
import { type Catalogue, catalogueOf } from './catalogue.ts';
import { type Backup, type Entry, readBackup } from './file.ts';
import { isBookkeeping, ruleOf } from './kinds.ts';
import { Moves } from './moves.ts';
import { inTime, requireOperator, requirePersonAtTerminal } from './operator.ts';
import { Plan } from './plan.ts';
import { admittedRemotes } from './remotes.ts';

const MOST_ATTEMPTS = 10;

type Input = z.output<typeof importBackup.input>;

interface Context {
  store: Store;
  session: Session;
  options: RemoteOptions;
  remotes(): Promise<Remotes>;
}

export async function runRestore(context: Context, input: Input): Promise<z.output<typeof importBackup.output>> {
  const { store, session, options } = context;
  requireOperator(session);
  if (input.running !== undefined) return awaitImport<RestoreReport>(store.records, input.running);
  if (input.data === undefined)
    throw new CodeatlasError('invalid_input', 'Give data, or the id of a restore that is running.');
  if (options.allowsFolders && !input.check) requirePersonAtTerminal(session);
  if (input.more) return keepPiece(store.records, input.upload, input.data);
  return inTime(session, store.records, restore(context, input, input.data));
}

async function restore(context: Context, input: Input, last: string): Promise<RestoreReport> {
  const { store, session, options } = context;
  const backup = await readBackup(piecesOf(store.records, input.upload, last)).finally(
    () => input.upload && dropUpload(store.records, input.upload),
  );
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const { report, replacements, remotes } = await planned(context, backup, input);
    if (input.check) return report;
    if (replacements.length > 0 && !(await store.records.replaceAll(replacements))) continue;
    // The catalogue is no record. If the process dies here, a repeat makes up for it.
    for (const { repository } of remotes) await store.saveRepository(repository);
    // On a laptop nothing else would run their first jobs.
    for (const { repository } of options.works ? [] : remotes.filter(({ jobs }) => jobs.length > 0))
      await (await context.remotes()).operate('reindex_repo', { repo: repository.name, force: false }, session);
    return report;
  }
  throw new CodeatlasError('unavailable', 'The same records keep being written here. Nothing was changed; try again.');
}

async function planned(
  { store, options }: Context,
  { header, entries }: Backup,
  input: Input,
): Promise<{ report: RestoreReport; replacements: Replacement[]; remotes: Remote[] }> {
  const needing = (wish: 'access' | 'remotes'): Entry[] => entries.filter(({ kind }) => needOf(kind) === wish);
  const offered = needing('remotes').map(({ value }) => value as Remote);
  const { remotes, refusals } = await admittedRemotes(store, options, input.remotes ? offered : []);
  const here = await catalogueOf(store);
  for (const { repository } of remotes) {
    if (!here.repositories.some(({ id }) => id === repository.id))
      here.repositories.push({ ...repository, origins: [repository.identity] });
  }
  const lineages = entries
    .filter(({ kind }) => kind === 'lineage')
    .map(({ id, value }) => [id, value as Lineage] as const);
  const there: Catalogue = { repositories: header.repositories, lineages: new Map(lineages) };
  const moves = new Moves(there, here, input.map ?? []);

  const audit = await withPagesPlaced(store.records, [
    ...entries.filter(({ kind }) => needOf(kind) === undefined),
    ...(input.access ? needing('access') : []),
    ...remotes.map((value) => ({ kind: 'remote', id: value.repository.id, value })),
  ]);
  const plan = new Plan(store.records, moves, new Map(here.repositories.map(({ identity, name }) => [identity, name])));
  const replacements = (await plan.replacementsFor(audit.entries)).map((each) =>
    // A page that was begun since the numbers were chosen must make the plan fail.
    each.kind === 'audit_head' ? { ...each, before: audit.head > 0 ? { number: audit.head } : undefined } : each,
  );
  const owners = new Set(entries.filter(({ kind }) => !isBookkeeping(kind)).map(({ id }) => id.split(/[/:]/, 1)[0]));
  const isAbsent = ({ repository }: Remote): boolean =>
    !here.repositories.some(({ isRemote, identity }) => isRemote && identity === repository.identity);
  const report: RestoreReport = {
    outcome: input.check ? 'checked' : 'restored',
    created_at: header.created_at,
    records: plan.counts,
    moved: moves.moved,
    waiting: [...moves.waiting].flatMap(([identity, name]) => (owners.has(identity) ? [name] : [])).sort(),
    conflicts: [
      ...refusals,
      ...plan.conflicts,
      ...(audit.omitted > 0 ? [`the audit log has no room for the oldest ${counted(audit.omitted, 'page')}`] : []),
    ],
    left_out: {
      access: input.access ? 0 : needing('access').length,
      remotes: input.remotes ? 0 : offered.filter(isAbsent).length,
    },
  };
  return { report, replacements, remotes };
}

function needOf(kind: string): 'access' | 'remotes' | undefined {
  const rule = ruleOf(kind);
  return rule === 'passing' ? undefined : rule.needs;
}
