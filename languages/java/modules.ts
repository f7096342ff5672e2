import type { ModuleResolver, ModuleTarget, TreeView } from '../language.ts';
import { folderOf } from '../paths.ts';
import { isStandardPackage, WHOLE_PACKAGE } from './names.ts';
import { stubOf } from './stubs/index.ts';

/** A specifier is a package. It is whatever files declare it, wherever they lie. */
export class JavaModules implements ModuleResolver {
  constructor(private readonly tree: TreeView) {}

  resolve(importer: string, specifier: string): ModuleTarget {
    const isWhole = specifier.endsWith(WHOLE_PACKAGE);
    const name = isWhole ? specifier.slice(0, -WHOLE_PACKAGE.length) : specifier;
    const outside: ModuleTarget = {
      kind: 'package',
      name: `java:${name}`,
      stub: stubOf(name),
      module: isStandardPackage(name) ? undefined : `java:${name}`,
    };
    if (!this.tree.hasScope(name)) return outside;
    // A class that is imported by name exists, if not here then in a library that shares the package.
    return {
      kind: 'scope',
      name,
      viewer: sourceSetOf(importer),
      beyond: isWhole && outside.module ? undefined : outside,
    };
  }

  /** Modules of one repository may each have a class of the same name. The one that shares most folders is meant. */
  distance(viewer: string, path: string): number {
    const own = viewer.split('/');
    const folders = path.split('/');
    const differing = own.findIndex((folder, index) => folder !== folders[index]);
    return differing < 0 ? 0 : (own.length - differing) * 2 + Number(!path.includes('src/main/'));
  }
}

/** `shop/src/main`, or else the file's folder. */
function sourceSetOf(path: string): string {
  return /^(?:.*?\/)?src\/[^/]+(?=\/)/.exec(path)?.[0] ?? folderOf(path);
}
