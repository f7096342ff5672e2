import * as z from 'zod';

export const BACKUP_FORMAT = 'codeatlas-backup';
/** Raise it when the lines change. The records in them have a format of their own. */
export const BACKUP_VERSION = 1;

/** `heldMegabytes` is for the records that are read at one moment and restored in one transaction, and so held in memory. */
export const BACKUP_LIMITS = { megabytes: 8192, unpackedMegabytes: 65_536, heldMegabytes: 256 };

/** The records that grow largest, which a backup can leave out. */
export const BULKY_PARTS = ['embeddings', 'summaries', 'audit-log'] as const;
export type BulkyPart = (typeof BULKY_PARTS)[number];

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
