import type { PublicationReader } from '../language.ts';
import { joinPath } from '../paths.ts';
import { Packages } from './crates.ts';
import { crateName } from './manifests.ts';
import { ECOSYSTEM, THIS_FILE } from './names.ts';

/** Each library, under its package's name. One that is not for the registry can still be taken from git. */
export const readPublications: PublicationReader = ({ manifests, paths }) =>
  new Packages(manifests).all
    .filter(({ library }) => paths.includes(library))
    .map(({ folder, manifest, library }) => ({
      module: `${ECOSYSTEM}:${crateName(manifest.name!)}`,
      distribution: manifest.name!,
      path: joinPath(folder, 'Cargo.toml'),
      importer: library,
      specifier: THIS_FILE,
    }));
