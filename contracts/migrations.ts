import type { Repository } from './repository.ts';

/** Edits to stored source, which only ingest can carry over to the real bytes. Each replaces one `name`. */
export interface Rewrite {
  repository: Repository;
  name: string;
  files: FileEdits[];
}

export interface FileEdits {
  path: string;
  /** Of the version that the edits were made for. */
  hash: string;
  /** Lines count from 1, and columns from 0, in the stored text. */
  edits: { line: number; column: number; text: string }[];
}

export type FilePatch = { path: string; patch: string } | { path: string; refusal: string };

declare module './bus.ts' {
  interface Requests {
    /** One for each file, in order. No patch shows a line that is masked in the stored source. */
    'ingest.patch': { message: Rewrite; reply: FilePatch[] };
    /** Commits the edits on the indexed commit, and pushes that as a branch which must not exist yet. */
    'ingest.push': {
      message: Rewrite & { branch: string; author: string; message: string };
      reply: { url: string; commit: string };
    };
  }
}
