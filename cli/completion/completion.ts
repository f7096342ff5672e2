import { createRequire } from 'node:module';
import { print } from '../output.ts';
import { SCRIPTS } from './scripts.ts';
import { tableOf } from './table.ts';

/** The script holds all that it offers, so a key press starts no process. */
export async function printCompletion(shell: keyof typeof SCRIPTS): Promise<void> {
  // An import would put the servers' code into the bundle that every command reads.
  const whole: typeof import('../server-program.ts') = createRequire(import.meta.url)('#dist/server-program.cjs');
  await print(SCRIPTS[shell](tableOf(whole.createWholeProgram())));
}
