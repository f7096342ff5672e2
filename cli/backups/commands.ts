import type { Command } from 'commander';
import { BULKY_PARTS } from '../../contracts/backups.ts';
import { REMOTE_SETTINGS, withSettings } from '../settings.ts';

const LOCAL_HELP = "Use this machine's records, although a platform is configured.";

/** They move a file, in pieces that the two operations of the same group carry. */
export function addBackupCommands(backup: Command): void {
  backup.summary('Saves and restores notes, decisions and all other records.');
  withSettings(backup.command('create'), ['home', 'root', ...REMOTE_SETTINGS])
    .description('Writes all records into one file that only you can read. Everything can go on running meanwhile.')
    .argument('[file]', 'By default, a name with the time, in the current folder.')
    .option('--without <list>', `Leave out any of ${BULKY_PARTS.join(', ')}.`)
    .option('--force', 'Overwrite the file if it exists.')
    .option('--local', LOCAL_HELP)
    .option('--json', 'Print the answer as JSON.')
    .action(async (file, flags) => (await import('./backups.ts')).createBackup(file, flags));

  withSettings(backup.command('restore'), ['home', 'root', ...REMOTE_SETTINGS])
    .description('Verifies a backup, and merges it into the records here. It deletes nothing.')
    .argument('<file>', 'A file from `codeatlas backup create`.')
    .option(
      '--map <old=new>',
      'Give the records of a repository in the backup to one here. Repeat the flag for several.',
      (typed, earlier: string[] = []) => [...earlier, typed],
    )
    .option('--access', 'Also restore people, teams, deny rules and tokens.')
    .option('--remotes', "Also add the backup's remotes.")
    .option('--removed', 'Also bring back what was removed here since the backup.')
    .option('--check', 'Only verify it, and tell what a restore would do.')
    .option('--local', LOCAL_HELP)
    .option('--json', 'Print the answer as JSON.')
    .action(async (file, flags) => (await import('./backups.ts')).restoreBackup(file, flags));
}
