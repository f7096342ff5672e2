import type { Publication, PublicationReader } from '../language.ts';
import { folderOf, joinPath, pathWithin } from '../paths.ts';
import type { PythonManifest } from './manifests.ts';
import { STANDARD_MODULES } from './standard-modules.ts';

const SOURCE = /\.pyi?$/;
const PACKAGE_FILE = /(?:^|\/)__init__\.pyi?$/;
/** Beside a package, and not installed with it. */
const NOT_INSTALLED = /^(?:tests?|testing|docs?|docs_src|examples?|scripts?|tools|bench(?:marks?)?|migrations|setup)$/;
/** Applications call their own code so, which says nothing about what others import by that name. */
const COMMON = /^(?:apps?|api|backend|common|config|core|lib|main|models|server|services?|settings|shared|src|utils?)$/;

interface Project extends Required<Pick<PythonManifest, 'roots' | 'packages' | 'modules'>> {
  folder: string;
  path?: string;
  distribution?: string;
  isPrivate?: true;
}

/** A top-level module, and where it lies without its extension. */
type Placed = [name: string, stem: string];

export const readPublications: PublicationReader = ({ manifests, paths }, repositoryName) => {
  const sources = paths.filter((path) => SOURCE.test(path));
  const projects = projectsOf(manifests as ReadonlyMap<string, PythonManifest>);
  return projects.flatMap((project) => {
    const inner = projects.filter(({ folder }) => folder !== project.folder && pathWithin(project.folder, folder));
    const own = sources.filter(
      (path) => pathWithin(project.folder, path) && !inner.some(({ folder }) => pathWithin(folder, path)),
    );
    const title = project.distribution ?? (project.folder || repositoryName).replace(/.*\//, '');
    return [...new Map(modulesOf(project, own, title))].map(([name, stem]): Publication => {
      const isPackage = !own.some((path) => path.replace(SOURCE, '') === stem);
      const first = own.find((path) => path.replace(SOURCE, '') === (isPackage ? joinPath(stem, '__init__') : stem));
      return {
        module: `python:${name}`,
        distribution: title,
        path: project.path ?? first ?? own.find((path) => pathWithin(stem, path))!,
        doubt: doubtAbout(project, name, title),
        importer: joinPath(stem ? folderOf(stem) : '', '__main__.py'),
        specifier: `.${stem.replace(/.*\//, '')}`,
      };
    });
  });
};

/** The manifests of one folder add up. The root counts without one too. */
function projectsOf(manifests: ReadonlyMap<string, PythonManifest>): Project[] {
  const projects = new Map<string, Project>([['', { folder: '', roots: [], packages: [], modules: [] }]]);
  for (const [path, manifest] of manifests) {
    const folder = folderOf(path);
    const known = projects.get(folder);
    projects.set(folder, {
      folder,
      path: known?.distribution ? known.path : path,
      distribution: known?.distribution ?? manifest.distribution,
      isPrivate: known?.isPrivate ?? manifest.isPrivate,
      roots: [...(known?.roots ?? []), ...manifest.roots],
      packages: [...(known?.packages ?? []), ...manifest.packages],
      modules: [...(known?.modules ?? []), ...(manifest.modules ?? [])],
    });
  }
  return [...projects.values()];
}

function modulesOf(project: Project, sources: readonly string[], title: string): Placed[] {
  const { folder, packages, modules } = project;
  const packageFolders = new Set(sources.filter((path) => PACKAGE_FILE.test(path)).map(folderOf));
  const placed = packages
    .map(([name, place]): Placed => [name, joinPath(folder, place)])
    .filter(([, stem]) => sources.some((path) => pathWithin(stem, path)));
  if (packageFolders.has(folder) && placed.length === 0) return [[importName(title), folder]];

  const roots = [...new Set([...project.roots, 'src', ''].map((root) => joinPath(folder, root)))]
    .filter((root) => !packageFolders.has(root) && !NOT_INSTALLED.test(pathWithin(folder, root) ?? ''))
    .sort((a, b) => b.length - a.length);
  const found = new Map<string, string>();
  for (const path of sources) {
    const root = roots.find((each) => pathWithin(each, path));
    if (root === undefined || placed.some(([, stem]) => pathWithin(stem, path))) continue;
    const parts = pathWithin(root, path)!.replace(SOURCE, '').split('/');
    // In a namespace package, each project publishes the first real package or module below it.
    const depth = parts.findIndex((_, index) => packageFolders.has(joinPath(root, ...parts.slice(0, index + 1))));
    const head = parts.slice(0, depth < 0 ? 2 : depth + 1);
    const [top] = head as [string];
    const isMeant = modules.includes(top) || isNamedAfter(title, top) || root !== folder;
    if ((depth !== 0 && !isMeant) || !head.every((part) => /^\w+$/.test(part)) || STANDARD_MODULES.has(top)) continue;
    if (NOT_INSTALLED.test(top) && importName(title) !== top) continue;
    // A plain folder of modules that is the project's own is published whole.
    const whole = depth < 0 && importName(title) === top.toLowerCase() ? [top] : head;
    found.set(whole.join('.'), joinPath(root, ...whole));
  }
  return [...found, ...placed];
}

function doubtAbout({ path, distribution, isPrivate }: Project, name: string, title: string): string | undefined {
  if (isPrivate) return `${path} says that it is no package`;
  if (COMMON.test(name) && (!distribution || importName(title) !== name)) return `many projects have their own ${name}`;
  return distribution || isNamedAfter(title, name) ? undefined : 'no manifest says that it is published';
}

/** `shop-billing` and `shop_billing-1.2` are named after `shop_billing`, and after the namespace `shop`. */
function isNamedAfter(title: string, name: string): boolean {
  return `${importName(title)}_`.startsWith(`${importName(name)}_`);
}

function importName(title: string): string {
  return title.replace(/[-.]/g, '_').toLowerCase();
}
