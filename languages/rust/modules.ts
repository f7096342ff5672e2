import type { ModuleResolver, ModuleTarget, TreeView } from '../language.ts';
import { folderOf, foldersUpFrom, joinPath, pathWithin } from '../paths.ts';
import { Packages } from './crates.ts';
import {
  CHILD,
  CHILD_AT_PATH,
  CRATES,
  ECOSYSTEM,
  INLINE,
  LIKELY_ROOT,
  MACRO,
  PARENTS,
  STANDARD_CRATES,
  THIS_FILE,
} from './names.ts';
import { GLOBAL_STUB, STANDARD_MODULES } from './stubs/index.ts';

/** Cargo takes these for the roots of targets, unasked. */
const ROOT = /^(?:src\/(?:lib|main)|build|(?:src\/bin|tests|examples|benches)\/[^/]+(?:\/main)?)\.rs$/;
const STANDARD: ModuleTarget = { kind: 'package', name: `${ECOSYSTEM}:std`, stub: GLOBAL_STUB };

export class RustModules implements ModuleResolver {
  private readonly packages: Packages;

  constructor(private readonly tree: TreeView) {
    this.packages = new Packages(tree.manifests);
  }

  resolve(importer: string, specifier: string): ModuleTarget | undefined {
    if (specifier === THIS_FILE) return { kind: 'file', path: importer };
    if (specifier === PARENTS) return { kind: 'scope', name: parentsScope(importer), viewer: importer };
    if (specifier === LIKELY_ROOT) return { kind: 'file', path: this.likelyRoot(importer) };
    if (specifier === CRATES) return { kind: 'folder', path: importer };
    if (specifier.startsWith(CHILD) || specifier.startsWith(CHILD_AT_PATH)) return this.child(importer, specifier);
    if (specifier.startsWith(MACRO)) return this.macro(importer, specifier);
    if (specifier.includes(' ')) return { kind: 'scope', name: scopeName(importer, specifier) };
    // Before the 2018 edition, the path of a `use` started at the crate's root.
    const found = this.crate(importer, specifier) ?? this.child(this.likelyRoot(importer), CHILD + specifier);
    const owner = this.packages.around(importer);
    if (found || !owner) return found ?? outside(specifier);
    // An outside library may go by a part of its package's name, as `bip39` of `tiny-bip39` does.
    const [only, ...others] = [...this.packages.cratesOf(owner).values()].filter(
      (each) => typeof each === 'string' && `_${each}_`.includes(`_${specifier}_`),
    );
    return typeof only === 'string' && !others.length ? outside(only) : undefined;
  }

  submodule(parent: ModuleTarget, name: string): ModuleTarget | undefined {
    if (parent.kind === 'folder') return this.crate(parent.path, name);
    return parent.kind === 'package' && parent.stub && STANDARD_MODULES.has(name) ? parent : undefined;
  }

  distance(viewer: string, path: string, declared: string): number | undefined {
    if (declared.startsWith(MACRO)) return (this.packages.around(path)?.folder ?? '') === viewer ? 0 : undefined;
    if (!declared.startsWith(CHILD) && !declared.startsWith(CHILD_AT_PATH)) return 0;
    if (this.child(path, declared)?.path !== viewer || this.packages.around(viewer)?.library === viewer)
      return undefined;
    // A file that a library shares with a program, a test or a build script is taken as the library's.
    if (pathWithin(folderOf(path), viewer) === undefined) return 3;
    return /(?:^|\/)build\.rs$/.test(path) ? 2 : Number(/(?:^|\/)main\.rs$/.test(path));
  }

  private crate(importer: string, name: string): ModuleTarget | undefined {
    const owner = this.packages.around(importer);
    const crate = owner && this.packages.cratesOf(owner).get(name);
    if (typeof crate === 'string') return outside(crate);
    if (crate) return this.tree.hasFile(crate.library) ? { kind: 'file', path: crate.library } : undefined;
    return STANDARD_CRATES.test(name) ? STANDARD : undefined;
  }

  private child(parent: string, specifier: string): (ModuleTarget & { kind: 'file' }) | undefined {
    const name = specifier.slice(specifier.indexOf(' ') + 1);
    const beside = folderOf(parent);
    const isBeside = specifier.startsWith(CHILD_AT_PATH) || /(?:^|\/)mod\.rs$/.test(parent) || this.isRoot(parent);
    // A file that is itself named by `#[path]` has its children beside it too.
    for (const folder of isBeside ? [beside] : [parent.slice(0, -'.rs'.length), beside]) {
      const stem = joinPath(folder, name);
      const candidates = name.endsWith('.rs') ? [stem] : [`${stem}.rs`, `${stem}/mod.rs`];
      const path = candidates.find((each) => each !== parent && this.tree.hasFile(each));
      if (path) return { kind: 'file', path };
    }
    return undefined;
  }

  /** A macro is looked for in the whole package that it is taken from. */
  private macro(importer: string, specifier: string): ModuleTarget {
    const [, name, crateName] = specifier.split(' ');
    const owner = this.packages.around(importer);
    const crate = (owner && this.packages.cratesOf(owner).get(crateName!)) ?? owner;
    if (typeof crate === 'string') return outside(crate);
    return STANDARD_CRATES.test(crateName!)
      ? STANDARD
      : { kind: 'scope', name: MACRO + name, viewer: crate?.folder ?? '' };
  }

  private isRoot(path: string): boolean {
    const owner = this.packages.around(path);
    if (!owner) return /(?:^|\/)(?:lib|main)\.rs$/.test(path);
    const { folder, library, manifest } = owner;
    return (
      path === library ||
      ROOT.test(pathWithin(folder, path)!) ||
      manifest.roots.some((root) => joinPath(folder, root) === path)
    );
  }

  private likelyRoot(path: string): string {
    if (this.isRoot(path)) return path;
    for (const folder of foldersUpFrom(folderOf(path))) {
      const root = ['lib.rs', 'main.rs'].map((name) => joinPath(folder, name)).find((each) => this.tree.hasFile(each));
      if (root) return root;
      if (folder === this.packages.around(path)?.folder) break;
    }
    return path;
  }
}

/** An inline module is its file's alone. Those who declare a child meet under the name of its file. */
export function scopeName(path: string, declared: string): string {
  if (declared.startsWith(INLINE)) return `${declared} in ${path}`;
  const isChild = declared.startsWith(CHILD) || declared.startsWith(CHILD_AT_PATH);
  return isChild ? parentsScope(declared.slice(declared.indexOf(' ') + 1)) : declared;
}

function parentsScope(path: string): string {
  const stem = path.replace(/(?:\/mod)?\.rs$/, '');
  return CHILD + stem.slice(stem.lastIndexOf('/') + 1);
}

function outside(crate: string): ModuleTarget {
  return { kind: 'package', name: `${ECOSYSTEM}:${crate}`, module: `${ECOSYSTEM}:${crate}` };
}
