import { posix } from 'node:path';
import type { BlobReader } from '../../../adapters/git/blobs.ts';
import type { Mirror, TreeEntry } from '../../../adapters/git/mirror.ts';
import type { Tip } from '../../../adapters/git/remote.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { plainTextOf } from '../../../contracts/text.ts';
import { GARBLED_NAME, reasonToSkip, SYMBOLIC_LINK } from '../../../graph/file-kinds.ts';
import { type FileSource, skippedFile, type Snapshot, type SourceFile } from '../source.ts';
import { chooseEntries, type FolderEntry, type Tree } from '../working-tree/listing.ts';
import { ROOT_RULES } from '../working-tree/rules.ts';

const LARGEST_RULE_FILE_MEGABYTES = 5;
const LONGEST_CHAIN_OF_LINKS = 8;

/** The files of one commit in a mirror, chosen as they would be in a checkout of it. */
export class CommitFiles implements FileSource {
  private entries = new Map<string, TreeEntry>();
  private blobs?: BlobReader;

  constructor(
    private readonly mirror: Mirror,
    private readonly tip: Tip,
  ) {}

  async snapshot(rules = ROOT_RULES): Promise<Snapshot> {
    const listed = this.tip.revision ? await this.mirror.entries(this.tip.revision) : [];
    // Git refuses to check out such paths.
    const entries = listed.filter(({ path }) => !/(?:^|\/)(?:\.{0,2}|\.git)(?:\/|$)/.test(path));
    this.entries = new Map(entries.map((entry) => [entry.path, entry]));
    const folders = foldersOf(entries);
    const tree: Tree = {
      readRules: (path) => this.readRules(path),
      openCheckout: async () => ({ excludeFiles: [], stateFiles: [], ignoreCase: false, tracks: async () => true }),
      describe: (path) => describe(this.entries.get(path)!),
    };
    const files = new Map<string, SourceFile>();
    const pending = [rules];
    for (const inherited of pending) {
      const { prefix } = inherited;
      // A submodule is a folder to the rules, but its files are not in this commit.
      const listing = folders.has(prefix)
        ? await chooseEntries(tree, inherited, folders.get(prefix)!)
        : { files: [skippedFile(prefix.slice(0, -1), 'a submodule; add its repository by itself')], subfolders: [] };
      for (const file of listing.files) files.set(file.path, file);
      for (const subfolder of listing.subfolders) pending.push(subfolder);
    }
    return { files, ...this.tip };
  }

  read(path: string): Promise<Uint8Array> {
    return (this.blobs ??= this.mirror.openBlobs()).read(this.entries.get(path)!);
  }

  sizeOf(path: string): number {
    return this.entries.get(path)?.size ?? 0;
  }

  close(): void {
    this.blobs?.close();
  }

  /** Follows links, but only within the commit. */
  private async readRules(path: string, hops = 0): Promise<string | undefined> {
    const entry = this.entries.get(path);
    if (!entry || entry.kind === 'submodule' || hops > LONGEST_CHAIN_OF_LINKS) return undefined;
    if (entry.size > LARGEST_RULE_FILE_MEGABYTES * 2 ** 20) {
      throw new CodeatlasError('limit_exceeded', `${path} is larger than ${LARGEST_RULE_FILE_MEGABYTES} MB`);
    }
    const text = plainTextOf(await this.read(path), path);
    return entry.kind === 'link' ? this.readRules(posix.join(path, '..', text), hops + 1) : text;
  }
}

function describe({ path, kind, id, size, isGarbled }: TreeEntry): SourceFile {
  const reason = isGarbled ? GARBLED_NAME : kind === 'link' ? SYMBOLIC_LINK : reasonToSkip(path, size);
  return reason ? skippedFile(path, reason) : { path, stamp: id };
}

/** The entries of each folder, by its prefix. The root has a `.git`, as that of a checkout does. */
function foldersOf(entries: TreeEntry[]): Map<string, FolderEntry[]> {
  const folders = new Map([['', [folderEntry('.git', 'folder')]]]);
  const add = (path: string, kind: TreeEntry['kind'] | 'folder'): void => {
    const prefix = path.slice(0, path.lastIndexOf('/') + 1);
    if (!folders.has(prefix)) {
      folders.set(prefix, []);
      add(prefix.slice(0, -1), 'folder');
    }
    folders.get(prefix)!.push(folderEntry(path.slice(prefix.length), kind));
  };
  for (const { path, kind } of entries) add(path, kind);
  return folders;
}

function folderEntry(name: string, kind: TreeEntry['kind'] | 'folder'): FolderEntry {
  return { name, isFile: () => kind === 'file', isDirectory: () => kind === 'folder' || kind === 'submodule' };
}
