import type { PackageSaid } from '../conventions.ts';
import type { ManifestReader } from '../language.ts';
import { tableOf, textOf } from '../manifest-values.ts';
import { parseToml } from '../toml.ts';

/** What a Cargo.toml says about crates. Paths are relative to its folder. */
export interface Manifest {
  /** Absent for the root of a workspace that is no package itself. */
  name?: string;
  /** What code calls its library. */
  library?: string;
  libraryPath?: string;
  /** The roots of its other targets, where it names them. */
  roots: string[];
  isPrivate?: true;
  dependencies: Dependency[];
  /** What the members of its workspace may inherit. */
  shared?: Dependency[];
}

export interface Dependency {
  /** As the manifest lists it. */
  key: string;
  /** The package's own name, when it is renamed. */
  package?: string;
  path?: string;
  isInherited?: true;
}

const DEPENDENCY_TABLES = ['dependencies', 'dev-dependencies', 'dev_dependencies', 'build-dependencies'];

export const readManifest: ManifestReader = (text): Manifest => {
  const document = tableOf(parseToml(text));
  const { name, publish } = tableOf(document.package);
  const library = tableOf(document.lib);
  const tables = [document, ...Object.values(tableOf(document.target)).map(tableOf)];
  return {
    name: textOf(name),
    library: textOf(library.name),
    libraryPath: pathOf(library.path),
    roots: ['bin', 'test', 'example', 'bench'].flatMap((kind) =>
      targetsOf(document[kind]).flatMap(({ path }) => path ?? []),
    ),
    isPrivate: publish === false || undefined,
    dependencies: tables.flatMap((table) => DEPENDENCY_TABLES.flatMap((kind) => dependenciesIn(table[kind]))),
    shared: document.workspace ? dependenciesIn(tableOf(document.workspace).dependencies) : undefined,
  };
};

export function describePackage(source: string): PackageSaid | undefined {
  const document = tableOf(parseToml(source));
  if (!document.package) return undefined;
  const { name, description, publish } = tableOf(document.package);
  return {
    name: textOf(name),
    description: textOf(description),
    isPrivate: publish === false,
    commands: targetsOf(document.bin).flatMap((each) => (each.name && each.path ? [[each.name, each.path]] : [])),
    exports: [['.', [pathOf(tableOf(document.lib).path) ?? 'src/lib.rs']]],
  };
}

/** A package's name as code spells it. */
export function crateName(name: string): string {
  return name.replaceAll('-', '_');
}

function pathOf(value: unknown): string | undefined {
  return textOf(value)?.replaceAll('\\', '/');
}

function targetsOf(value: unknown): { name?: string; path?: string }[] {
  return (Array.isArray(value) ? value : [])
    .map(tableOf)
    .map(({ name, path }) => ({ name: textOf(name), path: pathOf(path) }));
}

function dependenciesIn(table: unknown): Dependency[] {
  return Object.entries(tableOf(table)).map(([key, value]) => {
    const details = tableOf(value);
    return {
      key,
      package: textOf(details.package),
      path: pathOf(details.path),
      isInherited: details.workspace === true || undefined,
    };
  });
}
