import type { ManifestReader } from '../language.ts';
import { parseToml } from '../toml.ts';

/** What a project says about where its modules are. Paths are relative to the manifest's folder. */
export interface PythonManifest {
  /** The project's name, as it would be imported. */
  name?: string;
  /** The name that it is installed by, as written. */
  distribution?: string;
  /** It says that it is no package. */
  isPrivate?: true;
  /** The single modules that it lists for installing. */
  modules?: string[];
  /** Folders that hold top-level modules. */
  roots: string[];
  /** Packages whose folder goes by another name: dotted name and folder. */
  packages: [string, string][];
}

export const readManifest: ManifestReader = (text, fileName): PythonManifest | undefined => {
  if (fileName === 'pyproject.toml') return readPyproject(text);
  return fileName === 'setup.cfg' ? readSetupConfig(text) : readSetupScript(text);
};

function readPyproject(text: string): PythonManifest {
  const document = parseToml(text);
  const tool = (path: string): unknown[] => valuesAt(document, `tool.${path}`);
  const hatchTargets = [...tool('hatch.build'), ...tool('hatch.build.targets.wheel')];
  const inHatch = (key: string): unknown[] => hatchTargets.flatMap((target) => valuesAt(target, key));
  const roots = [
    ...tool('setuptools.packages.find.where'),
    ...tool('poetry.packages.from'),
    ...inHatch('packages').map((folder) => typeof folder === 'string' && folder.replace(/[^/]+\/?$/, '')),
    ...inHatch('sources').flatMap((source) => (isTable(source) ? Object.keys(source) : [source])),
    ...tool('pdm.build.package-dir'),
    ...tool('uv.build-backend.module-root'),
    ...tool('maturin.python-source'),
    ...tool('pytest.ini_options.pythonpath'),
    ...tool('pytest.pythonpath'),
  ];
  const [distribution] = [...valuesAt(document, 'project.name'), ...tool('poetry.name')];
  const [name = distribution] = tool('flit.module.name');
  return {
    ...manifest(name, roots, tool('setuptools.package-dir').filter(isTable).flatMap(Object.entries)),
    ...published(distribution ?? name, tool('setuptools.py-modules')),
    isPrivate: [...tool('uv.package'), ...tool('poetry.package-mode')].includes(false) || undefined,
  };
}

function readSetupConfig(text: string): PythonManifest {
  const option = (section: string, key: string): string[] => {
    const body = text.split(/^(?=\[)/m).find((part) => part.startsWith(`[${section}]`)) ?? '';
    const value = new RegExp(`^${key}[ \\t]*[=:](.*(?:\\n+[ \\t#;].*)*)`, 'im').exec(body)?.[1] ?? '';
    return value
      .split(/[\n,]/)
      .map((item) => item.trim())
      .filter((item) => item && !/^[#;]/.test(item));
  };
  const folders = option('options', 'package[_-]dir').map((item) => item.split('=').map((part) => part.trim()));
  const pythonPath = option('tool:pytest', 'pythonpath').flatMap((line) => line.split(/\s+/));
  const [name] = option('metadata', 'name');
  return {
    ...manifest(name, [...option('options.packages.find', 'where'), ...pythonPath], folders),
    ...published(name, option('options', 'py[_-]modules')),
  };
}

/** A script is never run, so only what is written out counts. */
function readSetupScript(text: string): PythonManifest | undefined {
  if (!/\b(setuptools|distutils|skbuild)\b/.test(text)) return undefined;
  const table = /\bpackage_dir\s*=\s*\{([^{}]*)\}/.exec(text)?.[1] ?? '';
  const folders = [...table.matchAll(/["']([\w.]*)["']\s*:\s*["']([^"']*)["']/g)].map((match) => match.slice(1));
  const name = /\bsetup\s*\([^]*?\bname\s*=\s*["']([\w.-]+)["']/.exec(text)?.[1];
  const modules = /\bpy_modules\s*=\s*[[(]([^\])]*)/.exec(text)?.[1]!.match(/(?<=["'])\w+(?=["'])/g) ?? [];
  return { ...manifest(undefined, [], folders), ...published(name, modules) };
}

function published(name: unknown, modules: unknown[]): Pick<PythonManifest, 'distribution' | 'modules'> {
  return {
    distribution: isText(name) ? name : undefined,
    modules: modules.length > 0 ? modules.filter(isText) : undefined,
  };
}

/** In `packageFolders`, the empty name stands for all packages. */
function manifest(name: unknown, roots: unknown[], packageFolders: unknown[][]): PythonManifest {
  const pairs = packageFolders.filter((pair): pair is [string, string] => pair.length === 2 && pair.every(isText));
  const slashed = (folder: string): string => folder.replace(/\\+/g, '/');
  return {
    name: isText(name) ? name.replace(/[-.]/g, '_') : undefined,
    roots: [
      ...new Set([...pairs.filter(([key]) => !key).map(([, folder]) => folder), ...roots.filter(isText)].map(slashed)),
    ],
    packages: pairs.filter(([key]) => key).map(([key, folder]) => [key, slashed(folder)]),
  };
}

/** Everything at a dotted path, looking into each array on the way. */
function valuesAt(root: unknown, path: string): unknown[] {
  const step = (values: unknown[], key: string): unknown[] =>
    values.filter(isTable).flatMap((table) => table[key] ?? []);
  return path.split('.').reduce(step, [root]);
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
