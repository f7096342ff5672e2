import type { Publication, PublicationReader } from '../language.ts';
import { folderOf, foldersUpFrom } from '../paths.ts';
import type { Manifest } from './manifests.ts';

const PACKAGE_FOLDER = /(?:^|\/)src\/main\/java\w*\/(.+)|^(?!.*\bsrc\/\w+\/java\/)(?:.*?\/)?((?:com|org|net|io)\/.+)/;

/** Each package of the product's sources, under the name of the module that builds it. */
export const readPublications: PublicationReader = ({ manifests, paths }, repositoryName) => {
  const builds = new Map([...manifests.keys()].map((path) => [folderOf(path), path]));
  const publications = new Map<string, Publication>();
  for (const path of paths) {
    const [, standard, other] = PACKAGE_FOLDER.exec(folderOf(path)) ?? [];
    const name = (standard ?? other)?.replaceAll('/', '.');
    if (!name || publications.has(name)) continue;
    const root = [...foldersUpFrom(folderOf(path))].find((folder) => builds.has(folder));
    const build = root === undefined ? undefined : builds.get(root)!;
    const { name: artifact, group } = build ? (manifests.get(build) as Manifest) : ({} as Manifest);
    const declared = artifact && group ? `${group}:${artifact}` : artifact;
    publications.set(name, {
      module: `java:${name}`,
      distribution: declared ?? (root?.split('/').at(-1) || repositoryName),
      path: build ?? path,
      importer: path,
      specifier: name,
    });
  }
  return [...publications.values()];
};
