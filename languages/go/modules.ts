import type { ModuleResolver, ModuleTarget, TreeView } from '../language.ts';
import { folderOf, foldersUpFrom, joinPath, pathWithin } from '../paths.ts';
import { buildConstraint, canBuildTogether, isBuiltByDefault } from './constraints.ts';
import type { Manifest } from './manifests.ts';
import {
  OWN_PACKAGE,
  WHOLE_PACKAGE,
  constraintOf,
  importableScope,
  isStandard,
  isTest,
  scopeName,
} from './packages.ts';
import { STUBS } from './stubs.ts';

type Place = [module: string, folder: string];

/** Starts the viewer of a test, which also sees the test files of its folder. */
const TESTING = '?';

/** Import paths to folders, by go.mod and go.work. */
export class GoModules implements ModuleResolver {
  private readonly modules: Place[] = [];
  private readonly placesByFolder = new Map<string, Place[]>();
  private readonly compatibility = new Map<string, boolean>();

  constructor(private readonly tree: TreeView) {
    for (const [path, manifest] of tree.manifests) {
      const { module } = manifest as Manifest;
      if (module !== undefined) this.modules.push([module, folderOf(path)]);
    }
  }

  resolve(importer: string, specifier: string): ModuleTarget | undefined {
    const home = folderOf(importer);
    const viewerOf = (folder: string, written: string): string =>
      (isTest(importer) && folder === home ? TESTING : '') + buildConstraint(importer, written);
    if (specifier[0] === OWN_PACKAGE || specifier[0] === WHOLE_PACKAGE) {
      const declared = specifier.slice(1);
      const written = constraintOf(declared);
      const viewer =
        specifier[0] === OWN_PACKAGE ? viewerOf(home, written) : WHOLE_PACKAGE + buildConstraint(importer, written);
      return { kind: 'scope', name: scopeName(importer, declared), viewer };
    }
    const isRun = specifier.startsWith('_ ');
    const path = isRun ? specifier.slice(2) : specifier;
    const isRelative = path.startsWith('.');
    const folders = isRelative ? [joinPath(home, path)] : this.foldersOf(path, home);
    const folder = folders.find((each) => this.tree.hasScope(importableScope(each)));
    if (folder !== undefined)
      return { kind: 'scope', name: importableScope(folder), viewer: viewerOf(folder, ''), isRun };
    // The external tests of a program import it.
    if (folders.includes(home)) return { kind: 'scope', name: scopeName(importer, 'main'), viewer: viewerOf(home, '') };
    if (isRelative) return undefined;
    const name = `go:${path}`;
    const stub = `${path.replaceAll('/', '_')}.go`;
    if (!isStandard(path)) return { kind: 'package', name, module: name };
    return folders.length ? undefined : { kind: 'package', name, stub: stub in STUBS ? stub : undefined };
  }

  /** Of the twins that could be built together with the viewer, that of the default build wins. */
  distance(viewer: string, path: string, declared: string): number | undefined {
    const seesTests = viewer[0] === TESTING || viewer[0] === WHOLE_PACKAGE;
    if (isTest(path) && !seesTests) return undefined;
    const own = seesTests ? viewer.slice(1) : viewer;
    const other = buildConstraint(path, constraintOf(declared));
    if (!other) return 0;
    const key = `${own}\n${other}`;
    if (!this.compatibility.has(key)) this.compatibility.set(key, canBuildTogether(own, other));
    if (!this.compatibility.get(key)) return undefined;
    return viewer[0] === WHOLE_PACKAGE || isBuiltByDefault(other) ? 0 : 1;
  }

  /** Where the package may be, by the longest module path first. */
  private foldersOf(path: string, home: string): string[] {
    const found: Place[] = [];
    for (const [module, folder] of this.placesFrom(home)) {
      // The standard library's own module gives its packages no prefix.
      const rest = module === 'std' && isStandard(path) ? path : pathWithin(module, path);
      if (rest !== undefined) found.push([module, joinPath(folder, rest)]);
    }
    return found.sort(([left], [right]) => right.length - left.length).map(([, folder]) => folder);
  }

  /** Of modules with one path, the importer's own comes first, then what it or its workspace names. */
  private placesFrom(home: string): Place[] {
    let places = this.placesByFolder.get(home);
    if (places) return places;
    const [own, workspace] = ['go.mod', 'go.work'].map((fileName) => {
      const folder = [...foldersUpFrom(home)].find((each) => this.tree.manifests.has(joinPath(each, fileName)));
      if (folder === undefined) return [];
      const { module, uses, replaces } = this.tree.manifests.get(joinPath(folder, fileName)) as Manifest;
      const used = [...(module === undefined ? [] : ['.']), ...uses].map((each) => joinPath(folder, each));
      return [
        ...this.modules.filter(([, root]) => used.includes(root)),
        ...replaces.map(([replaced, target]): Place => [replaced, joinPath(folder, target)]),
      ];
    });
    const named = [...own!.slice(0, 1), ...workspace!, ...own!.slice(1)];
    // Any other is required by its published path, which a module called `log` or `example` does not have.
    const others = this.modules.filter(([module]) => !isStandard(module) && !named.some(([each]) => each === module));
    this.placesByFolder.set(home, (places = [...named, ...others]));
    return places;
  }
}
