export const BACKUP_FORMAT = 'codeatlas-backup';
/** Raise it when the lines change. The records in them have a format of their own. */
export const BACKUP_VERSION = 1;

/** `heldMegabytes` is for the records that are read at one moment and restored in one transaction, and so held in memory. */
export const BACKUP_LIMITS = { megabytes: 8192, unpackedMegabytes: 65_536, heldMegabytes: 256 };

/** The records that grow largest, which a backup can leave out. */
export const BULKY_PARTS = ['embeddings', 'summaries', 'audit-log'] as const;
export type BulkyPart = (typeof BULKY_PARTS)[number];
