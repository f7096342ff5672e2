import {
  type AssetContent,
  COMPANION_PATH,
  type LibraryFile,
  MAX_COMPANION_BYTES,
  MAX_COMPANIONS,
} from '../../contracts/library.ts';
import { DECEIVING } from '../../contracts/operations/intent/shapes.ts';
import { withPlainEnds } from '../../contracts/text.ts';
import { compareText } from '../collections.ts';
import { fileNameOf, folderOf, ROOT } from '../tree.ts';
import { partsOf } from './content.ts';

const MARKDOWN = /\.(md|markdown)$/i;
const ABOUT_THE_FOLDER = /^(readme|licen[cs]e|changelog|contributing|index|agents|claude)\./i;

/** A file that is meant as an asset. It has its content, or an error. */
export interface AssetFile {
  path: string;
  content?: AssetContent;
  error?: string;
  /** Companions that are no plain text, or past the limits. */
  leftOut: string[];
}

/** Which of a folder's files `assetFilesIn` needs the text of. */
export function worthReading(paths: readonly string[]): string[] {
  const ownerOf = ownersAmong(paths);
  return paths.filter((path) => MARKDOWN.test(path) || ownerOf(path) !== undefined);
}

/** Each `SKILL.md` with the files around it, and each other Markdown file that is not about the folder itself. */
export function assetFilesIn(files: readonly LibraryFile[]): AssetFile[] {
  const ownerOf = ownersAmong(files.map(({ path }) => path));
  const companions = new Map<string, LibraryFile[]>();
  const assets: LibraryFile[] = [];
  for (const file of files) {
    const { path } = file;
    const owner = ownerOf(path);
    if (isSkillFile(path)) assets.push(file);
    else if (owner !== undefined) (companions.get(owner) ?? companions.set(owner, []).get(owner)!).push(file);
    else if (MARKDOWN.test(path) && isMeantAsAsset(file)) assets.push(file);
  }
  return assets
    .sort((a, b) => compareText(a.path, b.path))
    .map(({ path, text, error }) => {
      if (text === undefined) return { path, error, leftOut: [] };
      const start = folderOf(path).length + 1;
      const around = isSkillFile(path) ? (companions.get(folderOf(path)) ?? []) : [];
      return {
        path,
        ...contentOf(
          text,
          around.map((each) => ({ ...each, path: each.path.slice(start) })),
        ),
      };
    });
}

/** The same file gives the same content however it was saved. Past the limits, Markdown stays first, then what is short. */
export function contentOf(text: string, around: readonly LibraryFile[]): { content: AssetContent; leftOut: string[] } {
  const companions: AssetContent['companions'] = [];
  const leftOut: string[] = [];
  let room = MAX_COMPANION_BYTES;
  const byWorth = (a: LibraryFile, b: LibraryFile): number =>
    Number(MARKDOWN.test(b.path)) - Number(MARKDOWN.test(a.path)) ||
    (a.text?.length ?? 0) - (b.text?.length ?? 0) ||
    compareText(a.path, b.path);
  for (const { path, text: saved } of around.toSorted(byWorth)) {
    const plain = saved === undefined ? undefined : withPlainEnds(saved);
    const bytes = plain === undefined ? Infinity : Buffer.byteLength(plain);
    const fits = bytes <= room && companions.length < MAX_COMPANIONS;
    if (
      fits &&
      COMPANION_PATH.test(path) &&
      !DECEIVING.test(plain!) &&
      !companions.some((each) => each.path === path)
    ) {
      companions.push({ path, text: plain! });
      room -= bytes;
    } else leftOut.push(path);
  }
  companions.sort((a, b) => compareText(a.path, b.path));
  return { content: { text: `${withPlainEnds(text).trim()}\n`, companions }, leftOut };
}

export function isSkillFile(path: string): boolean {
  return /(^|\/)skill\.md$/i.test(path);
}

/** What a file is called when its front matter does not say. */
export function nameOfPlace(path: string): string {
  const isInFolder = isSkillFile(path) && folderOf(path) !== ROOT;
  return fileNameOf(isInFolder ? folderOf(path) : path).replace(MARKDOWN, '');
}

/** The nearest folder around a path that has a `SKILL.md`. The library folder itself is no skill's. */
export function ownersAmong(paths: readonly string[]): (path: string) => string | undefined {
  const folders = new Set(paths.filter(isSkillFile).map(folderOf));
  return (path) => {
    for (let folder = folderOf(path); folder !== ROOT; folder = folderOf(folder))
      if (folders.has(folder)) return folder;
    return undefined;
  };
}

/** A skill may be called `changelog`. A file without text may be anything, so its error shows. */
function isMeantAsAsset({ path, text }: LibraryFile): boolean {
  if (ABOUT_THE_FOLDER.test(fileNameOf(path))) return /^name:/m.test(frontMatterOf(text ?? '') ?? '');
  return text === undefined || folderOf(path) === ROOT || /^\s*---/.test(text);
}

function frontMatterOf(text: string): string | undefined {
  return partsOf(withPlainEnds(text).trimStart()).frontMatter;
}
