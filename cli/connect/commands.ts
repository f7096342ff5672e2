import { Argument, type Command, Option } from 'commander';
import { REMOTE_SETTINGS, withSettings } from '../settings.ts';
import { CLIENT_NAMES, SCOPE_NAMES } from './names.ts';

/** The commands that fit Codeatlas into the user's machine. */
export function addSetUpCommands(program: Command): void {
  withSettings(program.command('connect'), ['toolsets', 'watch', 'home', 'root', ...REMOTE_SETTINGS])
    .description('Registers the MCP server with agents and editors, and shows the change.')
    .addArgument(new Argument('[client...]', 'By default, all that are in use on this machine.').choices(CLIENT_NAMES))
    .addOption(
      new Option('--scope <scope>', "Write the user's own settings (the default), or the project's.").choices(
        SCOPE_NAMES,
      ),
    )
    .option('--agents-md', "Add a short block on Codeatlas to the project's AGENTS.md.")
    .option('--git-hooks', 'Add git hooks that update the graph in the background.')
    .option('--dry-run', 'Show the change, and write nothing.')
    .option('--undo', 'Take it back.')
    .action(async (names, flags) => (await import('./connect.ts')).connect(names, flags));

  withSettings(program.command('doctor'), ['home', 'root', ...REMOTE_SETTINGS])
    .description('Checks the set-up, and gives a remedy for each problem. The exit status is 1 if a check fails.')
    .option('--probe', 'Make one small paid call to each provider, with no code in it.')
    .option('--json', 'Print the answer as JSON.')
    .action(async (flags) => (await import('../doctor/doctor.ts')).doctor(flags));

  program
    .command('completion')
    .description('Prints the script that completes commands, flags and choices in a shell.')
    .addArgument(new Argument('<shell>', 'The shell.').choices(['bash', 'zsh', 'fish', 'powershell']))
    .action(async (shell) => (await import('../completion/completion.ts')).printCompletion(shell));

  withHook(program);
}

export function withHook(program: Command): Command {
  withSettings(program.command('hook'), ['agentHooks', 'home', 'root', ...REMOTE_SETTINGS])
    .description("Serves a hook of the plugin or of git. It reads an agent's event as JSON, and always exits with 0.")
    .addArgument(new Argument('<event>', 'What happened.').choices(['start', 'edit', 'stop', 'prompt', 'git']))
    // Windows' cmd passes on the `; exit 0` that the plugin means for other shells.
    .allowExcessArguments()
    .action(async (event, flags) => (await import('../hooks/hook.ts')).hook(event, flags));
  return program;
}
