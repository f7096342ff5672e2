import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../../adapters/files/replace.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { MAX_BUDGET, renderLines } from '../../contracts/operations/answer.ts';
import { migrateConsumers, type MigrationAnswer } from '../../contracts/operations/migrations/migrate-consumers.ts';
import type { ConsumersMiss } from '../../contracts/operations/organisation/find-consumers.ts';
import { EXIT_MISSED, print } from '../output.ts';

/** Writes each consumer's patch of every page into `folder`, as NAME.patch, and prints the rest of the answer. */
export async function writePatches(
  ask: (page: object) => Promise<unknown>,
  folder: string,
  isJson: boolean,
): Promise<void> {
  let answer = (await ask({ budget: MAX_BUDGET, offset: 0 })) as MigrationAnswer | ConsumersMiss;
  if ('miss' in answer) {
    process.exitCode = EXIT_MISSED;
    return print(isJson ? JSON.stringify(answer) : migrateConsumers.render(answer));
  }
  const { span, migrations } = answer;
  for (let next = answer.page.next_offset; next !== undefined;) {
    const page = (await ask({ budget: MAX_BUDGET, offset: next })) as MigrationAnswer;
    migrations.push(...page.migrations);
    span.repositories.push(
      ...page.span.repositories.filter(({ name }) => span.repositories.every((each) => each.name !== name)),
    );
    next = page.page.next_offset;
  }
  for (const migration of migrations) {
    if (migration.patch === undefined) continue;
    const file = join(folder, `${migration.repository.replace(/[^\w.@-]/g, encodeURIComponent)}.patch`);
    try {
      await mkdir(folder, { recursive: true });
      replaceFile(file, migration.patch);
    } catch (error) {
      throw new CodeatlasError('invalid_input', `cannot write ${file}: ${messageOf(error).split(',')[0]}`);
    }
    migration.patch = isJson ? migration.patch : renderLines([`Wrote ${file}`]);
    Object.assign(migration, { file });
  }
  answer = { ...answer, page: { total: migrations.length, offset: 0, count: migrations.length } };
  await print(isJson ? JSON.stringify(answer) : migrateConsumers.render(answer));
}
