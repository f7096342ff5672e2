import type { PublicationReader } from '../language.ts';
import type { Manifest } from './manifests.ts';
import { isStandard } from './packages.ts';

/** Each module that can be fetched by its path, with the packages below it. */
export const readPublications: PublicationReader = ({ manifests }) =>
  [...manifests].flatMap(([path, manifest]) => {
    const { module } = manifest as Manifest;
    if (module === undefined || isStandard(module)) return [];
    return { module: `go:${module}`, distribution: module, path, importer: path, specifier: module };
  });
