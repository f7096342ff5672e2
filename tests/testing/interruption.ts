import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const CHANGES = ['writeFileSync', 'appendFileSync', 'truncateSync', 'renameSync', 'cpSync', 'chmodSync', 'rmSync'];

/**
 * Runs `work` as if the process died in the given one of its synchronous changes to files: that one only opens its file,
 * and none after it happens. Gives whether the work got so far.
 */
export async function dyingAtChange(number, work) {
  const real = { ...fs };
  let count = 0;
  for (const name of CHANGES) {
    fs[name] = (...args) => {
      if (++count < number) return real[name](...args);
      if (count === number && name === 'writeFileSync') real.writeFileSync(args[0], '', args[2]);
      throw new Error('The process has died.');
    };
  }
  syncBuiltinESMExports();
  try {
    await work();
  } catch (error) {
    if (count < number) throw error;
  } finally {
    for (const name of CHANGES) fs[name] = real[name];
    syncBuiltinESMExports();
  }
  return count >= number;
}
