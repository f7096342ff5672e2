import { hash } from 'node:crypto';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { type AssetContent, type LibraryFile, PROJECT_FOLDER, USER_FOLDER } from '../../../contracts/library.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { remembered } from '../../../graph/answers/remember.ts';
import { hashOf } from '../../../graph/library/content.ts';
import { type AssetFile, assetFilesIn, nameOfPlace, worthReading } from '../../../graph/library/files.ts';
import { idFrom, readAsset } from '../../../graph/library/front-matter.ts';
import type { Shelf, StoredDraft } from '../../../graph/library/library.ts';

/** A file in a library folder. Whatever it says of itself, it is a draft at most. */
export interface Dropped {
  id: string;
  scope: Shelf['scope'];
  path: string;
  draft?: FileDraft;
  error?: string;
}

export interface FileDraft extends StoredDraft {
  content: AssetContent;
  leftOut: string[];
}

export const droppedInProject = remembered(async ({ tree, graph, sight }: Context): Promise<Dropped[]> => {
  if (sight.level !== 'code' || tree.file(PROJECT_FOLDER)) return [];
  const start = PROJECT_FOLDER.length + 1;
  const paths = worthReading(tree.under(PROJECT_FOLDER).map(({ path }) => path.slice(start)));
  const sources = await graph.sources(paths.map((path) => `${PROJECT_FOLDER}/${path}`));
  const files = paths.map((within): LibraryFile => {
    const { path, status, reason, language } = tree.file(`${PROJECT_FOLDER}/${within}`)!;
    // Code with a syntax error still has all its text.
    const text = status === 'partial' && language === 'markdown' ? undefined : sources.get(path);
    return { path: within, text, error: reason };
  });
  return assetFilesIn(files).map((file) => droppedOf(file, 'project', PROJECT_FOLDER));
});

export async function droppedByUser({ bus, session }: Call): Promise<Dropped[]> {
  if (session.access) return [];
  const files = await bus.request('library.folder', {}).catch((error: unknown) => {
    // A platform has no such folder.
    if (error instanceof CodeatlasError && error.code === 'unavailable') return [];
    throw error;
  });
  return assetFilesIn(files).map((file) => droppedOf(file, 'shared', USER_FOLDER));
}

function droppedOf(file: AssetFile, scope: Shelf['scope'], folder: string): Dropped {
  const { content, leftOut } = file;
  const path = `${folder}/${file.path}`;
  const name = nameOfPlace(file.path);
  // A name in another script gives no id.
  const place = { id: idFrom(name) ?? `skill-${hash('sha256', name).slice(0, 8)}`, scope, path };
  if (!content) return { ...place, error: file.error ?? 'it has no text' };
  try {
    const { id = place.id, summary } = readAsset(content.text);
    const own = { path, hash: hashOf(content) };
    const beside = content.companions.map((each) => path.replace(/[^/]*$/, () => each.path));
    const draft: FileDraft = {
      ...summary,
      id,
      scope,
      hash: own.hash,
      bytes: Buffer.byteLength(content.text),
      origin: 'file',
      file: own,
      paths: [path, ...beside],
      content,
      leftOut,
    };
    return { id, scope, path, draft };
  } catch (error) {
    if (error instanceof CodeatlasError) return { ...place, error: error.message };
    throw error;
  }
}
