import { hash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import type { DerivedCache } from '../../contracts/store.ts';

/** A file for each name. Deflating adds a checksum, so a damaged entry is one that vanished. */
export function derivedCacheIn(folder: string): DerivedCache {
  const fileOf = (name: string): string => join(folder, hash('sha256', name).slice(0, 24));
  return {
    get: (name) =>
      readFile(fileOf(name))
        .then((bytes) => inflateSync(bytes).toString())
        .catch(() => undefined),
    async put(name, text) {
      const draft = join(folder, randomUUID());
      try {
        await mkdir(folder, { recursive: true, mode: 0o700 });
        await writeFile(draft, deflateSync(text, { level: 1 }));
        await rename(draft, fileOf(name));
      } catch {
        // A full or read-only disk must not cost the answer that was just worked out.
        await rm(draft, { force: true }).catch(() => {});
      }
    },
  };
}
