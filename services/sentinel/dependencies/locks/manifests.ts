import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { fileNameOf, folderOf, ROOT } from '../../../../graph/tree.ts';
import { isNamedForDevelopment, pythonName, requirementOf } from './python-names.ts';

/** What a project asks for. */
export interface Manifest {
  name?: string;
  declared: Declared[];
  /** Globs of an npm workspace's folders. */
  workspaces?: string[];
  /** The URLs of the Python indexes that it names. */
  indexes?: string[];
}

export interface Declared {
  /** The name that code uses. */
  as: string;
  /** The package's own name. */
  name: string;
  range?: string;
  isDevelopment: boolean;
  /** A peer, which a lockfile need not hold. */
  isPeer?: boolean;
}

/** The files beside the lockfiles. Each manifest is parsed once. */
export class Manifests {
  /** Why a manifest that was asked for could not be read. */
  readonly failures = new Map<string, unknown>();
  private readonly parsed = new Map<string, Manifest | undefined>();

  constructor(readonly texts: ReadonlyMap<string, string>) {}

  at(path: string): Manifest | undefined {
    const text = this.texts.get(path);
    if (text !== undefined && !this.parsed.has(path)) {
      this.parsed.set(path, undefined);
      try {
        this.parsed.set(path, READERS[fileNameOf(path)]?.(text, path, this));
      } catch (error) {
        this.failures.set(path, error);
      }
    }
    return this.parsed.get(path);
  }

  named(fileName: string): string[] {
    return [...this.texts.keys()].filter((path) => fileNameOf(path) === fileName);
  }

  /** The files of this name in the folder of `path` and above it, nearest first. */
  above(path: string, fileName: string): { path: string; text: string }[] {
    const folders = [folderOf(path)];
    while (folders.at(-1) !== ROOT) folders.push(folderOf(folders.at(-1)!));
    const paths = folders.map((folder) => posix.join(folder, fileName));
    return paths.flatMap((each) => (this.texts.has(each) ? { path: each, text: this.texts.get(each)! } : []));
  }
}

/** A path that starts at the folder of a file. */
export function beside(path: string, ...names: string[]): string {
  return posix.join(path, '..', ...names.map((name) => name.replace(/\\+/g, '/')));
}

const table = <Value extends z.ZodType>(value: Value): z.ZodDefault<z.ZodRecord<z.ZodString, Value>> =>
  z.record(z.string(), value).default({});
const anyTable = table(z.unknown());
// npm ignores a section of another shape, such as an empty list.
const ranges = z.record(z.string(), z.string()).catch({});

export const packageJsonSchema = z.object({
  name: z.string().optional().catch(undefined),
  dependencies: ranges,
  devDependencies: ranges,
  optionalDependencies: ranges,
  peerDependencies: ranges,
  workspaces: z.union([z.array(z.string()), z.object({ packages: z.array(z.string()) })]).catch([]),
});

export function declaredIn(json: z.output<typeof packageJsonSchema>): Declared[] {
  const production = { ...json.dependencies, ...json.optionalDependencies };
  return Object.entries({ ...json.peerDependencies, ...json.devDependencies, ...production }).map(([as, range]) => {
    const [isProduction, isListed] = [Object.hasOwn(production, as), Object.hasOwn(json.devDependencies, as)];
    return { as, name: as, range, isDevelopment: isListed && !isProduction, isPeer: !isListed && !isProduction };
  });
}

const requirements = z.array(z.unknown()).default([]);
const indexes = z.array(z.object({ url: z.string().optional(), explicit: z.boolean().optional() })).default([]);
const pyprojectSchema = z.object({
  project: z
    .object({ name: z.string().optional(), dependencies: requirements, 'optional-dependencies': table(requirements) })
    .prefault({}),
  'dependency-groups': table(requirements),
  tool: z
    .object({
      poetry: z
        .object({
          name: z.string().optional(),
          dependencies: anyTable,
          'dev-dependencies': anyTable,
          group: table(z.object({ dependencies: anyTable })),
        })
        .prefault({}),
      pdm: z.object({ 'dev-dependencies': table(requirements), source: indexes }).prefault({}),
      uv: z
        .object({
          'dev-dependencies': requirements,
          index: indexes,
          'index-url': z.string().optional(),
          'extra-index-url': z.array(z.string()).default([]),
        })
        .prefault({}),
    })
    .prefault({}),
});

const crates = table(
  z.union([z.string(), z.object({ package: z.string().optional(), workspace: z.boolean().optional() })]),
);
const crateSections = z.object({
  dependencies: crates,
  'build-dependencies': crates,
  build_dependencies: crates,
  'dev-dependencies': crates,
  dev_dependencies: crates,
});
const cargoSchema = crateSections.extend({
  package: z.object({ name: z.string() }).optional(),
  target: table(crateSections),
  workspace: z.object({ dependencies: crates }).optional(),
});

const READERS: Record<string, (text: string, path: string, manifests: Manifests) => Manifest> = {
  'package.json'(text) {
    const json = packageJsonSchema.parse(JSON.parse(text));
    const workspaces = Array.isArray(json.workspaces) ? json.workspaces : json.workspaces.packages;
    return { name: json.name, declared: declaredIn(json), workspaces };
  },

  'pyproject.toml'(text) {
    const { project, 'dependency-groups': groups, tool } = pyprojectSchema.parse(parseToml(text));
    const { poetry, pdm, uv } = tool;
    const own = project.name ?? poetry.name;
    const name = own && pythonName(own);
    const grouped = [
      ...Object.entries(poetry.group).map(([group, each]) => [group, Object.keys(each.dependencies)] as const),
      ...Object.entries(groups),
      ...Object.entries(pdm['dev-dependencies']),
    ];
    const declared = [
      ...pythonNeeds(false, project.dependencies, Object.values(project['optional-dependencies']).flat()),
      ...pythonNeeds(false, Object.keys(poetry.dependencies)),
      ...pythonNeeds(true, Object.keys(poetry['dev-dependencies']), uv['dev-dependencies']),
      ...grouped.flatMap(([group, list]) => pythonNeeds(isNamedForDevelopment(group), list)),
    ];
    return {
      name,
      declared: declared.filter((each) => each.name !== 'python' && each.name !== name),
      indexes: [
        ...[...pdm.source, ...uv.index].flatMap(({ url, explicit }) => (url && !explicit ? url : [])),
        uv['index-url'] ?? [],
        uv['extra-index-url'],
      ].flat(),
    };
  },

  Pipfile(text) {
    const sections = Object.entries(parseToml(text)).filter(([key]) => !/^(source|requires|scripts|pipenv)$/.test(key));
    return {
      declared: sections.flatMap(([key, names]) =>
        pythonNeeds(isNamedForDevelopment(key), Object.keys(anyTable.parse(names))),
      ),
    };
  },

  'Cargo.toml'(text, path, manifests) {
    const cargo = cargoSchema.parse(parseToml(text));
    const workspace = manifests.above(path, 'Cargo.toml').find((each) => /^\[workspace[\].]/m.test(each.text));
    const shared = workspace ? cargoSchema.parse(parseToml(workspace.text)).workspace?.dependencies : undefined;
    const renamed = (crate: z.output<typeof crates>[string] | undefined): string | undefined =>
      typeof crate === 'object' ? crate.package : undefined;
    const declared = [cargo, ...Object.values(cargo.target)].flatMap((sections) =>
      crateSections.keyof().options.flatMap((section) =>
        Object.entries(sections[section]).map(([as, crate]) => ({
          as,
          name: renamed(typeof crate === 'object' && crate.workspace ? shared?.[as] : crate) ?? as,
          isDevelopment: section.startsWith('dev'),
        })),
      ),
    );
    return { name: cargo.package?.name, declared };
  },
};

function pythonNeeds(isDevelopment: boolean, ...lists: unknown[][]): Declared[] {
  return lists.flat().flatMap((written) => {
    const name = typeof written === 'string' ? requirementOf(written)?.name : undefined;
    return name ? { as: name, name, isDevelopment } : [];
  });
}
