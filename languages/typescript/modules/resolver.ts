import { isBuiltin } from 'node:module';
import { resolveExports, resolveImports } from 'resolve-pkg-maps';
import type { ModuleResolver, ModuleTarget, TreeView } from '../../language.ts';
import { folderOf, foldersUpFrom, joinPath, pathWithin } from '../../paths.ts';
import type { Manifest } from './manifest.ts';
import { Packages, splitSpecifier, type Package } from './packages.ts';
import { Projects, type Project } from './projects.ts';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts', '.json', '.vue'];
/** What a specifier's extension may stand for, in the order that TypeScript tries, but with declarations last. */
const SOURCES: Readonly<Record<string, readonly string[]>> = {
  '.js': ['.ts', '.tsx', '.js', '.jsx', '.d.ts'],
  '.jsx': ['.tsx', '.jsx'],
  '.mjs': ['.mts', '.mjs', '.d.mts'],
  '.cjs': ['.cts', '.cjs', '.d.cts'],
};
const ASSET =
  /\.(css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|otf|mp[34]|wav|webm|wasm|node|pdf)$/i;
/** Where packages are commonly built to, when no tsconfig says so. */
const BUILD_FOLDER = /^(?:dist|build|lib|out|esm|cjs)(?:\/(?:esm?|cjs|mjs|types|dts|commonjs|src|lib))?(?:\/|$)/;
const BUILT_EXTENSION = /(?:\.d)?\.[cm]?[jt]s$/;

/** Resolves specifiers as TypeScript and Node do, from the list of files and the manifests alone. */
export function createResolver(tree: TreeView): ModuleResolver {
  return new Resolver(tree);
}

class Resolver implements ModuleResolver {
  private readonly packages: Packages;
  private readonly projects: Projects;

  constructor(private readonly tree: TreeView) {
    const manifests = tree.manifests as ReadonlyMap<string, Manifest>;
    this.packages = new Packages(manifests);
    this.projects = new Projects(manifests, this.packages);
  }

  resolve(importer: string, written: string): ModuleTarget | undefined {
    // Bundlers take a query after the path.
    const specifier = written.replace(/\?.*$/, '');
    const isRelative = /^\.\.?(\/|$)/.test(specifier);
    const target = isRelative ? this.relative(importer, specifier) : this.bare(importer, specifier);
    // SvelteKit writes a route's types when it builds.
    return target ?? (ASSET.test(specifier) || specifier === './$types' ? { kind: 'asset' } : undefined);
  }

  private relative(importer: string, specifier: string): ModuleTarget | undefined {
    const path = joinPath(folderOf(importer), specifier);
    const found = /(^|\/)\.{0,2}$/.test(specifier) ? this.folder(path) : this.fileOrFolder(path);
    if (found) return found;
    const roots = this.projects.ofFile(importer)?.rootDirs ?? [];
    const rests = roots.flatMap((root) => pathWithin(root, path) ?? []);
    return first(rests, (rest) => first(roots, (root) => this.fileOrFolder(joinPath(root, rest))));
  }

  private bare(importer: string, specifier: string): ModuleTarget | undefined {
    const project = this.projects.ofFile(importer);
    const mapped = project ? mappedPaths(project, specifier) : [];
    const viaPaths = first(mapped, (path) => this.fileOrFolder(path));
    if (viaPaths) return viaPaths;
    if (/^\$(?:lib|app|env)(?:\/|$)/.test(specifier)) return this.svelteKit(importer, specifier);
    if (specifier.startsWith('#')) return this.privateImport(importer, specifier);
    const viaBase =
      project?.baseUrl === undefined ? undefined : this.fileOrFolder(joinPath(project.baseUrl, specifier));
    return viaBase ?? this.package(importer, specifier);
  }

  /** Its aliases are in a tsconfig that the build writes, and that no repository holds. */
  private svelteKit(importer: string, specifier: string): ModuleTarget | undefined {
    if (!specifier.startsWith('$lib')) return { kind: 'package', name: 'npm:@sveltejs/kit' };
    const home = [...foldersUpFrom(folderOf(importer))].find((folder) => this.packages.at(folder)) ?? '';
    return this.fileOrFolder(joinPath(home, 'src/lib', specifier.slice('$lib'.length)));
  }

  private package(importer: string, specifier: string): ModuleTarget | undefined {
    const parts = splitSpecifier(specifier.replace(/^(node|npm):/, ''));
    if (parts && (specifier.startsWith('node:') || isBuiltin(specifier)))
      return { kind: 'package', name: `node:${parts.name}` };
    if (!parts) return /^[a-z]+:/.test(specifier) ? { kind: 'package', name: specifier } : undefined;
    const home = this.packages.named(parts.name, folderOf(importer));
    if (!home) {
      const name = `npm:${this.packages.installedAs(parts.name, folderOf(importer))}`;
      return { kind: 'package', name, module: parts.subpath ? `${name}/${parts.subpath}` : name };
    }
    // Where a bundler builds the package, only a mapping further up knows which source is behind each entry.
    const mapped = this.projects.above(importer).flatMap((project) => mappedPaths(project, specifier));
    const source = first(mapped, (path) =>
      pathWithin(home.folder, path) === undefined ? undefined : this.fileOrFolder(path),
    );
    if (source) return source;
    const { exports } = home;
    if (!exports) return parts.subpath ? this.inPackage(home, parts.subpath) : this.folder(home.folder);
    const targets = underConditions(exports, (conditions) => resolveExports(exports, parts.subpath, conditions));
    const built = first(targets, (target) => this.inPackage(home, target));
    // A bundler may name its output freely, while the source keeps the name of the entry.
    return built ?? (targets.length ? this.inPackage(home, joinPath('src', parts.subpath)) : undefined);
  }

  private privateImport(importer: string, specifier: string): ModuleTarget | undefined {
    const home = this.packages.around(folderOf(importer));
    const imports = home?.imports;
    if (!imports) return undefined;
    const targets = underConditions(imports, (conditions) => resolveImports(imports, specifier, conditions));
    return first(targets, (target) =>
      target.startsWith('.') ? this.inPackage(home, target) : this.package(importer, target),
    );
  }

  /** Manifests name built files, which are seldom in the repository, so this leads back to their source. */
  private inPackage(home: Package, target: string): ModuleTarget | undefined {
    const path = joinPath(home.folder, target);
    const source = (folder: string, rest: string): ModuleTarget | undefined => {
      const stem = joinPath(folder, rest.replace(BUILT_EXTENSION, ''));
      return (rest ? this.file(stem) : undefined) ?? this.file(joinPath(stem, 'index'));
    };
    const sourceFolders = [joinPath(home.folder, 'src'), home.folder];
    const viaProject = first(this.projects.inFolder(home.folder), ({ outDir, rootDir }) => {
      const rest = outDir === undefined || outDir === home.folder ? undefined : pathWithin(outDir, path);
      if (rest === undefined) return undefined;
      return first(rootDir === undefined ? sourceFolders : [rootDir], (folder) => source(folder, rest));
    });
    const found = viaProject ?? this.file(path) ?? this.file(joinPath(path, 'index'));
    return found ?? first(sourceFolders, (folder) => source(folder, joinPath(target).replace(BUILD_FOLDER, '')));
  }

  private fileOrFolder(path: string): ModuleTarget | undefined {
    return this.file(path) ?? this.folder(path);
  }

  private folder(path: string): ModuleTarget | undefined {
    const home = this.packages.at(path);
    return (home && first(home.entries, (entry) => this.inPackage(home, entry))) ?? this.file(joinPath(path, 'index'));
  }

  private file(path: string): ModuleTarget | undefined {
    if (!path) return undefined;
    const extension = /\.[^./]+$/.exec(path)?.[0] ?? '';
    const stem = path.slice(0, path.length - extension.length);
    const written = SOURCES[extension]?.map((each) => stem + each) ?? (extension ? [path] : []);
    const exists = (candidate: string): boolean => this.tree.hasFile(candidate);
    const found = written.find(exists) ?? first(EXTENSIONS, (each) => (exists(path + each) ? path + each : undefined));
    if (!found) return undefined;
    const declarations = found.replace(/\.([cm]?)js$/, '.d.$1ts');
    return declarations !== found && exists(declarations)
      ? { kind: 'file', path: found, declarations }
      : { kind: 'file', path: found };
  }
}

/** An exact pattern wins, and then the one with the longest text before its star. */
function mappedPaths({ paths }: Project, specifier: string): string[] {
  let best: string[] = [];
  let longest = -1;
  for (const [pattern, targets] of paths) {
    if (pattern === specifier) return targets;
    const star = pattern.indexOf('*');
    const suffix = pattern.slice(star + 1);
    if (star <= longest || specifier.length < pattern.length - 1) continue;
    if (!specifier.startsWith(pattern.slice(0, star)) || !specifier.endsWith(suffix)) continue;
    longest = star;
    best = targets.map((target) =>
      joinPath(target.replace('*', () => specifier.slice(star, specifier.length - suffix.length))),
    );
  }
  return best;
}

/** The targets of an exports or imports map: for source first, then for running it, then for its types. */
function underConditions(map: unknown, resolve: (conditions: string[]) => string[]): string[] {
  const forSource = JSON.stringify(map)
    .match(/(?<=")[^"./#][^"]*(?=":)/g)
    ?.filter((key) => /source|src|development/.test(key));
  const passes = [
    [...(forSource ?? []), 'import', 'node'],
    ['import', 'module', 'node'],
    ['require', 'node'],
    ['types', 'import'],
  ];
  return passes.flatMap((conditions) => {
    try {
      return resolve(conditions);
    } catch {
      // The library throws for a subpath that the map does not offer.
      return [];
    }
  });
}

function first<Item, Result>(items: readonly Item[], attempt: (item: Item) => Result | undefined): Result | undefined {
  for (const item of items) {
    const result = attempt(item);
    if (result !== undefined) return result;
  }
  return undefined;
}
