import { hash } from 'node:crypto';
import { join, sep } from 'node:path';
import { type Checkout, inspectCheckout } from '../../../adapters/git/checkout.ts';
import { INDEXER_VERSION } from '../../../contracts/version.ts';
import { type Snapshot, type SourceFile, UNSETTLED } from '../source.ts';
import { isOnLocalDisk, stampAt, stampOf, statOf } from './disk.ts';
import { describeFile, type Listing } from './listing.ts';

/**
 * What decided which files a scan found. A folder's times change whenever an entry comes, goes or is renamed, so while
 * all of this stays the same, a later process need not list a single folder. It still looks at every file.
 */
interface Receipt {
  version: string;
  root: string;
  /** Prefixes. */
  folders: string[];
  /** Ignore files, settings and git's own files, by absolute path. */
  ruleFiles: string[];
  /** Of the stamps of both. */
  digest: string;
  /** What git said in each checkout, by prefix. */
  checkouts: [prefix: string, said: string][];
  paths: string[];
  /** Skipped folders, and the source that sparse checkouts leave out. */
  unlisted: SourceFile[];
}

/** Gives nothing when times cannot vouch for the scan that began at `since`. */
export function receiptOf(
  root: string,
  listings: ReadonlyMap<string, Listing>,
  absent: SourceFile[],
  since: number,
): string | undefined {
  if (!isOnLocalDisk(root)) return undefined;
  const all = [...listings.values()];
  const checkouts = new Map<Checkout, string>();
  for (const [prefix, { rules }] of listings) {
    if (rules?.checkout && !checkouts.has(rules.checkout)) checkouts.set(rules.checkout, prefix);
  }
  const ruleFiles = all.flatMap((listing) => listing.ruleFiles ?? []).map((path) => join(root, path));
  // A checkout that git refuses today may be accepted tomorrow, with no change in the tree.
  if (ruleFiles.filter((file) => file.endsWith(`${sep}.git`)).length !== checkouts.size) return undefined;
  const watched = {
    root,
    folders: [...listings.keys()],
    ruleFiles: [
      ...ruleFiles.filter((file) => !file.endsWith(`${sep}.git`)),
      ...[...checkouts.keys()].flatMap(({ stateFiles }) => stateFiles),
    ],
  };
  const digest = digestOf(watched, since);
  if (!digest) return undefined;
  return JSON.stringify({
    version: INDEXER_VERSION,
    ...watched,
    digest,
    checkouts: Array.from(checkouts, ([checkout, prefix]) => [
      prefix,
      JSON.stringify({ ...checkout, outsideSparse: undefined }),
    ]),
    paths: all.flatMap(({ rules, files }) => (rules ? files.map(({ path }) => path) : [])),
    unlisted: all.flatMap(({ rules, files }) => (rules ? [] : files)).concat(absent),
  } satisfies Receipt);
}

/** What a scan would find now, or nothing when only a scan can tell. */
export async function snapshotFrom(root: string, text: string): Promise<Snapshot | undefined> {
  const receipt = JSON.parse(text) as Receipt;
  if (receipt.version !== INDEXER_VERSION || receipt.root !== root) return undefined;
  // Git's settings can come from files that it alone knows, so it is asked again. It answers while the rest goes on.
  const asking = Promise.all(receipt.checkouts.map(([prefix]) => inspectCheckout(join(root, prefix.slice(0, -1)))));
  const since = Date.now();
  const files = digestOf(receipt, since) === receipt.digest ? filesOf(receipt, since) : undefined;
  const checkouts = await asking;
  if (!files || receipt.checkouts.some(([, said], index) => said !== JSON.stringify(checkouts[index])))
    return undefined;
  const own = receipt.checkouts[0]?.[0] === '' ? checkouts[0] : undefined;
  return { files, revision: own?.revision, branch: own?.branch };
}

function filesOf({ root, paths, unlisted }: Receipt, since: number): Map<string, SourceFile> {
  const files = new Map(unlisted.map((file) => [file.path, file]));
  for (const path of paths) {
    const file = describeFile(path, root + sep + path, since);
    if (file) files.set(path, file);
  }
  return files;
}

function digestOf(
  { root, folders, ruleFiles }: Pick<Receipt, 'root' | 'folders' | 'ruleFiles'>,
  since: number,
): string | undefined {
  const device = statOf(root)?.dev;
  const stamps = ruleFiles.map((file) => stampAt(file, since));
  for (const prefix of folders) {
    const stats = statOf(root + sep + prefix);
    // Another file system, mounted in the tree, may not keep the times of its folders.
    if (!stats || stats.dev !== device) return undefined;
    stamps.push(stampOf(stats, since));
  }
  return stamps.includes(UNSETTLED) ? undefined : hash('sha1', stamps.join());
}
