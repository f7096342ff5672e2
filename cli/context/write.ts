import { hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { lstat, mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { replaceFile } from '../../adapters/files/replace.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import {
  isPagePath,
  MAIN_PAGES,
  PAGE_ENDING,
  PAGE_FOLDERS,
  PAGES_MANIFEST,
  type PageText,
} from '../../contracts/pages.ts';
import { withPlainEnds } from '../../contracts/text.ts';

export interface Changes {
  written: number;
  unchanged: number;
  removed: number;
  /** Stale pages that somebody edited. */
  kept: string[];
}

const MANIFEST_HEAD =
  '# Written by `codeatlas context`. It replaces only the files listed here, and indexes none of them.';
const IGNORED = [
  PAGES_MANIFEST,
  ...Object.values(MAIN_PAGES),
  ...PAGE_FOLDERS.map((each) => `${each}/*${PAGE_ENDING}`),
];

/** Makes `out` hold these pages. If anything that it did not write is in the way, it changes nothing. */
export async function writePages(out: string, pages: readonly PageText[]): Promise<Changes> {
  try {
    return await replacePages(out, pages);
  } catch (error) {
    if (error instanceof CodeatlasError) throw error;
    throw new CodeatlasError('invalid_input', `cannot write the pages into ${out}: ${messageOf(error)}`);
  }
}

async function replacePages(out: string, pages: readonly PageText[]): Promise<Changes> {
  // The names may come from a server.
  const odd = pages.find(({ path }) => !isPagePath(path));
  if (odd) throw new CodeatlasError('invalid_input', `${JSON.stringify(odd.path)} is not the name of a page.`);
  for (const folder of PAGE_FOLDERS) {
    if ((await statOf(join(out, folder)))?.isDirectory() === false) throw inTheWay(out, folder, 'is a link or a file');
  }
  const owned = await readManifest(out);
  const wanted = new Map(pages.map(({ path, text }) => [path, entryOf(path, text)]));
  const stale = [...new Set([...owned].map(pathIn))].filter((path) => !wanted.has(path));
  const present = new Map<string, string>();
  for (const path of [...wanted.keys(), ...stale]) {
    const stats = await statOf(join(out, path));
    if (stats) present.set(path, stats.isFile() ? entryOf(path, await readText(join(out, path))) : '');
  }
  const changed = pages.filter(({ path }) => present.get(path) !== wanted.get(path));
  const foreign = changed.find(({ path }) => present.has(path) && !owned.has(present.get(path)!));
  if (foreign) throw inTheWay(out, foreign.path, 'was edited, or was not written by this command');
  const left = stale.filter((path) => present.has(path));
  const removed = left.filter((path) => owned.has(present.get(path)!));

  // Until all is written the manifest owns both versions, so a run that is cut short can be repeated.
  if (changed.length > 0) await writeManifest(out, [...owned, ...wanted.values()]);
  for (const { path, text } of changed) await replace(join(out, path), text);
  for (const path of removed) await rm(join(out, path));
  await writeManifest(out, [...wanted.values()]);
  return {
    written: changed.length,
    unchanged: pages.length - changed.length,
    removed: removed.length,
    kept: left.filter((path) => !removed.includes(path)),
  };
}

/** Each entry is a hash and a path. It may have come with a repository, so only the names of pages count. */
async function readManifest(out: string): Promise<Set<string>> {
  const path = join(out, PAGES_MANIFEST);
  const stats = await statOf(path);
  if (!stats) return new Set();
  const [head, ...lines] = stats.isFile() ? (await readText(path)).split('\n') : [];
  if (head !== MANIFEST_HEAD) throw inTheWay(out, PAGES_MANIFEST, 'was not written by this command');
  const entries = lines.flatMap((line) => /^# ([\da-f]{32} .+)/.exec(line)?.[1] ?? []);
  return new Set(entries.filter((entry) => isPagePath(pathIn(entry))));
}

async function writeManifest(out: string, entries: readonly string[]): Promise<void> {
  const listed = [...new Set(entries)].sort((a, b) => (pathIn(a) < pathIn(b) ? -1 : 1));
  const lines = [MANIFEST_HEAD, ...IGNORED.map((pattern) => `/${pattern}`), ...listed.map((entry) => `# ${entry}`)];
  await replace(join(out, PAGES_MANIFEST), `${lines.join('\n')}\n`);
}

async function replace(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  replaceFile(path, text, { flush: false });
}

function entryOf(path: string, text: string): string {
  return `${hash('sha256', text).slice(0, 32)} ${path}`;
}

function pathIn(entry: string): string {
  return entry.slice(entry.indexOf(' ') + 1);
}

/** Git and editors add a byte order mark and carriage returns, which is no edit. */
async function readText(path: string): Promise<string> {
  return withPlainEnds(await readFile(path, 'utf8'));
}

function statOf(path: string): Promise<Stats | undefined> {
  return lstat(path).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? undefined : Promise.reject(error),
  );
}

function inTheWay(out: string, path: string, why: string): CodeatlasError {
  const advice = 'Nothing was changed: move it away, or choose another --out.';
  return new CodeatlasError('invalid_input', `${join(out, path)} ${why}. ${advice}`);
}
