import { hash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rm, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import type { DerivedCache } from '../../contracts/store.ts';

/** A file for each name. Deflating adds a checksum, so a damaged entry is one that vanished. */
export function derivedCacheIn(folder: string): DerivedCache {
  const fileOf = (name: string): string => join(folder, hash('sha256', name).slice(0, 24));
  return {
    async get(name) {
      try {
        return inflateSync(readFileSync(fileOf(name))).toString();
      } catch {
        return undefined;
      }
    },
    async put(name, text) {
      const draft = join(folder, randomUUID());
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeFileSync(draft, deflateSync(text, { level: 1 }));
        renameSync(draft, fileOf(name));
      } catch {
        // A full or read-only disk must not cost the answer that was just worked out.
        rm(draft, () => {});
      }
    },
  };
}
