import { createHash } from 'node:crypto';
import { PackageURL } from 'packageurl-js';
import type { Ecosystem } from '../../../contracts/dependencies.ts';
import type { exportSbom } from '../../../contracts/operations/dependencies/audit.ts';
import { gapLine } from '../../../contracts/operations/dependencies/shapes.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { inventoryAt, inventoryOf } from './inventory.ts';
import type { Inventory } from './locks/read.ts';
import { labelOf, type Lockfile, type Package } from './locks/resolve.ts';

const PURL_TYPES: Record<Ecosystem, string> = { npm: 'npm', PyPI: 'pypi', Go: 'golang', 'crates.io': 'cargo' };
const ALGORITHMS: Record<string, string> = { sha1: 'SHA-1', sha256: 'SHA-256', sha384: 'SHA-384', sha512: 'SHA-512' };
const DIGEST_BYTES: Record<string, number> = { sha1: 20, sha256: 32, sha384: 48, sha512: 64 };
const ROOT_REFERENCE = 'repository';

export async function answerWithSbom(
  context: Context,
  { path, production }: InputOf<typeof exportSbom>,
): Promise<FoundOf<typeof exportSbom>> {
  const { header } = context;
  const inventory = inventoryAt(context, await inventoryOf(context), path);
  const contents = contentsOf(inventory, production);
  const metadata = {
    timestamp: new Date().toISOString(),
    lifecycles: [{ phase: 'pre-build' }],
    tools: { components: [{ type: 'application', name: 'codeatlas' }] },
    component: { type: 'application', 'bom-ref': ROOT_REFERENCE, name: header.name, version: header.revision },
    properties: inventory.gaps.map((gap) => ({ name: 'codeatlas:not_listed', value: gapLine(gap) })),
  };
  // The same contents get the same number, as a UUID of version 8.
  const serial = createHash('sha256')
    .update(JSON.stringify([metadata.component, contents]))
    .digest('hex')
    .replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
  const document = {
    $schema: 'http://cyclonedx.org/schema/bom-1.6.schema.json',
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    serialNumber: `urn:uuid:${serial}`,
    version: 1,
    metadata,
    ...contents,
  };
  return { repository: header, components: contents.components.length, text: JSON.stringify(document, undefined, 2) };
}

function contentsOf(
  { lockfiles, gaps }: Inventory,
  production = false,
): { components: object[] } & Record<string, object[]> {
  const isListed = ({ isDevelopment }: Package): boolean => !(production && isDevelopment);
  const graph = new Map<string, Set<string>>([[ROOT_REFERENCE, new Set()]]);
  const link = (from: string, to: string[]): unknown => graph.set(from, new Set([...(graph.get(from) ?? []), ...to]));
  const projects = new Map<string, object>();
  const listed = lockfiles.flatMap((lockfile) => {
    const { path, packages } = lockfile;
    const references = packages.map((each) => purlOf(lockfile, each) ?? `${path}#${labelOf(each)}`);
    const referencesOf = (places: number[]): string[] =>
      places.filter((at) => isListed(packages[at]!)).map((at) => references[at]!);
    for (const { name, manifest, needs } of lockfile.projects) {
      const reference = `project:${manifest ?? `${path}#${name}`}`;
      projects.set(reference, { type: 'application', 'bom-ref': reference, name: name ?? manifest });
      link(ROOT_REFERENCE, [reference]);
      link(reference, referencesOf(needs.flatMap(({ places }) => places)));
    }
    // CycloneDX reads an empty list as "needs nothing", so a format without a graph gives no list at all.
    const hasGraph = packages.some(({ needs }) => needs.length > 0);
    return [...packages.entries()]
      .filter(([, each]) => isListed(each))
      .map(([at, locked]) => {
        if (hasGraph) link(references[at]!, referencesOf(locked.needs));
        return { reference: references[at]!, lockfile, locked };
      });
  });

  const libraries = [...groupBy(listed, ({ reference }) => reference)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([reference, uses]) => {
      const { lockfile, locked } = uses[0]!;
      const [, group, name] = (lockfile.ecosystem === 'npm' && /^(@[^/]+)\/(.+)/.exec(locked.name)) || [];
      const kinds = distinct(uses.map((each) => each.locked.isDevelopment));
      return {
        type: 'library',
        'bom-ref': reference,
        group,
        name: name ?? locked.name,
        version: locked.version,
        scope: kinds.includes(false) ? 'required' : kinds.includes(undefined) ? undefined : 'excluded',
        hashes: hashesOf(locked),
        purl: reference.startsWith('pkg:') ? reference : undefined,
        evidence: { occurrences: uses.map((each) => ({ location: each.lockfile.path, line: each.locked.line })) },
      };
    });
  return {
    components: [...projects.values(), ...libraries],
    dependencies: [...graph].map(([ref, needs]) => ({ ref, dependsOn: [...needs].sort() })),
    compositions: [{ aggregate: gaps.length > 0 ? 'incomplete' : 'complete', assemblies: [ROOT_REFERENCE] }],
  };
}

/** A package from elsewhere must not pass for its namesake in the public registry. */
function purlOf({ ecosystem }: Lockfile, { name, version, origin: { kind, url } }: Package): string | undefined {
  if (kind === 'path') return undefined;
  const qualifier = { registry: 'repository_url', git: 'vcs_url', url: 'download_url' }[kind];
  const address = kind === 'registry' && ecosystem === 'npm' ? url?.split(`/${name}/-/`)[0] : url;
  const slash = name.lastIndexOf('/');
  try {
    const namespace = slash < 0 ? undefined : name.slice(0, slash);
    const qualifiers = address ? { [qualifier]: address } : undefined;
    return new PackageURL(PURL_TYPES[ecosystem], namespace, name.slice(slash + 1), version, qualifiers).toString();
  } catch {
    // The rules of purls refuse some names that old packages have.
    return undefined;
  }
}

function hashesOf({ integrity = '' }: Package): { alg: string; content: string }[] | undefined {
  const hashes = [...integrity.matchAll(/\b(sha\d+)-(\S+)/g)].flatMap(([, algorithm, digest]) => {
    const bytes = Buffer.from(digest!, 'base64');
    return bytes.length === DIGEST_BYTES[algorithm!]
      ? { alg: ALGORITHMS[algorithm!]!, content: bytes.toString('hex') }
      : [];
  });
  return hashes.length > 0 ? hashes : undefined;
}
