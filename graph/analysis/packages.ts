import type { PackageFacts } from '../../languages/conventions.ts';
import type { LanguageTraits } from '../../languages/language.ts';
import { conventionsOf, languageOfManifest } from '../../languages/registry.ts';
import type { Context } from '../answers/context.ts';
import { fileNameOf, folderOf, isWithin, ROOT } from '../tree.ts';
import { productFiles } from './file-roles.ts';
import { kept } from './kept.ts';

/** There are none at the level `metadata`, which has no sources. */
export const packagesOf = kept('packages', async (context: Context): Promise<PackageFacts[]> => {
  const product = await productFiles(context);
  const paths = context.tree.files
    .map(({ path }) => path)
    .filter(languageOfManifest)
    .filter((path) => folderOf(path) === ROOT || product.some((file) => isWithin(file.path, folderOf(path))));
  const sources = await context.graph.sources(paths);
  const found: PackageFacts[] = [];
  for (const manifest of paths.filter((path) => sources.has(path))) {
    const { describePackage } = await conventionsOf(languageOfManifest(manifest));
    try {
      const said = await describePackage?.(sources.get(manifest)!, fileNameOf(manifest));
      if (said) found.push({ folder: folderOf(manifest), manifest, commands: [], ...said });
    } catch {
      // The index already reports a manifest that does not parse.
    }
  }
  return found;
});

/** A private package at the root is often called just `root`. */
export function rootPackageName(packages: readonly PackageFacts[]): string | undefined {
  const isTelling = (name = ''): boolean => !/^(?:root|monorepo|workspaces?|)$/.test(name);
  return packages.find(({ folder, isPrivate, name }) => folder === ROOT && (!isPrivate || isTelling(name)))?.name;
}

/** Those of the packages that are in one language. */
export function packagesIn(language: LanguageTraits | undefined, packages: readonly PackageFacts[]): PackageFacts[] {
  return packages.filter(({ manifest }) => languageOfManifest(manifest) === language);
}
