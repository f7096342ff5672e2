import { exportBackup } from './export-backup.ts';
import { importBackup } from './import-backup.ts';

export const BACKUP_OPERATIONS = [exportBackup, importBackup] as const;
