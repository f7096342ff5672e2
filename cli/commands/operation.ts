import { Command, type ParseOptionsResult } from 'commander';
import type { Operation } from '../../contracts/operation.ts';
import { addFields, readFields } from '../fields.ts';
import { REMOTE_SETTINGS, withSettings } from '../settings.ts';
import { answer } from './answer.ts';

const LOOKS_LIKE_A_FLAG = /^--?[a-z][\w-]*(=|$)/i;

/** The command of an operation, made from its definition alone. */
export function operationCommand(operation: Operation): Command {
  const command = new TextCommand(operation.cli.command.split(' ').at(-1))
    .summary(operation.description.split(/(?<=\.) /)[0] ?? '')
    .description(operation.description);
  const fields = addFields(command, operation);
  const { sequel } = operation;
  const sequelFields = sequel && addFields(command, { ...sequel, input: sequel.input.omit({ repo: true }) });
  if (operation.jobs && !sequel)
    command.option('--wait', 'Follow its jobs to their end. The exit status is 1 if one fails.');
  if (operation.name === 'generate_docs') command.option('--out <folder>', 'Write all the files into this folder.');
  if (operation.name === 'migrate_consumers') command.option('--out <folder>', 'Write each patch into this folder.');
  if (operation.name === 'run_sentinel') {
    const help = 'Run this shell command first. Its failure is a finding. Repeat the flag for several.';
    command.option('--run <command>', help, (typed, earlier: string[] = []) => [...earlier, typed]);
  }
  if (operation.name === 'get_dashboard') command.option('--once', 'Print one snapshot, also on a terminal.');
  command.option('--json', 'Print the answer as JSON.');
  withSettings(command, ['home', 'root', ...REMOTE_SETTINGS]);
  return command.action(async () => {
    const sequelInput = sequelFields && (await readFields(command, sequelFields));
    await answer(operation, await readFields(command, fields), command.opts(), sequelInput);
  });
}

/** Takes text such as `->` or `--force flag` for an argument, although it starts with a dash. */
class TextCommand extends Command {
  override parseOptions(words: string[]): ParseOptionsResult {
    const { operands, unknown } = super.parseOptions(words);
    // A command that is also a group leaves the words of its other commands to them.
    if (this.commands.length > 0 || unknown.some((word) => LOOKS_LIKE_A_FLAG.test(word))) return { operands, unknown };
    return { operands: [...operands, ...unknown], unknown: [] };
  }
}
