import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Mirror } from '../../../adapters/git/mirror.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { FileEdits, FilePatch, Rewrite } from '../../../contracts/migrations.ts';
import { MASK } from '../../../contracts/parsing.ts';
import type { Store } from '../../../contracts/store.ts';
import { hashOf } from '../../../graph/file-content.ts';
import type { Remotes } from '../remotes/remotes.ts';
import { foldersRefused } from '../repositories.ts';
import { editedLines } from './edited-file.ts';
import { binaryPatch, textPatch } from './patch-text.ts';

/** Patches for the real files: those in the working tree, or those of a remote's indexed commit. */
export async function patchesFor(
  context: { store: Store; allowsFolders: boolean; remotes(): Promise<Remotes> },
  rewrite: Rewrite,
): Promise<FilePatch[]> {
  const { repository, name, files } = rewrite;
  if (!repository.isRemote && !context.allowsFolders) throw foldersRefused();
  const { revision = '', sources } = await indexedState(context.store, rewrite);
  const real = repository.isRemote
    ? await (await context.remotes()).inMirror(repository, (mirror) => inCommit(mirror, revision, files))
    : await onDisk(repository.root, files);

  return files.map((file) => {
    const { path, hash } = file;
    const [bytes, stored] = [real.get(path), sources.get(path)!];
    if (!bytes || hashOf(bytes) !== hash) return { path, refusal: 'the file has changed since it was indexed' };
    const lines = editedLines(bytes, stored, name, file);
    if (typeof lines === 'string') return { path, refusal: lines };
    const patch = textPatch(path, lines);
    if (patch) return { path, patch };
    // The ids in a binary patch would let a reader test guesses at the secret.
    if (stored.includes(MASK)) return { path, refusal: 'no patch of this file could keep its masked secret' };
    return { path, patch: binaryPatch(path, lines, revision.length > 40 ? 'sha256' : 'sha1') };
  });
}

/** The commit and the texts that the edits were made for. */
export function indexedState(
  store: Store,
  { repository, files }: Rewrite,
): Promise<{ revision?: string; sources: Map<string, string> }> {
  const paths = files.map(({ path }) => path);
  return store.read(repository.id, async (graph) => {
    const hashes = new Map((await graph.files(paths)).map(({ path, hash }) => [path, hash]));
    if (files.some(({ path, hash }) => hashes.get(path) !== hash))
      throw new CodeatlasError('unavailable', `${repository.name} changed during the call. Try again`);
    return { revision: graph.generation.revision, sources: await graph.sources(paths) };
  });
}

async function inCommit(mirror: Mirror, revision: string, files: readonly FileEdits[]): Promise<Map<string, Buffer>> {
  await mirror.readerAt(revision);
  const wanted = new Set(files.map(({ path }) => path));
  const entries = (await mirror.entries(revision)).filter(({ path }) => wanted.has(path));
  const blobs = mirror.openBlobs();
  try {
    const found = new Map<string, Buffer>();
    for (const entry of entries) found.set(entry.path, await blobs.read(entry));
    return found;
  } finally {
    blobs.close();
  }
}

async function onDisk(root: string, files: readonly FileEdits[]): Promise<Map<string, Buffer | undefined>> {
  const found = new Map<string, Buffer | undefined>();
  for (const { path } of files) found.set(path, await readFile(join(root, path)).catch(() => undefined));
  return found;
}
