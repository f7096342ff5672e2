import type { Command } from 'commander';
import { REMOTE_SETTINGS, withSettings } from '../settings.ts';

const LOCAL_HELP = "Use this machine's graphs, although a platform is configured.";

/** They move a file, in pages and pieces that the two operations of the same group carry. */
export function addBundleCommands(bundle: Command): void {
  bundle.summary('Shares a graph with its summaries as one file.');
  withSettings(bundle.command('export'), ['home', 'root', ...REMOTE_SETTINGS])
    .description('Writes a graph and its summaries into one file. It holds no source and no records unless asked.')
    .argument('[file]', 'By default, NAME.codeatlas in the current folder.')
    .option('--repo <name>', 'Repository name or folder. By default, the current one.')
    .option('--source', 'Include the text of the files, with signatures and docs.')
    .option('--records', 'Include notes, decisions and saved features.')
    .option('--force', 'Overwrite the file if it exists.')
    .option('--local', LOCAL_HELP)
    .option('--json', 'Print the answer as JSON.')
    .action(async (file, flags) => (await import('./export.ts')).exportToFile(file, flags));

  withSettings(bundle.command('import'), ['home', 'root', ...REMOTE_SETTINGS])
    .description('Verifies a bundle, and adds its graph or gives its summaries to a checkout.')
    .argument('<file>', 'A file from `codeatlas bundle export`.')
    .option('--name <name>', 'What to call the graph. By default, what its exporter called it.')
    .option('--replace', 'Replace a graph of that name that was imported before.')
    .option('--into <repo>', 'Give its summaries to this repository, such as ".", and import no graph.')
    .option('--records', 'Also take its notes, decisions and saved features. Decisions arrive as proposals.')
    .option('--check', 'Only verify it.')
    .option('--local', LOCAL_HELP)
    .option('--json', 'Print the answer as JSON.')
    .action(async (file, flags) => (await import('./import.ts')).importFromFile(file, flags));
}
