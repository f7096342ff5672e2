import { stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import { counted } from '../../contracts/operations/answer.ts';
import { type Entry, entryLine } from '../../contracts/operations/library/shapes.ts';
import { type AssetFile, assetFilesIn, contentOf, isSkillFile } from '../../graph/library/files.ts';
import { EXIT_FAILED, print, printNote } from '../output.ts';
import type { LibraryRun } from './commands.ts';
import { readLibraryFile, readLibraryFolder } from './disk.ts';

const NAMED_FILES = 5;

/** Sends each asset of a file or folder. Of many, one that is refused does not stop the others. */
export async function importFrom(
  { operation, call, session, isJson }: LibraryRun,
  input: { path: string; id?: string },
): Promise<void> {
  const assets = await assetsAt(resolve(input.path));
  if (assets.length === 0) throw new CodeatlasError('not_found', `${input.path} holds no SKILL.md and no other asset.`);
  if (assets.length > 1 && input.id)
    throw new CodeatlasError('invalid_input', `${input.path} holds ${assets.length} assets, and --id names one.`);
  for (const { path, content, error, leftOut } of assets) {
    try {
      if (!content) throw new CodeatlasError('invalid_input', `${path} cannot be read: ${error}.`);
      const output = (await call(operation.name, { ...input, path, ...content }, session)) as { asset: Entry };
      await print(
        isJson ? JSON.stringify(output) : assets.length > 1 ? entryLine(output.asset) : operation.render(output),
      );
      const named = leftOut.slice(0, NAMED_FILES).join(', ') + (leftOut.length > NAMED_FILES ? ', …' : '');
      if (named) printNote(`Left out ${counted(leftOut.length, 'file')}, as no plain text or too large: ${named}`);
    } catch (failure) {
      if (assets.length === 1 || !(failure instanceof CodeatlasError) || failure.code !== 'invalid_input')
        throw failure;
      printNote(`codeatlas: ${failure.message}`);
      process.exitCode = EXIT_FAILED;
    }
  }
}

async function assetsAt(place: string): Promise<AssetFile[]> {
  const stats = await stat(place).catch(() => {
    throw new CodeatlasError('not_found', `There is no file or folder ${place}.`);
  });
  if (!stats.isDirectory()) {
    const { text, error } = await readLibraryFile(place);
    if (isSkillFile(basename(place)))
      printNote(`Only this file is read. For the files beside it too, name its folder: ${dirname(place)}`);
    return [text === undefined ? { path: place, error, leftOut: [] } : { path: place, ...contentOf(text, []) }];
  }
  const prefix = `${basename(place)}/`;
  return assetFilesIn(await readLibraryFolder(place, false, prefix)).map((asset) => ({
    ...asset,
    path: join(dirname(place), asset.path),
  }));
}
