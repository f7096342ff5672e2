import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { WorkflowResult } from '../../contracts/findings.ts';
import type { Settings } from '../settings.ts';

/** Runs the commands that the user typed, one after another. Their output goes to stderr, and is never stored. */
export async function runWorkflows(
  commands: readonly string[],
  { root, remote }: Settings<'root' | 'remote'>,
): Promise<WorkflowResult[]> {
  if (remote) throw new CodeatlasError('invalid_input', '--run works only on a local scan, and this one is remote.');
  if (commands.some((command) => !command.trim()))
    throw new CodeatlasError('invalid_input', '--run needs a command, and one is empty.');
  const results: WorkflowResult[] = [];
  for (const command of commands) {
    const child = spawn(command, { shell: true, cwd: root, stdio: ['ignore', 2, 2] });
    const [status, signal] = await once(child, 'exit');
    results.push({
      command,
      failure: status === 0 ? undefined : signal ? `was ended by ${signal}` : `exited with ${status}`,
    });
  }
  return results;
}
