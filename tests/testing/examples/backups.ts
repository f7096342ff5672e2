const notABackup = Buffer.from('plain text').toString('base64');

export const BACKUP_EXAMPLES = {
  export_backup: { input: {}, words: [], says: 'A backup of', varies: true, takesNoRepo: true },
  // A restore that went through would change what the other examples answer.
  import_backup: {
    input: { data: notABackup, check: true },
    words: ['--data', notABackup, '--check'],
    refuses: 'it is not a Codeatlas backup',
    takesNoRepo: true,
  },
};
