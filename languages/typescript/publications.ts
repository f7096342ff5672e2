import type { PublicationReader } from '../language.ts';
import type { Manifest } from './modules/manifest.ts';

export const readPublications: PublicationReader = ({ manifests }) =>
  [...(manifests as ReadonlyMap<string, Manifest>)].flatMap(([path, manifest]) => {
    if (manifest.kind !== 'package' || !manifest.name) return [];
    const { name, isPrivate } = manifest;
    const doubt = isPrivate && `${path} marks it private`;
    // A package can import itself by its name.
    return [{ module: `npm:${name}`, distribution: name, path, doubt, importer: path, specifier: name }];
  });
