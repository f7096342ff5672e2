import { itemsIn, withoutComments } from '../csharp/manifests.ts';
import { pairsOf, tableOf, textOf } from '../manifest-values.ts';
import { parseToml } from '../toml.ts';

/** A package that a manifest needs at run time, or that it is itself. */
export interface Requirement {
  /** With its ecosystem, as that compares names: `npm:react`. */
  name: string;
  /** As it is written. */
  version: string;
  /** The same in the notation of `rangeOf`, where the ecosystem means something else by it. */
  range?: string;
  line: number;
  isOwn?: true;
}

type Reader = (text: string) => Requirement[];

const READERS: [RegExp, Reader][] = [
  [/^package\.json$/, readPackageJson],
  [/^pyproject\.toml$/, readPyproject],
  [/^requirements\.txt$/, readRequirements],
  [/^go\.mod$/, readGoModule],
  [/^Cargo\.toml$/, readCargo],
  [/^pom\.xml$/, readPom],
  [/^build\.gradle(?:\.kts)?$/, readGradle],
  [/\.csproj$|^Directory\.Packages\.props$/, readProject],
];
const PYTHON_REQUIREMENT = /^\s*([a-z\d][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?([<>=~!][^;#\\)]*)/i;

/** The reader of a file of this name, if it lists requirements. It throws for a file that does not parse. */
export function requirementsReaderFor(fileName: string): Reader | undefined {
  return READERS.find(([pattern]) => pattern.test(fileName))?.[1];
}

function readPackageJson(text: string): Requirement[] {
  const { name, version, dependencies } = tableOf(JSON.parse(text));
  return [
    ...own(text, textOf(name) && `npm:${name}`, version),
    ...pairsOf(dependencies).map(([each, version]) => ({
      name: `npm:${each}`,
      version,
      line: lineOf(text, `"${each}"`, text.indexOf('"dependencies"')),
    })),
  ];
}

function readPyproject(text: string): Requirement[] {
  const { project, tool } = tableOf(parseToml(text));
  const poetry = tableOf(tableOf(tool).poetry);
  const { name, version, dependencies } = { ...poetry, ...tableOf(project) };
  return [
    ...own(text, textOf(name) && pythonName(name as string), version),
    ...(Array.isArray(dependencies) ? dependencies : []).flatMap((each) =>
      pythonRequirement(String(each), lineOf(text, String(each))),
    ),
    ...tableRequirements(text, poetry.dependencies, pythonName).filter((each) => each.name !== 'python:python'),
  ];
}

/** In a compiled file, what is there only for another package says so in a comment. */
function readRequirements(text: string): Requirement[] {
  let line = 1;
  return text.split(/\n(?!\s+(?:#|--hash))/).flatMap((entry) => {
    const isIndirect = /# via\b/.test(entry) && !/\s-r |\(pyproject\.toml\)|\(setup\./.test(entry);
    const found = isIndirect ? [] : pythonRequirement(entry.split('\n', 1)[0]!, line);
    line += entry.split('\n').length;
    return found;
  });
}

/** A major version from 2 on is a part of the path. A version is only the least that will do. */
function readGoModule(text: string): Requirement[] {
  const blocks = /^require\s*(?:\([^)]*\)|.*)/gm;
  return [...text.matchAll(blocks)].flatMap(({ 0: block, index }) =>
    [...block.matchAll(/(\S+?)(?:[/.]v\d+)?[ \t]+(v(\d+)\S*)[ \t]*(?:\/\/(?! indirect).*)?$/gm)].map((found) => ({
      name: `go:${found[1]}`,
      version: found[2]!,
      range: Number(found[3]) < 2 ? '<2' : found[3],
      line: lineAt(text, index + found.index),
    })),
  );
}

function readCargo(text: string): Requirement[] {
  const { package: crate, dependencies, workspace } = tableOf(parseToml(text));
  const { name, version } = tableOf(crate);
  const required = [dependencies, tableOf(workspace).dependencies].flatMap((table) =>
    tableRequirements(text, table, (each) => `cargo:${each}`),
  );
  return [
    ...own(text, textOf(name) && `cargo:${name}`, version),
    ...required.map((each) => ({ ...each, range: each.version.replace(/^(?=\d[^*]*$)/, '^') })),
  ];
}

function readPom(source: string): Requirement[] {
  const text = withoutComments(source).replace(/<(build|profiles|exclusions)>[^]*?<\/\1>/g, (part) =>
    part.replace(/.+/g, ''),
  );
  const valueIn = (part: string, tag: string): string | undefined =>
    part.split(`<${tag}>`, 2)[1]?.split('<', 1)[0]!.trim();
  return [...text.matchAll(/<(dependency|parent)>[^]*?<\/\1>/g)].flatMap(({ 0: part, index }) => {
    const version = valueIn(part, 'version')?.replace(/\$\{([^}]+)\}/, (whole, key) => valueIn(text, key) ?? whole);
    if (!version || valueIn(part, 'scope') === 'test') return [];
    const name = `maven:${valueIn(part, 'groupId')}:${valueIn(part, 'artifactId')}`;
    return [{ name, version, line: lineAt(text, index + part.indexOf('<version>')) }];
  });
}

function readGradle(text: string): Requirement[] {
  const plain = /^[ \t]*(?:implementation|api|runtimeOnly)\W+(?:platform\W+)?([\w.-]+:[\w.-]+):(\d[\w.-]*)["']/gm;
  return [...text.matchAll(plain)].map(({ 1: name, 2: version, index }) => ({
    name: `maven:${name}`,
    version: version!,
    line: lineAt(text, index),
  }));
}

function readProject(source: string): Requirement[] {
  const text = withoutComments(source);
  return itemsIn(text, 'Package(?:Reference|Version)').flatMap(({ attributes: { Include, Version }, offset }) =>
    Include && Version
      ? [{ name: `nuget:${Include.toLowerCase()}`, version: Version, line: lineAt(text, offset) }]
      : [],
  );
}

function own(text: string, name: string | undefined, version: unknown): Requirement[] {
  const line = lineAt(text, text.search(/\bversion"?\s*[:=]/));
  return name && typeof version === 'string' ? [{ name, version, line, isOwn: true }] : [];
}

/** `name = "1"` or `name = { version = "1" }` */
function tableRequirements(text: string, table: unknown, nameOf: (name: string) => string): Requirement[] {
  return Object.entries(tableOf(table)).flatMap(([key, value]) => {
    const version = textOf(value) ?? textOf(tableOf(value).version);
    const start = text.search(/^\[(?:workspace\.|tool\.poetry\.)?dependencies/m);
    const offset = Math.max(
      ...[`\n${key} `, `\n${key}=`, `dependencies.${key}]`].map((each) => text.indexOf(each, start)),
    );
    return version
      ? [{ name: nameOf(textOf(tableOf(value).package) ?? key), version, line: lineAt(text, offset + 1) }]
      : [];
  });
}

function pythonRequirement(text: string, line: number): Requirement[] {
  const [, name, version] = PYTHON_REQUIREMENT.exec(text) ?? [];
  return name ? [{ name: pythonName(name), version: version!.replace(/\s--.*/, '').trim(), line }] : [];
}

function pythonName(name: string): string {
  return `python:${name.toLowerCase().replace(/[-_.]+/g, '-')}`;
}

function lineOf(text: string, part: string, from = 0): number {
  return lineAt(text, text.indexOf(part, from));
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, Math.max(offset, 0)).split('\n').length;
}
