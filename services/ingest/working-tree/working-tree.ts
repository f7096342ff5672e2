import { join } from 'node:path';
import type { DerivedCache } from '../../../contracts/store.ts';
import { sizeGuard } from '../../../graph/repository-size.ts';
import { type FileSource, type Snapshot, type SourceFile, UNSETTLED } from '../source.ts';
import { readPlainFile, reasonOfFailure, stampAt, statOf } from './disk.ts';
import { listFolder, type Listing } from './listing.ts';
import { receiptOf, snapshotFrom } from './receipt.ts';
import { ROOT_RULES, isRuleName } from './rules.ts';
import { absentSource } from './sparse.ts';
import type { TreeWatcher } from './watcher.ts';

const RECEIPT = 'scan';

/** The files of a folder on this machine. With a watcher that misses nothing, only changed folders are listed again. */
export class WorkingTree implements FileSource {
  private last?: Snapshot;
  /** By folder prefix. */
  private listings = new Map<string, Listing>();
  /** How many there were after the last scan. Fewer means that some were forgotten since. */
  private listedCount = 0;
  /** The folders with a file that has no stamp yet. */
  private unsettled: string[] = [];
  /** The source that sparse checkouts leave out, by path. */
  private absent = new Map<string, SourceFile>();
  /** What no event tells about: git's own files, and the root being swapped for another folder. */
  private stateStamps = new Map<string, string>();
  private rootInode?: number;

  constructor(
    private readonly root: string,
    private readonly watcher?: TreeWatcher,
    /** Without a watcher, it lets one process spare the next a scan. */
    private readonly derived?: DerivedCache,
  ) {}

  async snapshot(): Promise<Snapshot> {
    if (!this.watcher && this.derived) return this.snapshotByReceipt(this.derived);
    const changedPaths = await this.watcher?.takeChanges();
    const last = changedPaths && !this.hasStateChanged() ? this.last : undefined;
    if (last && !changedPaths?.size) return last;
    // Should the scan fail, the next one must not trust what it left behind.
    this.last = undefined;
    const stale = new Set<string>();
    if (!last) this.forget('');
    for (const path of changedPaths ?? []) {
      const prefix = path.slice(0, path.lastIndexOf('/') + 1);
      stale.add(prefix);
      if (isRuleName(path.slice(prefix.length))) this.forget(prefix);
      // A folder of this name may be another folder now.
      else if (this.listings.has(`${path}/`)) this.forget(`${path}/`);
    }
    this.last = (last && (await this.patch(last, stale))) ?? (await this.scan(stale));
    return this.last;
  }

  async read(path: string): Promise<Uint8Array | { skipped: string } | undefined> {
    try {
      return readPlainFile(join(this.root, path));
    } catch (error) {
      const skipped = reasonOfFailure(error);
      return skipped ? { skipped } : undefined;
    }
  }

  close(): void {
    this.watcher?.close();
  }

  private async snapshotByReceipt(derived: DerivedCache): Promise<Snapshot> {
    const known = await derived.get(RECEIPT);
    const vouchedFor = known && (await snapshotFrom(this.root, known));
    if (vouchedFor) return vouchedFor;
    const since = Date.now();
    this.forget('');
    const snapshot = await this.scan(new Set());
    const receipt = receiptOf(this.root, this.listings, [...this.absent.values()], since);
    if (receipt) await derived.put(RECEIPT, receipt);
    return snapshot;
  }

  /** The usual edit changes files in known folders, and needs no walk of the others. Anything else gives nothing. */
  private async patch(last: Snapshot, stale: ReadonlySet<string>): Promise<Snapshot | undefined> {
    if (this.listings.size !== this.listedCount) return undefined;
    const listed = new Map<string, Listing>();
    for (const prefix of new Set([...stale, ...this.unsettled])) {
      const before = this.listings.get(prefix);
      if (!before?.rules) return undefined;
      const listing = await listFolder(this.root, before.rules, before.rules);
      const names = ({ subfolders }: Listing): string => subfolders.map((folder) => folder.prefix).join('\0');
      if (!listing.rules || names(listing) !== names(before)) return undefined;
      listed.set(prefix, listing);
    }
    const files = new Map(last.files);
    for (const [prefix, listing] of listed) {
      for (const { path } of this.listings.get(prefix)!.files) {
        if (this.absent.has(path)) files.set(path, this.absent.get(path)!);
        else files.delete(path);
      }
      for (const file of listing.files) files.set(file.path, file);
      this.listings.set(prefix, listing);
    }
    this.unsettled = [...listed].filter(([, listing]) => isUnsettled(listing)).map(([prefix]) => prefix);
    return { ...last, files };
  }

  private async scan(stale: ReadonlySet<string>): Promise<Snapshot> {
    const since = Date.now();
    const files = new Map<string, SourceFile>();
    const listings = new Map<string, Listing>();
    const requireRoomFor = sizeGuard('Indexing');
    const pending = [ROOT_RULES];
    for (const inherited of pending) {
      const { prefix } = inherited;
      let listing = this.listings.get(prefix);
      if (!listing || stale.has(prefix) || isUnsettled(listing)) {
        // Watching starts first, so that no change falls between the two.
        this.watcher?.watchFolder(prefix);
        listing = await listFolder(this.root, inherited, listing?.rules);
        for (const file of listing.rules?.checkout?.stateFiles ?? []) {
          if (this.watcher && !this.stateStamps.has(file)) this.stateStamps.set(file, stampAt(file, since));
        }
      }
      listings.set(prefix, listing);
      for (const file of listing.files) files.set(file.path, file);
      requireRoomFor(files.size);
      for (const subfolder of listing.subfolders) pending.push(subfolder);
    }
    this.absent = await absentSource(listings);
    for (const [path, file] of this.absent) if (!files.has(path)) files.set(path, file);
    this.listings = listings;
    this.listedCount = listings.size;
    this.unsettled = [...listings.keys()].filter((prefix) => isUnsettled(listings.get(prefix)!));
    const checkout = listings.get('')!.rules?.checkout;
    return { files, revision: checkout?.revision, branch: checkout?.branch };
  }

  private hasStateChanged(): boolean {
    if (statOf(this.root)?.ino !== this.rootInode) return true;
    const now = Date.now();
    for (const [file, stamp] of this.stateStamps) {
      if (stamp === UNSETTLED || stamp !== stampAt(file, now)) return true;
    }
    return false;
  }

  /** Drops all that is known about a folder and what lies below it. */
  private forget(prefix: string): void {
    for (const known of this.listings.keys()) if (known.startsWith(prefix)) this.listings.delete(known);
    this.watcher?.unwatchFolders(prefix);
    if (prefix) return;
    this.stateStamps.clear();
    this.rootInode = statOf(this.root)?.ino;
  }
}

function isUnsettled({ files }: Listing): boolean {
  return files.some(({ stamp }) => stamp === UNSETTLED);
}
