import type { ModuleResolver, ModuleTarget, TreeView } from '../language.ts';
import { folderOf, foldersUpFrom, joinPath, pathWithin } from '../paths.ts';
import type { PythonManifest } from './manifests.ts';
import { STANDARD_MODULES } from './standard-modules.ts';
import { stubOf } from './stubs/index.ts';

const PACKAGE_FILE = /(^|\/)__init__\.pyi?$/;

/** Finds modules as Python would, with the folders that are likely on its search path. */
export class PythonModules implements ModuleResolver {
  /** The source roots of each project, by its folder. */
  private readonly projects = new Map<string, string[]>();
  /** Packages that are in a folder of another name, longest name first. */
  private readonly placed: { name: string; folder: string }[] = [];
  /** A repository's folder has no name here, so only a manifest can tell what a package at its root is called. */
  private rootName: string | undefined;

  constructor(private readonly tree: TreeView) {
    for (const [path, manifest] of tree.manifests as ReadonlyMap<string, PythonManifest>) {
      const project = folderOf(path);
      const roots = [...(this.projects.get(project) ?? []), ...manifest.roots.map((root) => joinPath(project, root))];
      this.projects.set(project, roots);
      for (const [name, folder] of manifest.packages) this.placed.push({ name, folder: joinPath(project, folder) });
      if (!project) this.rootName ??= manifest.name;
    }
    for (const [project, roots] of this.projects) {
      this.projects.set(project, [...new Set([...roots, child(project, 'src'), project])]);
    }
    this.placed.sort((first, second) => second.name.length - first.name.length);
  }

  resolve(importer: string, specifier: string): ModuleTarget | undefined {
    if (specifier.startsWith('.')) return this.relative(importer, specifier);
    for (const { name, folder } of this.placed) {
      if (specifier !== name && !specifier.startsWith(`${name}.`)) continue;
      const found = this.within(folder, specifier.slice(name.length + 1));
      if (found) return found;
    }
    const top = specifier.split('.', 1)[0]!;
    const isStandard = STANDARD_MODULES.has(top);
    let namespace: ModuleTarget | undefined;
    for (const root of this.searchPath(importer, isStandard)) {
      const head = this.fileAt(child(root, top));
      // `import json` in json.py wants the other one.
      if (head && (head.path !== importer || PACKAGE_FILE.test(importer))) return this.within(root, specifier);
      const portion = isStandard || head ? undefined : this.inNamespace(root, top, specifier);
      if (portion?.kind === 'file') return portion;
      namespace ??= portion;
    }
    if (top === this.rootName && this.isPackage('')) return this.within('', specifier.slice(top.length + 1));
    const elsewhere = isStandard ? [] : this.inOtherProjects(top, specifier);
    // Which of two projects is installed cannot be told.
    if (elsewhere.length > 0) return elsewhere.length === 1 ? elsewhere[0] : undefined;
    const stub = stubOf(specifier);
    if (!isStandard && !namespace && this.isBesideMain(importer, specifier)) return undefined;
    const module = isStandard || stub ? undefined : `python:${specifier}`;
    return namespace ?? { kind: 'package', name: `python:${top}`, stub, module };
  }

  submodule(parent: ModuleTarget, name: string): ModuleTarget | undefined {
    if (parent.kind === 'package') {
      const stub = parent.stub && stubOf(parent.stub.replace(/pyi$/, name));
      return stub ? { ...parent, stub } : undefined;
    }
    if (parent.kind === 'file')
      return PACKAGE_FILE.test(parent.path) ? this.within(folderOf(parent.path), name) : undefined;
    if (parent.kind !== 'folder') return undefined;
    // A namespace package may go on in other projects.
    const roots = [...this.projects.values()].flat();
    const namespaces = roots.flatMap((root) => pathWithin(root, parent.path) || []);
    const folders = [parent.path, ...namespaces.flatMap((namespace) => roots.map((root) => child(root, namespace)))];
    for (const folder of new Set(folders)) {
      const found = this.within(folder, name);
      if (found) return found;
    }
    return undefined;
  }

  providers(path: string): ModuleTarget[] {
    return [...foldersUpFrom(folderOf(path))].flatMap((folder) => this.source(child(folder, 'conftest')) ?? []);
  }

  private relative(importer: string, specifier: string): ModuleTarget | undefined {
    const dotted = specifier.replace(/^\.+/, '');
    let folder = importer;
    for (let level = dotted.length; level < specifier.length; level++) {
      if (!folder) return undefined;
      folder = folderOf(folder);
    }
    return this.within(folder, dotted);
  }

  /** Nearest first. A name of the standard library is taken over only by a script's neighbour or at a source root. */
  private *searchPath(importer: string, isStandard: boolean): Generator<string> {
    const folders = [...foldersUpFrom(folderOf(importer))];
    const plain = folders.filter((folder) => !this.isPackage(folder));
    const isScript = plain[0] === folders[0];
    if (isScript && (!isStandard || plain.length === folders.length)) yield folders[0]!;
    if (isStandard && !plain.includes('')) return;
    for (const folder of folders) yield* this.projects.get(folder) ?? [];
    yield '';
    if (isStandard) return;
    // Without a manifest, code is run from some folder above it that is no package.
    for (const folder of plain) {
      if (this.projects.has(folder)) continue;
      if (folder) yield folder;
      if (!this.isPackage(child(folder, 'src'))) yield child(folder, 'src');
    }
  }

  /**
   * Running a package's `main.py` as a script puts the package's own folder on the search path. Whether it is run so cannot be
   * told. One name alone shows too little, since a module is often named after the library that it wraps.
   */
  private isBesideMain(importer: string, specifier: string): boolean {
    return (
      specifier.includes('.') &&
      [...foldersUpFrom(folderOf(importer))].some(
        (folder) => this.source(child(folder, 'main')) && this.within(folder, specifier)?.kind === 'file',
      )
    );
  }

  /** Loose modules beside another project's manifest are its scripts, unless the project is named after one. */
  private inOtherProjects(top: string, specifier: string): ModuleTarget[] {
    const found = new Map<string, ModuleTarget>();
    for (const [project, roots] of this.projects) {
      for (const root of roots) {
        const head = this.fileAt(child(root, top));
        const isLoose = head && root === project && !PACKAGE_FILE.test(head.path) && !this.isNamed(project, top);
        const target = head ? this.within(root, specifier) : this.inNamespace(root, top, specifier);
        if (!isLoose && (target?.kind === 'file' || (target?.kind === 'folder' && root !== project))) {
          // The portions of a namespace package are one package.
          const key = target.kind === 'file' ? target.path : '';
          if (!found.has(key)) found.set(key, target);
        }
      }
    }
    if (found.size > 1) found.delete('');
    return [...found.values()];
  }

  private isNamed(project: string, name: string): boolean {
    return (this.tree.manifests.get(child(project, 'pyproject.toml')) as PythonManifest | undefined)?.name === name;
  }

  private inNamespace(root: string, top: string, specifier: string): ModuleTarget | undefined {
    return this.tree.hasFolder(child(root, top)) ? this.within(root, specifier) : undefined;
  }

  /** The module at a dotted path below a folder, or with an empty path the package that the folder is. */
  private within(folder: string, dotted: string): ModuleTarget | undefined {
    const path = dotted ? child(folder, dotted.replaceAll('.', '/')) : folder;
    const file = dotted ? this.fileAt(path) : this.source(child(path, '__init__'));
    return file ?? (this.tree.hasFolder(path) ? { kind: 'folder', path } : undefined);
  }

  private fileAt(path: string): (ModuleTarget & { kind: 'file' }) | undefined {
    return this.source(`${path}/__init__`) ?? this.source(path);
  }

  private source(stem: string): (ModuleTarget & { kind: 'file' }) | undefined {
    const declarations = this.tree.hasFile(`${stem}.pyi`) ? `${stem}.pyi` : undefined;
    if (this.tree.hasFile(`${stem}.py`)) return { kind: 'file', path: `${stem}.py`, declarations };
    return declarations ? { kind: 'file', path: declarations } : undefined;
  }

  private isPackage(folder: string): boolean {
    return this.source(child(folder, '__init__')) !== undefined;
  }
}

/** Plainer than `joinPath`, because this runs for each candidate of each import. */
function child(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}
