import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';
import type { Manifest, PackageManifest, ProjectManifest } from './modules/manifest.ts';

type Json = Record<string, unknown>;

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
const LOCAL_PROTOCOL = /^(file|link|portal|workspace|npm):/;

export function readManifest(text: string, fileName: string): Manifest | undefined {
  if (fileName === 'package.json') return readPackage(readJson(text));
  if (fileName === 'pnpm-workspace.yaml') return { kind: 'workspace', members: strings(readYaml(text).packages) ?? [] };
  if (fileName === 'lerna.json')
    return { kind: 'workspace', members: strings(readJson(text).packages) ?? ['packages/*'] };
  if (fileName === 'rush.json')
    return { kind: 'workspace', members: fieldOfEach(readJson(text).projects, 'projectFolder') };
  if (/^[tj]sconfig.*\.json$/.test(fileName)) return readProject(readJson(text));
  // Any other JSON file is a base configuration only if it looks like one, and is free to be broken.
  if (!/"(compilerOptions|extends)"/.test(text)) return undefined;
  const json = object(parse(text, [], { allowTrailingComma: true }));
  return json.compilerOptions || json.extends ? readProject(json) : undefined;
}

function readPackage(json: Json): PackageManifest {
  const redirects = DEPENDENCY_FIELDS.flatMap((field) => Object.entries(object(json[field]))).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string' && LOCAL_PROTOCOL.test(entry[1]),
  );
  return {
    kind: 'package',
    name: string(json.name),
    isPrivate: json.private === true || undefined,
    entries: strings([json.source, json.main, json.module, json.types, json.typings])!,
    exports: json.exports as PackageManifest['exports'],
    imports: json.imports as PackageManifest['imports'],
    members: strings(json.workspaces) ?? strings(object(json.workspaces).packages),
    // Versions are cut off, or each release would relink the repository.
    redirects: redirects.map(([name, target]) => [
      name,
      target.replace(/^(npm:.+)@.*$|^(workspace:)[\^~*\d].*$/, '$1$2'),
    ]),
  };
}

function readProject(json: Json): ProjectManifest {
  const options = object(json.compilerOptions);
  return {
    kind: 'project',
    extends: strings([json.extends].flat())!,
    references: fieldOfEach(json.references, 'path'),
    files: strings(json.files),
    include: strings(json.include),
    exclude: strings(json.exclude),
    baseUrl: string(options.baseUrl),
    paths: options.paths
      ? Object.entries(object(options.paths)).map(([key, to]) => [key, strings(to) ?? []])
      : undefined,
    rootDir: string(options.rootDir),
    rootDirs: strings(options.rootDirs),
    outDir: string(options.outDir),
  };
}

function readJson(text: string): Json {
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return object(json);
  const line = text.slice(0, first.offset).split('\n').length;
  throw new Error(`invalid JSON at line ${line}: ${printParseErrorCode(first.error)}`);
}

function readYaml(text: string): Json {
  try {
    return object(parseYaml(text, { logLevel: 'error' }));
  } catch (error) {
    throw new Error(`invalid YAML: ${(error as Error).message.split(':\n')[0]}`, { cause: error });
  }
}

function object(value: unknown): Json {
  return typeof value === 'object' && value !== null ? (value as Json) : {};
}

function string(value: unknown): string | undefined {
  return typeof value === 'string' ? value.replaceAll('\\', '/') : undefined;
}

function strings(value: unknown): string[] | undefined {
  return Array.isArray(value) ? value.flatMap((item) => string(item) ?? []) : undefined;
}

function fieldOfEach(list: unknown, field: string): string[] {
  return Array.isArray(list) ? list.flatMap((item) => string(object(item)[field]) ?? []) : [];
}
