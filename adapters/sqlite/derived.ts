import { hash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import type { DerivedCache } from '../../contracts/store.ts';
import { replaceFile } from '../files/replace.ts';
import { freeFromFolders, makeFolder } from './places.ts';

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
      try {
        makeFolder(folder, 2);
        freeFromFolders(fileOf(name));
        replaceFile(fileOf(name), deflateSync(text, { level: 1 }), { flush: false });
      } catch {
        // A full or read-only disk must not cost the answer that was just worked out.
      }
    },
  };
}

export function removeDerivedCache(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    // A question that is under way has put an entry, as it could have done a moment later.
    if ((error as NodeJS.ErrnoException).code !== 'ENOTEMPTY') throw error;
  }
}
