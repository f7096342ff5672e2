import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Repository } from '../../contracts/repository.ts';
import { replaceFile } from '../files/replace.ts';
import { pack, unpack } from '../storage/packing.ts';
import { freeFromFolders, isFolder, makeFolder } from './places.ts';

const LABEL_FILE = 'repository.json';

/** A folder for each repository's graph. Its label says whose it is, so that the catalogue can be made again. */
export class GraphFolders {
  constructor(private readonly parent: string) {}

  of(id: string): string {
    return join(this.parent, fileName(id));
  }

  label(repository: Repository): void {
    const file = join(this.of(repository.id), LABEL_FILE);
    makeFolder(this.of(repository.id), 2);
    freeFromFolders(file);
    replaceFile(file, pack(repository), { flush: false });
  }

  removeLabel(id: string): void {
    rmSync(join(this.of(id), LABEL_FILE), { force: true, recursive: true });
  }

  /** Where a folder has two builds, nothing tells which one is current. */
  labelled(): { repository: Repository; build?: string }[] {
    return (isFolder(this.parent) ? readdirSync(this.parent) : []).flatMap((id) => {
      try {
        const repository = unpack<Repository>(readFileSync(join(this.of(id), LABEL_FILE), 'utf8'));
        const builds = readdirSync(this.of(id)).filter((name) => name.endsWith('.db'));
        return repository.id === id ? [{ repository, build: builds.length === 1 ? builds[0] : undefined }] : [];
      } catch {
        // Its repository was removed, or is registered again on its next use.
        return [];
      }
    });
  }
}

/** A writer deletes files in its folder, so an id must never lead to another one. */
export function fileName(id: string): string {
  if (/^\.*$|[/\\\0]/.test(id))
    throw new CodeatlasError('invalid_input', `${JSON.stringify(id)} is not a repository id.`);
  return id;
}
