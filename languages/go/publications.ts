import type { PublicationReader } from '../language.ts';
import { folderOf, foldersUpFrom } from '../paths.ts';
import type { Manifest } from './manifests.ts';
import { isStandard, isTest } from './packages.ts';

/** The go command passes over these. */
const NO_PACKAGE = /\/(?:[_.]|(?:testdata|vendor)(?:\/|$))/;

/** Each package of a module that can be fetched by its path. An import names a package, and not its module. */
export const readPublications: PublicationReader = ({ manifests, paths }) => {
  const modules = new Map(
    [...manifests].flatMap(([path, manifest]) => {
      const { module } = manifest as Manifest;
      return module === undefined ? [] : [[folderOf(path), { path, module }] as const];
    }),
  );
  const folders = paths.filter((path) => path.endsWith('.go') && !isTest(path)).map(folderOf);
  return [...new Set([...modules.keys(), ...folders])].flatMap((folder) => {
    const root = [...foldersUpFrom(folder)].find((each) => modules.has(each));
    if (root === undefined) return [];
    const { path, module } = modules.get(root)!;
    const below = folder === root ? '' : `/${folder.slice(root ? root.length + 1 : 0)}`;
    if (isStandard(module) || NO_PACKAGE.test(below)) return [];
    return { module: `go:${module}${below}`, distribution: module, path, importer: path, specifier: module + below };
  });
};
