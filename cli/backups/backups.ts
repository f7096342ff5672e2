import { BACKUP_LIMITS } from '../../contracts/backups.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { renderLines } from '../../contracts/operations/answer.ts';
import { exportBackup, holdingsLabel, type MadeBackup } from '../../contracts/operations/backups/export-backup.ts';
import { importBackup, type RestoreReport } from '../../contracts/operations/backups/import-backup.ts';
import { type Ask, calling } from '../bundles/calling.ts';
import { requireFreeName, saveFile } from '../bundles/saving.ts';
import { outcomeOf, sendFile } from '../bundles/sending.ts';
import { EXIT_MISSED, print } from '../output.ts';
import { answeredCredential, answerTo, canAsk } from '../question.ts';
import type { Flags } from '../settings.ts';

type Wish = { map?: string[]; access?: boolean; remotes?: boolean; removed?: boolean; check?: boolean };
type Written = Pick<MadeBackup, 'holds' | 'damaged'> & { file: string; bytes: number };

export async function createBackup(named: string | undefined, flags: Flags & { without?: string }): Promise<void> {
  const file = named ?? `codeatlas-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.backup`;
  const written = await calling(flags, (ask) =>
    writeBackup(ask, file, Boolean(flags.force), flags.without?.split(',')),
  );
  const { holds, damaged, bytes } = written;
  const lines = [
    `Wrote ${file} (${Math.ceil(bytes / 1024).toLocaleString('en')} KB): ${holdingsLabel(holds)}.`,
    'It quotes code and holds what people wrote, so guard it as you do the code.',
    ...damaged.map((record) => `It lacks ${record}, which is damaged.`),
  ];
  await print(flags.json ? JSON.stringify(written) : renderLines(lines));
  if (damaged.length > 0) process.exitCode = EXIT_MISSED;
}

export async function restoreBackup(file: string, flags: Flags & Wish): Promise<void> {
  const { map, access, remotes, removed, check } = flags;
  const wish = { map, access, remotes, removed, check };
  const report = await calling(flags, async (ask, isRemote) => {
    if (isRemote || check || !canAsk()) return sendBackup(ask, file, wish);
    await print(importBackup.render(await sendBackup(ask, file, { ...wish, check: true })));
    const question = 'Its approvals and assets will bind agents. Only a person may answer. To go on, type restore';
    if ((await answerTo(question)) !== 'restore') throw new CodeatlasError('invalid_input', 'Nothing was restored.');
    return sendBackup((name, input) => ask(name, input, answeredCredential('admin')), file, wish);
  });
  await print(flags.json ? JSON.stringify(report) : importBackup.render(report));
}

export async function writeBackup(ask: Ask, file: string, overwrites: boolean, without?: string[]): Promise<Written> {
  requireFreeName(file, overwrites);
  const made = await outcomeOf<MadeBackup>(ask, exportBackup.name, await ask(exportBackup.name, { without }));
  const { holds, damaged, download, pieces = 0 } = made;
  async function* bytes(): AsyncGenerator<Buffer> {
    yield Buffer.from(made.data, 'base64');
    for (let piece = 1; piece <= pieces; piece++)
      yield Buffer.from(((await ask(exportBackup.name, { download, piece })) as MadeBackup).data, 'base64');
  }
  return { file, bytes: await saveFile(file, bytes(), 0o600), holds, damaged };
}

export function sendBackup(ask: Ask, file: string, wish: Wish = {}): Promise<RestoreReport> {
  return sendFile(ask, importBackup.name, file, wish, BACKUP_LIMITS.megabytes);
}
