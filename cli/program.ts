import { Command, CommanderError } from 'commander';
import { CodeatlasError } from '../contracts/errors.ts';
import { errorBodyOf } from '../contracts/error-body.ts';
import type { Operation, Toolset } from '../contracts/operation.ts';
import { findOperation } from '../contracts/operations/loading.ts';
import type * as Registry from '../contracts/operations/registry.ts';
import manifest from '../package.json' with { type: 'json' };
import { addBackupCommands } from './backups/commands.ts';
import { addBundleCommands } from './bundles/commands.ts';
import { operationCommand } from './commands/operation.ts';
import { addSetUpCommands, withHook } from './connect/commands.ts';
import { EXIT_FAILED, printNote } from './output.ts';
import { readSettings, REMOTE_SETTINGS, withSettings } from './settings.ts';

const HEADINGS: Record<Toolset, string> = {
  core: 'Everyday work:',
  graph: 'More about the graph:',
  features: 'Features:',
  quality: 'Checking work:',
  knowledge: 'History, notes and questions:',
  org: 'Across repositories:',
  admin: 'Indexing and administration:',
};

/** Knowing the operation that is about to run spares loading the others, and deriving their flags. */
export async function run(commandLine: string[]): Promise<void> {
  if (commandLine[0] === 'mcp') return runProgram(commandLine, withMcp(programOf([])));
  if (commandLine[0] === 'hook') return runHook(commandLine);
  const named = await findOperation(({ cli }) =>
    cli.command.split(' ').every((word, index) => word === commandLine[index]),
  );
  // `sentinel` is a command and also a group, whose other commands its help must list.
  const mayBeGroup =
    named?.cli.positionals.length === 0 &&
    named.cli.command === commandLine[0] &&
    /^(?:\w|-h$|--help$)/.test(commandLine[1] ?? '');
  return runProgram(
    commandLine,
    named && !mayBeGroup ? programOf([named]) : createProgram(await import('../contracts/operations/registry.ts')),
  );
}

/** To an agent, the status 2 means "block". And what a hook gave up waiting for must not keep it alive. */
async function runHook(commandLine: string[]): Promise<void> {
  process.on('exit', () => (process.exitCode = 0));
  await runProgram(commandLine, withHook(programOf([])));
  process.stderr.write('', () => process.stdout.write('', () => process.exit()));
}

/** Runs one command line. A failure becomes one line on stderr and an exit status. */
export async function runProgram(commandLine: string[], program: Command): Promise<void> {
  const fail = (error: unknown): void => {
    const body = errorBodyOf(error);
    if (commandLine.includes('--json')) process.stdout.write(`${JSON.stringify(body)}\n`);
    printNote(`codeatlas: ${body.error.message}`);
    if (process.env.CODEATLAS_DEBUG) console.error(error);
    process.exitCode = EXIT_FAILED;
  };
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough.
    if (error.code === 'EPIPE') process.exit();
    printNote(`codeatlas: cannot write the answer: ${error.message}`);
    process.exit(EXIT_FAILED);
  });
  process.on('uncaughtException', (error) => {
    fail(error);
    process.exit();
  });

  try {
    await program.parseAsync(commandLine.length ? commandLine : ['--help'], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) fail(error);
    else if (error.code === 'commander.help' || error.exitCode === 0) process.exitCode = error.exitCode && EXIT_FAILED;
    else fail(new CodeatlasError('invalid_input', usageProblem(error)));
  }
}

function programOf(operations: Operation[]): Command {
  const program = new Command('codeatlas')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError() {} })
    .addHelpText(
      'after',
      '\nStart with `codeatlas index` in a repository, then `codeatlas query <words>`.\nOn a terminal, `codeatlas` alone indexes the folder and opens the viewer.',
    );
  for (const operation of operations) {
    const [first, second] = operation.cli.command.split(' ');
    const parent = second ? groupIn(program, first!) : program;
    parent.addCommand(operationCommand(operation).copyInheritedSettings(program));
    const listed = second ? parent : program.commands.at(-1)!;
    if (!listed.helpGroup()) listed.helpGroup(HEADINGS[operation.toolset]);
    const isOnlyGroup = second && operations.every(({ cli }) => cli.command !== first);
    if (isOnlyGroup) parent.summary(parent.commands.map((command) => command.name()).join(', '));
  }
  return program;
}

/** A command such as `token`, which only holds others. One that also runs, as `sentinel` does, is listed before them. */
function groupIn(program: Command, name: string): Command {
  return program.commands.find((command) => command.name() === name) ?? program.command(name);
}

export function createProgram({ operationNamed, OPERATIONS }: typeof Registry): Command {
  const program = programOf(OPERATIONS.map(({ name }) => operationNamed(name)));
  program.commandsGroup('Servers and settings:');

  withSettings(program.command('watch'), ['home', 'root'])
    .description('Keeps the graph up to date with edits and branch switches, until stopped.')
    .argument('[path]', 'The folder to watch. By default, the current one.')
    .option('--poll', 'Look for changes at intervals, for mounts that report none.')
    .action(async (path: string | undefined, { poll, ...flags }) => {
      const { watch } = await import('./commands/watch.ts');
      await watch(path, await readSettings(['home', 'root', 'watch'], { ...flags, watch: poll && 'poll' }));
    });

  withMcp(program);
  addEvidenceCommands(program);
  addBundleCommands(groupIn(program, 'bundle'));
  addBackupCommands(groupIn(program, 'backup'));
  addSetUpCommands(program);
  addConfigCommands(program.command('config').description("Shows and changes the settings in the user's config file."));

  // These two get their commands and flags in cli/server-program.ts.
  program.command('ui').description('Serves the viewer on 127.0.0.1.');
  program.command('serve').description('Runs services until stopped.');

  return program;
}

function withMcp(program: Command): Command {
  withSettings(program.command('mcp'), ['toolsets', 'watch', 'home', 'root', ...REMOTE_SETTINGS])
    .description('Serves MCP on standard input and output.')
    .action(async (flags) => {
      const { mcp } = await import('./commands/mcp.ts');
      await mcp(flags);
    });
  return program;
}

function addEvidenceCommands(program: Command): void {
  withSettings(program.command('verify'), ['home', 'root'])
    .helpGroup(HEADINGS.quality)
    .description('Runs pytest, Vitest or Jest under coverage, and keeps which functions each test ran.')
    .argument('[feature...]', 'Run only the tests of this feature, folder, file or symbol.')
    .option('--refresh', 'Also run the tests whose evidence is current.')
    .option('--python <path>', "The interpreter. By default, that of the project's virtual environment.")
    .option('--timeout <seconds>', 'The time limit of the whole run.', '1800')
    .option('--jobs <number>', 'How many JavaScript test files run at once.', '1')
    .option('--json', 'Print the answer as JSON.')
    .action(async (words, flags) => (await import('./commands/verify.ts')).verify(words.join(' ') || undefined, flags));

  withSettings(program.command('upload'), ['home', 'root', ...REMOTE_SETTINGS])
    .helpGroup(HEADINGS.quality)
    .description('Stores the coverage reports of a test run in this checkout as evidence.')
    .argument('<report...>', "coverage.py's JSON, Istanbul's JSON or LCOV, and JUnit XML for outcomes.")
    .option('--revision <commit>', 'The commit that was tested. Files that differ from it are not credited.')
    .option('--complete', 'The reports hold all tests, so what they did not run is not covered.')
    .option('--test-file <path>', 'The reports are of this one test file.')
    .option('--name <name>', 'Names the suite. It replaces the earlier upload of that name.')
    .option('--repo <name>', "The repository on the platform. By default, this checkout's origin.")
    .option('--json', 'Print the answer as JSON.')
    .action(async (files, flags) => (await import('./commands/upload.ts')).upload(files, flags));
}

function addConfigCommands(config: Command): void {
  config
    .command('set')
    .description('Stores a setting. The rest of the file stays as it is.')
    .argument('<key>', 'Such as provider or model_api_key.')
    .argument('[value]', 'Without it, or with -, the value is read from standard input.')
    .action(async (key, value) => (await import('./commands/config.ts')).setSetting(key, value));
  config
    .command('unset')
    .description('Removes a setting.')
    .argument('<key>', 'Such as provider.')
    .action(async (key) => (await import('./commands/config.ts')).unsetSetting(key));
  config
    .command('show')
    .description('Lists the settings that the file and the environment give, with secrets masked.')
    .option('--json', 'Print the answer as JSON.')
    .action(async (flags) => (await import('./commands/config.ts')).showSettings(flags));
}

function usageProblem({ code, message }: CommanderError): string {
  // The value of an unknown flag may be a secret.
  const problem = message.replace(/^error: /, '').replace(/^(unknown option '[^=]*)=.*'/s, "$1'");
  return code === 'commander.unknownOption' ? `${problem}; text that looks like a flag goes after --` : problem;
}
