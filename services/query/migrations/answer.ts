import { isBranchName } from '../../../contracts/address.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import {
  type migrateConsumers,
  type Migration,
  type MigrationAnswer,
  migrationLines,
  type pushMigration,
} from '../../../contracts/operations/migrations/migrate-consumers.ts';
import type { ConsumersMiss } from '../../../contracts/operations/organisation/find-consumers.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { answerAcross, spanOf } from '../../../graph/organisation/span.ts';
import { migrationOf, type Planned } from './migration.ts';
import { type Rename, renameOf } from './rename.ts';

/** What an answer needs besides one consumer's part. */
const FRAME_BYTES = 700;
const LISTED_WITH_A_PUSH = 10;
const LISTED_IN_A_COMMIT = 100;

/** A page holds whole consumers, since half a patch would apply just as cleanly. */
export async function answerMigration(
  call: Call,
  input: InputOf<typeof migrateConsumers>,
): Promise<MigrationAnswer | ConsumersMiss> {
  const rename = await renameOf(call, input);
  if ('miss' in rename) return rename;
  const { budget, offset } = new Pager(input);
  const shown: Migration[] = [];
  let bytes = 0;
  for (const consumer of rename.consumers.slice(offset)) {
    if (bytes > budget) break;
    shown.push(fitted((await migrationOf(call, rename, consumer)).migration, budget - FRAME_BYTES));
    bytes += bytesOf(shown.at(-1)!);
  }
  return answerAcross(call, rename.organisation, rename.consumers.length, shown, (migrations) => ({
    body: { ...rename.head, migrations },
    cited: citedBy(rename, migrations),
  }));
}

/** Each consumer stands alone: one that cannot be pushed says why, and stops no other. */
export async function answerPush(
  call: Call,
  input: InputOf<typeof pushMigration>,
): Promise<MigrationAnswer | ConsumersMiss> {
  if (input.branch !== undefined && !isBranchName(input.branch))
    throw new CodeatlasError('invalid_input', 'The branch is not a name that git allows.');
  // A branch `refs/heads/main` would make that name ambiguous in every clone.
  if (input.branch?.startsWith('refs/')) throw new CodeatlasError('invalid_input', 'Name the branch without refs/.');
  const rename = await renameOf(call, input);
  if ('miss' in rename) return rename;
  const { old_name, new_name } = rename.head;
  const branch = input.branch ?? `codeatlas/rename-${old_name}-to-${new_name}`;
  const migrations: Migration[] = [];
  for (const consumer of rename.consumers) {
    const planned = await migrationOf(call, rename, consumer);
    const { patch: _patch, manual, ...migration } = planned.migration;
    const outcome = migration.edits > 0 ? await push(call, rename, planned, branch) : {};
    migrations.push({ ...migration, manual: manual.slice(0, LISTED_WITH_A_PUSH), ...outcome });
  }
  const page = { total: migrations.length, offset: 0, count: migrations.length };
  return { span: spanOf(rename.organisation, citedBy(rename, migrations)), ...rename.head, migrations, page };
}

async function push(
  { bus, session }: Call,
  { head: { old_name, new_name } }: Rename,
  { migration: { manual }, rewrite }: Planned,
  branch: string,
): Promise<Pick<Migration, 'pushed' | 'not_pushed'>> {
  // The consumer's readers may not see the provider, so the commit does not name it.
  const left = manual.slice(0, LISTED_IN_A_COMMIT).map(({ path, line }) => `- ${path}${line ? `:${line}` : ''}`);
  const message = [
    `Follow the rename of ${old_name} to ${new_name}`,
    ...(left.length > 0 ? ['', `Left for a person (${manual.length}):`, ...left] : []),
  ].join('\n');
  try {
    const author = session.actor?.name ?? 'agent';
    return { pushed: { branch, ...(await bus.request('ingest.push', { ...rewrite, branch, author, message })) } };
  } catch (error) {
    if (!(error instanceof CodeatlasError)) throw error;
    return { not_pushed: error.message };
  }
}

/** The list for a person gives way first. A patch that does not fit by itself is left out whole. */
function fitted(whole: Migration, budget: number): Migration {
  const migration = bytesOf({ ...whole, manual: [] }) > budget ? { ...whole, patch: undefined } : whole;
  let count = whole.manual.length;
  while (count > 0 && bytesOf({ ...migration, manual: whole.manual.slice(0, count) }) > budget)
    count = Math.floor(count * 0.8);
  return { ...migration, manual: whole.manual.slice(0, count) };
}

function bytesOf(migration: Migration): number {
  return Buffer.byteLength(migrationLines(migration).filter(Boolean).join('\n') + (migration.patch ?? ''));
}

function citedBy({ head }: Rename, migrations: readonly Migration[]): string[] {
  return [head.subject.repository!, ...migrations.map(({ repository }) => repository)];
}
