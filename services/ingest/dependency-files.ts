import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Requests } from '../../contracts/bus.ts';
import type { DependencyFile } from '../../contracts/dependencies.ts';
import { messageOf } from '../../contracts/errors.ts';
import { plainTextOf } from '../../contracts/text.ts';
import { dependencyFileKindOf, includesOf } from '../../graph/dependency-files.ts';
import { fileNameOf } from '../../graph/tree.ts';
import { CommitFiles } from './remotes/commit-files.ts';
import type { Remotes } from './remotes/remotes.ts';
import { type SourceFile, UNSETTLED } from './source.ts';
import { readPlainFile, stampOf, statOf } from './working-tree/disk.ts';
import { listFolder } from './working-tree/listing.ts';
import { type FolderRules, ROOT_RULES } from './working-tree/rules.ts';

type Exchange = Requests['ingest.dependency_files'];

const LARGEST_MEGABYTES = 32;
/** Being large or holding a token keeps a file out of the graph, but not out of an audit. */
const READ_ANYWAY = /^larger than|^secret file/;
/** People hide lockfiles from a search, or index `src` alone. Neither may make an audit clean. */
const RULES: FolderRules = {
  ...ROOT_RULES,
  keeps: (path: string): boolean => dependencyFileKindOf(path) !== undefined,
};

interface Files {
  listed: ReadonlyMap<string, SourceFile>;
  measure(path: string): { size: number; stamp: string };
  read(path: string): Uint8Array | Promise<Uint8Array>;
}

/** Reads them on demand, so that they cost an index nothing and never show in a search. */
export async function readDependencyFiles(
  { repository, revision, known }: Exchange['message'],
  remotes: () => Promise<Remotes>,
): Promise<Exchange['reply']> {
  if (!repository.isRemote) return collect(await workingFiles(repository.root), known);
  if (revision === undefined) return { digest: '', files: [] };
  if (known === revision) return { digest: revision };
  return (await remotes()).inMirror(repository, async (mirror) => {
    // This replica's mirror may have to fetch the commit.
    await mirror.readerAt(revision);
    const commit = new CommitFiles(mirror, { revision });
    try {
      const { files: listed } = await commit.snapshot(RULES);
      const measure: Files['measure'] = (path) => ({ size: commit.sizeOf(path), stamp: revision });
      const { files } = await collect({ listed, measure, read: (path) => commit.read(path) });
      return { digest: revision, files };
    } finally {
      commit.close();
    }
  });
}

async function workingFiles(root: string): Promise<Files> {
  const since = Date.now();
  const listed = new Map<string, SourceFile>();
  const pending = [RULES];
  for (const rules of pending) {
    const { files, subfolders } = await listFolder(root, rules);
    for (const file of files) listed.set(file.path, file);
    for (const subfolder of subfolders) pending.push(subfolder);
  }
  return {
    listed,
    measure(path) {
      const stats = statOf(join(root, path));
      return { size: stats?.size ?? 0, stamp: stats ? stampOf(stats, since) : UNSETTLED };
    },
    read: (path) => readPlainFile(join(root, path)),
  };
}

async function collect(source: Files, known?: string): Promise<Exchange['reply']> {
  const paths = new Set([...source.listed.keys()].filter(dependencyFileKindOf).sort());
  // A requirements file may include a file of any name, so those are read before the digest can be told.
  const texts = new Map<string, DependencyFile>();
  for (const path of paths) {
    if ((dependencyFileKindOf(path) ?? 'requirements') !== 'requirements') continue;
    const file = await readOne(source, path);
    texts.set(path, file);
    for (const included of 'text' in file ? includesOf(path, file.text) : [])
      if (source.listed.has(included.path)) paths.add(included.path);
  }
  const hash = createHash('sha256');
  for (const path of paths) hash.update(`${path}\0${source.measure(path).stamp || randomUUID()}\0`);
  const digest = hash.digest('hex');
  if (digest === known) return { digest };

  const files: DependencyFile[] = [];
  for (const path of paths) files.push(texts.get(path) ?? (await readOne(source, path)));
  return { digest, files };
}

async function readOne(source: Files, path: string): Promise<DependencyFile> {
  const kind = dependencyFileKindOf(path);
  if (kind === 'unsupported') return { path, text: '' };
  const { skipped } = source.listed.get(path)!;
  if (skipped && !(kind && READ_ANYWAY.test(skipped))) return { path, skipped };
  if (source.measure(path).size > LARGEST_MEGABYTES * 2 ** 20)
    return { path, skipped: `larger than ${LARGEST_MEGABYTES} MB` };
  try {
    return { path, text: withoutCredentials(path, plainTextOf(await source.read(path))) };
  } catch (error) {
    return {
      path,
      skipped: (error as NodeJS.ErrnoException).code === 'EACCES' ? 'permission denied' : messageOf(error),
    };
  }
}

/** Of a package manager's settings, only where packages come from leaves this service. */
function withoutCredentials(path: string, text: string): string {
  const name = fileNameOf(path);
  const isKept = { '.npmrc': /^\s*(?:@[^\s:]+:)?registry\s*=/, '.yarnrc.yml': /npmRegistryServer|^[^#]*:\s*(?:#.*)?$/ };
  const lines = name === '.npmrc' || name === '.yarnrc.yml' ? isKept[name] : undefined;
  const kept = lines ? text.replace(/^.+$/gm, (line) => (lines.test(line) ? line : '')) : text;
  return kept.replace(/(https?:\/\/)[^\s/"']+@/g, '$1');
}
