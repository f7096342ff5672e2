// MSBuild files are programs, so only what they say outright is read. Conditions count as true.
import type { PackageSaid } from '../conventions.ts';

export interface Manifest {
  /** What it is published as, where that is not the name of its file. */
  packageId?: string;
  isPrivate?: boolean;
  /** Project files as they are written, and the ids of packages. */
  projects: string[];
  packages: string[];
  /** The files from elsewhere that it compiles as its own, each up to its first wildcard. */
  linked: string[];
}

export interface Item {
  attributes: Record<string, string | undefined>;
  offset: number;
}

export function readManifest(source: string): Manifest {
  const text = withoutComments(source);
  const included = (tag: string): string[] =>
    itemsIn(text, tag).flatMap(({ attributes }) => attributes.Include?.replaceAll('\\', '/').split(';') ?? []);
  const shared = itemsIn(text, 'Import').flatMap(
    ({ attributes }) =>
      /^(.*[\\/])[^\\/]*\.projitems$/.exec(attributes.Project ?? '')?.[1]!.replaceAll('\\', '/') ?? [],
  );
  return {
    packageId: propertyIn(text, 'PackageId') ?? propertyIn(text, 'AssemblyName'),
    isPrivate: isPrivate(text) || undefined,
    projects: included('ProjectReference'),
    packages: included('PackageReference'),
    linked: [...included('Compile').map((path) => path.split('*')[0]!), ...shared],
  };
}

export function describePackage(source: string, fileName: string): PackageSaid {
  const text = withoutComments(source);
  return {
    name: readManifest(source).packageId ?? projectNameOf(fileName),
    description: propertyIn(text, 'Description')?.replace(/\s+/g, ' '),
    isPrivate: isPrivate(text),
  };
}

export function projectNameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.csproj$/, '');
}

/** Line breaks stay. */
export function withoutComments(text: string): string {
  return text.replace(/<!--[^]*?(?:-->|$)/g, (comment) => comment.replace(/.+/g, ''));
}

export function itemsIn(text: string, tag: string): Item[] {
  return [...text.matchAll(new RegExp(String.raw`<${tag}((?:\s+\w+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*/?>`, 'g'))].map(
    ({ 1: written, index }) => ({
      attributes: Object.fromEntries(
        [...written!.matchAll(/(\w+)\s*=\s*("[^"]*"|'[^']*')/g)].map(([, name, value]) => [name, value!.slice(1, -1)]),
      ),
      offset: index,
    }),
  );
}

/** Nothing when it is made of other properties. */
export function propertyIn(text: string, name: string): string | undefined {
  return new RegExp(String.raw`<${name}(?:\s[^<>]*)?>([^<$]+)</`).exec(text)?.[1]!.trim() || undefined;
}

function isPrivate(text: string): boolean {
  const packable = propertyIn(text, 'IsPackable')?.toLowerCase();
  if (packable) return packable === 'false';
  return /Exe$/i.test(propertyIn(text, 'OutputType') ?? '') || /Sdk\.(?:Web|Worker|Blazor)|Test\.Sdk/.test(text);
}
