import type { FileRecord } from '../../contracts/repository.ts';
import type { Language } from '../language.ts';
import { folderOf } from '../paths.ts';

/** The list of files in a generation, with what module resolution derives from it. */
export class FileTree {
  private folders: Set<string> | undefined;

  constructor(readonly files: ReadonlyMap<string, FileRecord>) {}

  hasFolder(path: string): boolean {
    if (!this.folders) {
      const folders = (this.folders = new Set<string>(['']));
      for (const file of this.files.keys()) {
        for (let folder = folderOf(file); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
      }
    }
    return this.folders.has(path);
  }

  /** A skipped file exists, but an edge cannot end at it. */
  hasNode(path: string): boolean {
    const record = this.files.get(path);
    return record !== undefined && record.status !== 'skipped';
  }

  manifestsOf(language: Language): Map<string, unknown> {
    const records: FileRecord[] = [];
    for (const record of this.files.values()) if (isManifestOf(language, record)) records.push(record);
    records.sort((left, right) => (left.path < right.path ? -1 : 1));
    return new Map(records.map(({ path, manifest }) => [path, JSON.parse(manifest!)]));
  }
}

export function isManifestOf(language: Language, record: FileRecord): boolean {
  return record.manifest !== undefined && language.mayBeManifest(record.path.slice(record.path.lastIndexOf('/') + 1));
}
