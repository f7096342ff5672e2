import { posix } from 'node:path';
import type { EntryKind } from '../../contracts/features.ts';
import { symbolId } from '../../contracts/graph.ts';
import { type Entry, isInPackage, type PackageFacts, type PackageSaid } from '../conventions.ts';
import { pairsOf, tableOf, textOf } from '../manifest-values.ts';
import { folderOf } from '../paths.ts';

export async function describePackage(source: string, fileName: string): Promise<PackageSaid | undefined> {
  return fileName.endsWith('.toml') ? readPyproject((await import('smol-toml')).parse(source)) : readSetup(source);
}

export function entriesOf(packages: readonly PackageFacts[], product: ReadonlySet<string>): Entry[] {
  const declared = packages.flatMap(({ folder, commands, plugins = [] }) => {
    const entries = (kind: EntryKind, label: string, target: string): Entry[] =>
      idsOf(folder, target, product).map((id) => ({ id, kind, label, line: 1 }));
    return [
      ...commands.flatMap(([command, target]) => entries('command', command, target)),
      ...plugins.flatMap(([plugin, target]) => entries('handler', `plugin ${plugin}`, target)),
    ];
  });
  return [...declared, ...packageFronts([...product], packages), ...[...product].flatMap(djangoCommand)];
}

function readPyproject(toml: Record<string, unknown>): PackageSaid | undefined {
  const project = tableOf(toml.project ?? tableOf(toml.tool).poetry);
  if (!project.name) return undefined;
  return {
    name: textOf(project.name),
    description: textOf(project.description),
    isPrivate: false,
    commands: [...pairsOf(project.scripts), ...pairsOf(project['gui-scripts'])],
    plugins: Object.values(tableOf(project['entry-points'] ?? project.plugins)).flatMap(pairsOf),
  };
}

/** `setup.py` is never run, so only what is written out in it counts. */
function readSetup(source: string): PackageSaid | undefined {
  const field = (key: string): string | undefined =>
    new RegExp(String.raw`^[^\S\n]*(?:setup\()?${key}\s*=\s*(?:(["'])(.+?)\1|([\w -]+)$)`, 'm')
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
  };
}

/** `shop.cli:main`. */
function idsOf(folder: string, target: string, product: ReadonlySet<string>): string[] {
  const [module = '', name] = target.replace(/\s*\[.*/, '').split(':');
  const stem = module.trim().replaceAll('.', '/');
  const path = ['', 'src', 'lib']
    .flatMap((root) => [`${stem}.py`, `${stem}/__init__.py`].map((file) => posix.join(folder, root, file)))
    .find((candidate) => product.has(candidate));
  return path ? [name ? symbolId(path, name.trim()) : path] : [];
}

/** The top packages of a Python distribution are what its users import. */
function packageFronts(paths: readonly string[], packages: readonly PackageFacts[]): Entry[] {
  const fronts = paths.filter((path) => path.endsWith('/__init__.py')).map(folderOf);
  return fronts
    .filter((front) => packages.some((each) => isInPackage(front, each)))
    .filter((front) => !fronts.some((outer) => front.startsWith(`${outer}/`)))
    .map((front) => ({ id: `${front}/__init__.py`, kind: 'export', label: posix.basename(front), line: 1 }));
}

function djangoCommand(path: string): Entry[] {
  const name = /\/management\/commands\/([^_/][^/]*)\.py$/.exec(path)?.[1];
  return name ? [{ id: symbolId(path, 'Command.handle'), kind: 'script', label: `manage.py ${name}`, line: 1 }] : [];
}
