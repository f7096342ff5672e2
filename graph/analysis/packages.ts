import { posix } from 'node:path';
import type { Context } from '../answers/context.ts';
import { fileNameOf, folderOf, isWithin, ROOT } from '../tree.ts';
import { productFiles } from './file-roles.ts';
import { kept } from './kept.ts';

/** What the manifest of one of the product's packages says. Targets are as written. */
export interface PackageFacts {
  folder: string;
  manifest: string;
  name?: string;
  description?: string;
  /** It is not meant to be published, so nothing outside the repository imports it. */
  isPrivate: boolean;
  commands: [name: string, target: string][];
  scripts: [name: string, command: string][];
  /** Each subpath, with the files that it may lead to. */
  exports: [subpath: string, targets: string[]][];
  /** What a host loads by name, such as a pytest plugin. */
  plugins: [name: string, target: string][];
}

type Table = Record<string, unknown>;
type Said = Omit<PackageFacts, 'folder' | 'manifest'>;

const MANIFESTS = new Set(['package.json', 'pyproject.toml', 'setup.py', 'setup.cfg']);

/** There are none at the level `metadata`, which has no sources. */
export const packagesOf = kept('packages', async (context: Context): Promise<PackageFacts[]> => {
  const product = await productFiles(context);
  const paths = context.tree.files
    .map(({ path }) => path)
    .filter((path) => MANIFESTS.has(fileNameOf(path)))
    .filter((path) => folderOf(path) === ROOT || product.some((file) => isWithin(file.path, folderOf(path))));
  const sources = await context.graph.sources(paths);
  const found: PackageFacts[] = [];
  for (const manifest of paths.filter((path) => sources.has(path))) {
    // The index already reports a manifest that does not parse.
    const said = await read(posix.extname(manifest), sources.get(manifest)!).catch(() => undefined);
    if (said) found.push({ folder: folderOf(manifest), manifest, ...said });
  }
  return found;
});

/** A private package at the root is often called just `root`. */
export function rootPackageName(packages: readonly PackageFacts[]): string | undefined {
  const isTelling = (name = ''): boolean => !/^(?:root|monorepo|workspaces?|)$/.test(name);
  return packages.find(({ folder, isPrivate, name }) => folder === ROOT && (!isPrivate || isTelling(name)))?.name;
}

async function read(extension: string, source: string): Promise<Said | undefined> {
  if (extension === '.json') return readPackage(table(JSON.parse(source)));
  if (extension === '.toml') return readPyproject((await import('smol-toml')).parse(source));
  return readSetup(source);
}

function readPackage(json: Table): Said {
  const name = text(json.name);
  const subpaths = Object.entries(table(json.exports)).filter(([key]) => key.startsWith('.'));
  const main = [json.source, subpaths.length > 0 ? table(json.exports)['.'] : json.exports, json.module, json.main];
  return {
    name,
    description: text(json.description),
    isPrivate: json.private === true,
    commands: pairs(typeof json.bin === 'string' ? { [fileNameOf(name ?? 'bin')]: json.bin } : json.bin),
    scripts: pairs(json.scripts),
    exports: [['.', main] as const, ...subpaths.filter(([key]) => key !== '.')].map(([key, to]) => [key, textsIn(to)]),
    plugins: [],
  };
}

function readPyproject(toml: Table): Said | undefined {
  const project = table(toml.project ?? table(toml.tool).poetry);
  if (!project.name) return undefined;
  return {
    name: text(project.name),
    description: text(project.description),
    isPrivate: false,
    commands: [...pairs(project.scripts), ...pairs(project['gui-scripts'])],
    scripts: [],
    exports: [],
    plugins: Object.values(table(project['entry-points'] ?? project.plugins)).flatMap(pairs),
  };
}

/** `setup.py` is never run, so only what is written out in it counts. */
function readSetup(source: string): Said | undefined {
  const field = (key: string): string | undefined =>
    new RegExp(String.raw`^\s*(?:setup\()?${key}\s*=\s*(?:(["'])(.+?)\1|([\w -]+)$)`, 'm')
      .exec(source)
      ?.slice(2)
      .join('');
  if (!/\bsetup\(|^\[metadata\]/m.test(source)) return undefined;
  const commands = [...source.matchAll(/([\w-]+) ?= ?([\w.]+:[\w.]+)/g)];
  return {
    name: field('name'),
    description: field('description'),
    isPrivate: false,
    commands: commands.map(([, name, target]) => [name!, target!]),
    scripts: [],
    exports: [],
    plugins: [],
  };
}

function table(value: unknown): Table {
  return typeof value === 'object' && value !== null ? (value as Table) : {};
}

function text(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

function pairs(value: unknown): [string, string][] {
  return Object.entries(table(value)).filter((pair): pair is [string, string] => typeof pair[1] === 'string');
}

function textsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(table(value)).flatMap(textsIn);
}
