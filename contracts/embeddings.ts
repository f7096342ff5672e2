import type { FileRecord, Repository } from './repository.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By the repository's identity. Without it, nothing was ever embedded. */
    embedding_head: EmbeddingHead;
    /** By `fileVectorsId`. */
    file_vectors: FileVectorsRecord;
  }
}

declare module './bus.ts' {
  interface Requests {
    /** `models` are those that the repository has vectors of. With any other, the query is not sent anywhere. */
    'summarizer.vector': {
      message: { repository: Repository; query: string; models: string[] };
      /** There is no model while semantic search is off for the repository. */
      reply: { model?: string; vector?: PackedVector };
    };
  }
}

export const EMBEDDINGS_TASK = 'embeddings';

export interface EmbeddingHead {
  /** Rises after vectors were stored. Readers watch it for change. */
  revision: number;
  /** By `provider:model`. Vectors that were stored before `since` (ISO 8601) no longer count. */
  models: Record<string, { since: string }>;
}

/** What one model made of one path. */
export interface FileVectorsRecord {
  /** By the hash of the text that was sent. */
  vectors: Record<string, PackedVector>;
  /** The latest few contents of the file, newest first, so that worktrees and reverts pay nothing. */
  versions: { hash: string; passages: [symbol: string, textHash: string][] }[];
  /** The `since` of the head that it was made under. */
  since: string;
}

/** Base64 of one signed byte for each dimension. Only its direction means anything. */
export type PackedVector = string;

/** Data says little in prose, and there can be a great deal of it. */
const DATA_LANGUAGES = new Set(['json', 'xml', 'css', 'html', 'text']);

export function isEmbeddable({ status, language }: FileRecord): boolean {
  return status !== 'skipped' && !DATA_LANGUAGES.has(language);
}

export function fileVectorsId({ identity }: Repository, model: string, path: string): string {
  return `${identity}/${encodeURIComponent(model)}/${path}`;
}

export function packVector(values: readonly number[]): PackedVector {
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return Buffer.from(Int8Array.from(values, (value) => Math.round((value / largest) * 127)).buffer).toString('base64');
}

export function unpackVector(packed: PackedVector): Int8Array {
  const { buffer, byteOffset, length } = Buffer.from(packed, 'base64');
  return new Int8Array(buffer, byteOffset, length);
}
