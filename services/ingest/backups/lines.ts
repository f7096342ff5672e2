import * as z from 'zod';
import { BACKUP_FORMAT, BACKUP_VERSION } from '../../../contracts/backups.ts';

/** The first line. */
export const backupHeaderSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  version: z.literal(BACKUP_VERSION),
  /** ISO 8601. */
  created_at: z.iso.datetime(),
  /** The catalogue. `origins` are the identities that remotes of the same code have. */
  repositories: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      identity: z.string(),
      isRemote: z.literal(true).optional(),
      origins: z.array(z.string()),
    }),
  ),
});

/** Each further line, up to the checksum. */
export const backupRecordSchema = z.strictObject({
  record: z.string().regex(/^\w{1,100}$/),
  id: z.string(),
  format: z.int().min(1),
  value: z.unknown().refine((value) => value !== undefined, 'A value is missing'),
});

export type BackupHeader = z.output<typeof backupHeaderSchema>;
export type ListedRepository = BackupHeader['repositories'][number];
