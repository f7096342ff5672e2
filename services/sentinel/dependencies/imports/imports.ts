import { packageNameOfId, pathOfId } from '../../../../contracts/graph.ts';
import type { Imports } from '../../../../contracts/operations/dependencies/shapes.ts';
import { blindSpotsFor } from '../../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { remembered } from '../../../../graph/answers/remember.ts';
import { compareText, distinct, groupBy } from '../../../../graph/collections.ts';
import { depthOf, FileTree, folderOf, isWithin, ROOT } from '../../../../graph/tree.ts';
import type { Finding } from '../assessment.ts';
import { homeOf, PACKAGE_PREFIXES, STANDARD_LIBRARY } from '../locks/lock.ts';
import type { Lockfile, Package } from '../locks/resolve.ts';
import { pythonImports } from './python.ts';
import { type Found, type Search, type Site, sitesMatching } from './search.ts';

const LANGUAGES = {
  npm: { sample: 'a.js', find: npmImports },
  PyPI: { sample: 'a.py', find: pythonImports },
  Go: { sample: 'a.go', find: goImports },
  'crates.io': { sample: 'a.rs', find: rustImports },
};

/** Every import of an outside package, by the prefix of its language. */
const outsideImports = remembered(async ({ graph }: Context) => {
  const sites = (await graph.edgesOfType('IMPORTS')).flatMap(({ from, to, lines, detail }) => {
    const [prefix, name] = packageNameOfId(to)?.split(':') ?? [];
    return name ? { prefix, name, path: pathOfId(from), line: lines[0] ?? 1, specifier: detail } : [];
  });
  return groupBy(sites, ({ prefix }) => prefix);
});

/** Tells which files import the package of a finding. Findings of one package share the work. */
export function importsOf(context: Context, lockfiles: Lockfile[]): (finding: Finding) => Promise<Imports> {
  const trees = new Map<string, FileTree>();
  const known = new Map<Package, Promise<Found & Pick<Imports, 'blind_spots'>>>();

  async function find({ lockfile, locked }: Finding): Promise<Found & Pick<Imports, 'blind_spots'>> {
    const language = LANGUAGES[lockfile.ecosystem];
    // A nearer lockfile that lacks the package does not stand in its way: Node looks upwards, and pip's files add up.
    const rivals = lockfiles.filter(
      ({ ecosystem, packages }) =>
        ecosystem === lockfile.ecosystem && packages.some(({ name }) => name === locked.name),
    );
    const key = [lockfile, ...rivals].map(({ path }) => path).join('\n');
    if (!trees.has(key)) {
      const isServed = servedBy(lockfile, rivals);
      trees.set(key, FileTree.of(context.tree.files.filter(({ path }) => isServed(path))));
    }
    const served = { ...context, tree: trees.get(key)! };
    const sites = ((await outsideImports(context)).get(PACKAGE_PREFIXES[lockfile.ecosystem]) ?? []).filter(({ path }) =>
      served.tree.file(path),
    );
    const found = await language.find({ context: served, lockfile, locked, sites });
    const spots = await blindSpotsFor(served, found.words, [language.sample]);
    return { ...found, blind_spots: spots };
  }

  return async (finding) => {
    const { locked, vulnerability } = finding;
    if (!known.has(locked)) known.set(locked, find(finding));
    const found = await known.get(locked)!;
    const { doubt, blind_spots } = found;
    // Every Go file imports the standard library, so only its affected packages tell anything.
    const paths = locked.name === STANDARD_LIBRARY ? vulnerability.importPaths : undefined;
    const sites = found.sites.filter(({ name }) => !paths || paths.includes(name));
    const sorted = sites.sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
    const files = [...groupBy(sorted, ({ path }) => path)].map(([path, [first]]) => ({ path, line: first!.line }));
    const state = files.length > 0 ? 'imported' : doubt || blind_spots ? 'could_not_tell' : 'not_imported';
    const remark = paths ? `it is about ${paths.join(', ')}` : state === 'not_imported' ? found.remark : undefined;
    return { state, total: files.length, files, reason: state === 'could_not_tell' ? doubt : remark, blind_spots };
  };
}

/** A file is served by the nearest of these lockfiles above it. */
function servedBy(lockfile: Lockfile, all: Lockfile[]): (path: string) => boolean {
  const foldersOf = ({ path, projects }: Lockfile): string[] => [
    homeOf(path),
    ...projects.flatMap(({ manifest }) => (manifest ? homeOf(manifest) : [])),
  ];
  const own = new Set(foldersOf(lockfile));
  const others = new Set(all.flatMap(foldersOf));
  return (path) => {
    let folder = folderOf(path);
    while (folder !== ROOT && !others.has(folder)) folder = folderOf(folder);
    // Requirements are often kept away from the code that they serve.
    return own.has(folder) || (lockfile.format === 'requirements' && !others.has(folder));
  };
}

/** The names by which a file's project asks for this package, and whether it gets this very version by them. */
function needsAt({ lockfile, locked }: Search, path: string): { as: string; isThis: boolean }[] {
  const { projects, packages } = lockfile;
  return (
    projects
      .filter(({ manifest }) => manifest && isWithin(path, folderOf(manifest)))
      .sort((a, b) => depthOf(folderOf(b.manifest!)) - depthOf(folderOf(a.manifest!)))
      .map(({ needs }) =>
        needs
          .filter(({ places }) => places.some((place) => packages[place]!.name === locked.name))
          .map(({ as, places }) => ({ as, isThis: places.some((place) => packages[place] === locked) })),
      )
      .find((needs) => needs.length > 0) ?? []
  );
}

function aliasesOf({ lockfile: { projects, packages }, locked }: Search): string[] {
  const needs = projects.flatMap((project) => project.needs);
  return distinct(needs.filter(({ places }) => places.some((place) => packages[place] === locked)).map(({ as }) => as));
}

async function npmImports(search: Search): Promise<Found> {
  const words = distinct([search.locked.name, ...aliasesOf(search)]);
  const named = search.sites.filter(({ name }) => words.includes(name));
  const sites = named.filter(({ path, specifier }) => {
    const needs = needsAt(search, path);
    const used = needs.filter(({ as }) => `${specifier}/`.startsWith(`${as}/`));
    return needs.length === 0 || (used.length > 0 ? used : needs).some(({ isThis }) => isThis);
  });
  return { sites, words, remark: named.length > 0 ? 'the files that import this name get another version' : undefined };
}

async function goImports({ lockfile, locked, sites }: Search): Promise<Found> {
  // Modules nest, and a package belongs to the longest.
  const modules = lockfile.packages.flatMap(({ importedAs }) => importedAs ?? []).sort((a, b) => b.length - a.length);
  const isOfIt = ({ name }: Site): boolean =>
    locked.importedAs
      ? isWithin(name, locked.importedAs) && modules.find((each) => isWithin(name, each)) === locked.importedAs
      : !name.split('/')[0]!.includes('.');
  return { sites: sites.filter(isOfIt), words: [locked.importedAs ?? 'import'] };
}

async function rustImports(search: Search): Promise<Found> {
  const words = aliasesOf(search).map((as) => as.replaceAll('-', '_'));
  if (words.length === 0) return { sites: [], words, remark: 'no crate here depends on this version itself' };
  // A crate's items are also used by their whole path, without any `use`.
  const byPath = await Promise.all(
    words.map((word) =>
      sitesMatching(search, word, '.rs', new RegExp(String.raw`^(?!\s*//).*(?<![\w:])(?:::)?${word}::`, 'm')),
    ),
  );
  const named = [...search.sites.filter(({ name }) => words.includes(name)), ...byPath.flat()];
  const sites = named.filter(({ path, name }) =>
    needsAt(search, path).some(({ as, isThis }) => isThis && as.replaceAll('-', '_') === name),
  );
  return { sites, words, doubt: 'its library may have another name than the crate' };
}
