// The program with its `serve` commands. It is a bundle of its own, so that no other command reads a server's code.
import type { Command } from 'commander';
import * as registry from '../contracts/operations/registry.ts';
import { addServeCommands } from './commands/serve.ts';
import { createProgram, runProgram } from './program.ts';

export async function run(commandLine: string[]): Promise<void> {
  await runProgram(commandLine, createWholeProgram());
  // A start that failed halfway may have left a port open.
  if (process.exitCode) process.stderr.write('', () => process.exit());
}

export function createWholeProgram(): Command {
  const program = createProgram(registry);
  addServeCommands(program.commands.find((command) => command.name() === 'serve')!);
  return program;
}
