import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** Never write one of its files anew: users hold files like them. */
export const SAMPLES = join(import.meta.dirname, '../../samples');
export const SAMPLE_BACKUP = join(SAMPLES, 'version-1.backup');

export const unpacked = (file) => gunzipSync(readFileSync(file)).toString();
/** Of a backup, without its checksum. */
export const linesOf = (file) => unpacked(file).trimEnd().split('\n').slice(0, -1).map(JSON.parse);

/** The records of the sample backup that a store does not give, by id and by kind, as the backup has them. */
export async function lackingIn({ records }, backup = SAMPLE_BACKUP) {
  const lacking = [];
  for (const { record: kind, id, value } of linesOf(backup).slice(1)) {
    const isSame = (held) => JSON.stringify(held) === JSON.stringify(value);
    if (!isSame(await records.get(kind, id)) || !(await records.list(kind)).some(isSame)) lacking.push(`${kind} ${id}`);
  }
  return lacking;
}
