import { wholePathTest } from '../../../contracts/globs.ts';
import { folderOf, foldersUpFrom, joinPath, pathWithin } from '../../paths.ts';
import type { Manifest, ProjectManifest } from './manifest.ts';
import { splitSpecifier, type Packages } from './packages.ts';

/** A tsconfig with what it inherits, and with every path taken from the repository's root. */
export interface Project {
  baseUrl: string | undefined;
  paths: [pattern: string, targets: string[]][];
  rootDir: string | undefined;
  rootDirs: string[];
  outDir: string | undefined;
  references: string[];
  includes(path: string): boolean;
}

/** A manifest in a chain of `extends`, with the folder that its paths start from. */
type Layer = ProjectManifest & { folder: string };

const CONFIG_DIR = '${configDir}';

export class Projects {
  private readonly projects = new Map<string, Project | undefined>();
  private readonly byFile = new Map<string, Project | undefined>();

  constructor(
    private readonly manifests: ReadonlyMap<string, Manifest>,
    private readonly packages: Packages,
  ) {}

  /** The project that includes a file. One that none includes, such as a test, goes by the nearest. */
  ofFile(path: string): Project | undefined {
    if (!this.byFile.has(path)) {
      const candidates = this.above(path);
      const nearest = candidates.find(({ paths, baseUrl }) => paths.length || baseUrl !== undefined);
      const including = candidates.find((project) => project.includes(path));
      this.byFile.set(path, including ?? nearest);
    }
    return this.byFile.get(path);
  }

  /** The projects of every folder that holds a file, nearest first. */
  above(path: string): Project[] {
    return [...foldersUpFrom(folderOf(path))].flatMap((folder) => this.inFolder(folder));
  }

  /** A folder's own project, then those that it refers to. */
  inFolder(folder: string): Project[] {
    const paths = new Set([joinPath(folder, 'tsconfig.json'), joinPath(folder, 'jsconfig.json')]);
    const projects: Project[] = [];
    for (const path of paths) {
      const project = this.at(path);
      if (!project) continue;
      projects.push(project);
      for (const reference of project.references) paths.add(reference);
    }
    return projects;
  }

  private at(path: string): Project | undefined {
    if (!this.projects.has(path)) {
      const layers = this.layersOf(path, new Set());
      this.projects.set(path, layers.length ? this.combine(layers) : undefined);
    }
    return this.projects.get(path);
  }

  /** Strongest first. */
  private layersOf(path: string | undefined, seen: Set<string>): Layer[] {
    const manifest = path === undefined || seen.has(path) ? undefined : this.manifests.get(path);
    if (manifest?.kind !== 'project') return [];
    seen.add(path!);
    const folder = folderOf(path!);
    const bases = manifest.extends.toReversed().flatMap((base) => this.layersOf(this.baseConfig(folder, base), seen));
    return [{ ...manifest, folder }, ...bases];
  }

  private baseConfig(folder: string, specifier: string): string | undefined {
    const parts = specifier.startsWith('.') ? undefined : splitSpecifier(specifier);
    const home = parts && this.packages.named(parts.name, folder);
    if (parts && !home) return undefined;
    return this.configAt(home ? joinPath(home.folder, parts.subpath) : joinPath(folder, specifier));
  }

  private configAt(path: string): string | undefined {
    return [path, `${path}.json`, joinPath(path, 'tsconfig.json')].find((each) => this.manifests.has(each));
  }

  private combine(layers: readonly Layer[]): Project {
    const own = layers[0]!;
    const place = (folder: string, path: string): string =>
      path.startsWith(CONFIG_DIR) ? joinPath(own.folder, `.${path.slice(CONFIG_DIR.length)}`) : joinPath(folder, path);
    const inherited = (
      key: 'baseUrl' | 'rootDir' | 'outDir' | 'rootDirs' | 'files' | 'include' | 'exclude',
    ): string[] | undefined => {
      const layer = layers.find((each) => each[key] !== undefined);
      return layer && [layer[key]!].flat().map((path) => place(layer.folder, path));
    };
    const baseUrl = inherited('baseUrl')?.[0];
    const mapping = layers.find((layer) => layer.paths);
    const files = new Set(inherited('files'));
    const isIncluded = matcher(inherited('include') ?? (inherited('files') ? [] : [own.folder]));
    const isExcluded = matcher(inherited('exclude') ?? []);
    return {
      baseUrl,
      paths: (mapping?.paths ?? []).map(([pattern, targets]) => [
        pattern,
        targets.map((target) => place(baseUrl ?? mapping!.folder, target)),
      ]),
      rootDir: inherited('rootDir')?.[0],
      rootDirs: inherited('rootDirs') ?? [],
      outDir: inherited('outDir')?.[0],
      references: own.references.flatMap((reference) => this.configAt(joinPath(own.folder, reference)) ?? []),
      includes: (path) => files.has(path) || (isIncluded(path) && !isExcluded(path)),
    };
  }
}

/** A pattern names files, or folders with all that they hold. Only `*` and `?` are special. */
function matcher(patterns: readonly string[]): (path: string) => boolean {
  const isGlob = (pattern: string): boolean => /[*?]/.test(pattern);
  const folders = patterns.filter((pattern) => !isGlob(pattern));
  const matches = wholePathTest(patterns.filter(isGlob).map((glob) => `${glob.replace(/[[{]/g, '\\$&')}/**`));
  return (path) => folders.some((folder) => pathWithin(folder, path) !== undefined) || matches(path);
}
