import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import { statOf } from '../../services/ingest/working-tree/disk.ts';
import { findPlans, type ReadPlan } from './find.ts';

/** A token's call may have 1 MB by default. */
const CALL_BYTES = 900_000;

type Save = (input: object) => Promise<unknown>;

/** No service opens a caller's folder, so the command sends the text first. Gives the input with the folder's real path. */
export async function withPlansSent(operation: string, input: { folder?: string }, save: Save): Promise<object> {
  const { folder: given } = input;
  if (given === undefined) return input;
  const isFolder = statOf(given)?.isDirectory();
  const folder = isFolder ? realpathSync.native(given) : given;
  if (operation === 'scout_plans') {
    if (!isFolder) throw new CodeatlasError('not_found', `${resolve(given)} is not a folder`);
    await sendPlans(folder, save);
  }
  return { ...input, folder };
}

async function sendPlans(folder: string, save: Save): Promise<void> {
  const { plans, skipped } = await findPlans(folder);
  const batches: ReadPlan[][] = [[]];
  let bytes = Buffer.byteLength(JSON.stringify(skipped));
  for (const plan of plans) {
    const size = Buffer.byteLength(JSON.stringify(plan));
    if (bytes + size > CALL_BYTES) batches.push([]);
    bytes = bytes + size > CALL_BYTES ? size : bytes + size;
    batches.at(-1)!.push(plan);
  }
  for (const [index, batch] of batches.entries()) {
    await save({ folder, plans: batch, ...(index === 0 ? { skipped } : { adds: true }) });
  }
}
