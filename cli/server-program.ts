// The program with its `serve` and `ui` commands. It is a bundle of its own, so that no other command reads a server's code.
import type { Command } from 'commander';
import * as registry from '../contracts/operations/registry.ts';
import { addServeCommands } from './commands/serve.ts';
import { createProgram, runProgram } from './program.ts';
import { withSettings } from './settings.ts';

export async function run(commandLine: string[]): Promise<void> {
  await runProgram(commandLine, createWholeProgram());
  // A start that failed halfway may have left a port open.
  if (process.exitCode) process.stderr.write('', () => process.exit());
}

export function createWholeProgram(): Command {
  const program = createProgram(registry);
  const named = (name: string): Command => program.commands.find((command) => command.name() === name)!;
  addServeCommands(named('serve'));
  withSettings(named('ui'), ['watch', 'home', 'root'])
    .option('--port <number>', 'The port to listen on, and any free one for 0. By default, 7717 or the next free one.')
    .option('--open', 'Index and watch the folder, and open a browser. This is what `codeatlas` alone does.')
    .action(async (flags) => (await import('./commands/ui.ts')).ui(flags));
  return program;
}
