import { folderOf, foldersUpFrom, joinPath } from '../paths.ts';
import { crateName, type Dependency, type Manifest } from './manifests.ts';

export interface Package {
  folder: string;
  manifest: Manifest;
  /** The root of its library, whether or not there is such a file. */
  library: string;
}

/** The packages of a repository. All of it follows from manifests alone. */
export class Packages {
  private readonly byFolder = new Map<string, Package>();
  private readonly crates = new Map<Package, Map<string, Package | string>>();

  constructor(manifests: ReadonlyMap<string, unknown>) {
    for (const [path, manifest] of manifests as ReadonlyMap<string, Manifest>) {
      const folder = folderOf(path);
      this.byFolder.set(folder, { folder, manifest, library: joinPath(folder, manifest.libraryPath ?? 'src/lib.rs') });
    }
  }

  get all(): Package[] {
    return [...this.byFolder.values()].filter(({ manifest }) => manifest.name);
  }

  around(path: string): Package | undefined {
    return this.nearest(folderOf(path), ({ name }) => name);
  }

  /** The crates that a package's code may name: a package of the repository, or the name of one outside. */
  cratesOf(owner: Package): ReadonlyMap<string, Package | string> {
    let crates = this.crates.get(owner);
    if (crates) return crates;
    this.crates.set(owner, (crates = new Map([[libraryName(owner), owner]])));
    for (const listed of owner.manifest.dependencies) {
      const workspace = listed.isInherited && this.nearest(owner.folder, ({ shared }) => shared);
      const dependency = (workspace && workspace.manifest.shared!.find(({ key }) => key === listed.key)) || listed;
      const found = this.packageOf(dependency, workspace || owner);
      const name = found && !dependency.package ? libraryName(found) : crateName(listed.key);
      crates.set(name, found ?? crateName(dependency.package ?? listed.key));
    }
    return crates;
  }

  /** Without a path, the only package of that name is taken to be meant: workspaces patch the registry with their own. */
  private packageOf({ key, package: name = key, path }: Dependency, lister: Package): Package | undefined {
    if (path !== undefined) return this.byFolder.get(joinPath(lister.folder, path));
    const namesakes = this.all.filter(
      (each) => each.manifest.name === name && !each.manifest.isPrivate && each !== lister,
    );
    return namesakes.length === 1 ? namesakes[0] : undefined;
  }

  private nearest(folder: string, test: (manifest: Manifest) => unknown): Package | undefined {
    for (const each of foldersUpFrom(folder)) {
      const found = this.byFolder.get(each);
      if (found && test(found.manifest)) return found;
    }
    return undefined;
  }
}

function libraryName({ manifest }: Package): string {
  return manifest.library ?? crateName(manifest.name ?? '');
}
