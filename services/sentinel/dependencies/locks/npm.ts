import * as z from 'zod';
import { type Entry, linesOf, type Lock, type Project } from './lock.ts';
import { beside, declaredIn, type Manifests, packageJsonSchema } from './manifests.ts';
import { npmOrigins, splitDescriptor } from './npm-origins.ts';

const MODULES = 'node_modules/';

const common = {
  version: z.string().optional(),
  // Old versions of npm write `false`.
  resolved: z.string().optional().catch(undefined),
  integrity: z.string().optional().catch(undefined),
  dev: z.boolean().optional(),
};
const placedSchema = packageJsonSchema.extend({
  ...common,
  link: z.boolean().optional(),
  inBundle: z.boolean().optional(),
});
const nestedSchema = z.object({
  ...common,
  requires: z.record(z.string(), z.string()).catch({}),
  bundled: z.boolean().optional(),
});
const holderSchema = z.object({ dependencies: z.record(z.string(), z.unknown()).default({}) });
const lockSchema = z.object({
  lockfileVersion: z.number().max(3, 'only versions 1 to 3 are known').default(1),
  packages: z.record(z.string(), placedSchema).optional(),
});

type Placed = z.output<typeof placedSchema> & { line?: number };

/** `package-lock.json` and `npm-shrinkwrap.json`. */
export function parseNpm(path: string, text: string, manifests: Manifests): Lock {
  const json: unknown = JSON.parse(text);
  const { lockfileVersion, packages } = lockSchema.parse(json);
  const placed = new Map<string, Placed>(packages ? Object.entries(packages) : flattened(json, text));
  const lines = linesOf(text, /"([^"\n]*node_modules\/[^"\n]+)": ?\{/g);
  const originOf = npmOrigins(path, manifests);
  const isInstalled = (place: string): boolean => place.startsWith(MODULES) || place.includes(`/${MODULES}`);

  /** As Node looks for a package: in each folder's `node_modules`, upwards. */
  function find(from: string, name: string): string | undefined {
    for (let folder = from; ; folder = folder.slice(0, Math.max(0, folder.lastIndexOf('/')))) {
      const place = `${folder && `${folder}/`}${MODULES}${name}`;
      if (placed.has(place)) return place;
      if (!folder) return undefined;
    }
  }

  const entries = new Map<string, Entry>();
  const projects: Project[] = [];
  const missing = new Set<string>();
  for (const [place, each] of placed) {
    if (each.link) continue;
    if (!isInstalled(place)) {
      const manifest = beside(path, place, 'package.json');
      const declared = packages ? declaredIn(each) : (manifests.at(manifest)?.declared ?? []);
      const needs = declared.flatMap(({ as, isDevelopment }) => {
        const id = find(place, as);
        return id === undefined ? [] : { as, ids: placed.get(id)!.link ? [] : [id], isDevelopment };
      });
      projects.push({ name: each.name ?? manifests.at(manifest)?.name, manifest, needs });
      continue;
    }
    const name = each.name ?? place.slice(place.lastIndexOf(MODULES) + MODULES.length);
    const needed = Object.keys({ ...each.dependencies, ...each.optionalDependencies, ...each.peerDependencies });
    // What a package bundles has no address, and is as private as that package.
    const holder = each.inBundle ? entries.get(place.slice(0, place.lastIndexOf(`/${MODULES}`))) : undefined;
    // Version 1 does not tell which are optional.
    for (const other of packages ? Object.keys(each.dependencies) : [])
      if (find(place, other) === undefined && !Object.hasOwn(each.optionalDependencies, other)) missing.add(other);
    entries.set(place, {
      name,
      version: each.version,
      origin: holder && !each.resolved ? holder.origin : originOf(name, each.resolved),
      needs: needed.flatMap((other) => find(place, other) ?? []),
      isDevelopment: each.dev ?? false,
      line: each.line ?? lines.get(place),
      integrity: each.integrity,
    });
  }
  const hasRoot = packages !== undefined || manifests.texts.has(beside(path, 'package.json'));
  return {
    format: `npm ${lockfileVersion}`,
    ecosystem: 'npm',
    projects,
    entries,
    missing,
    ...(!hasRoot && { isSilentOn: 'relation' }),
  };
}

/** Version 1 nests packages, and writes an alias or an address in place of the version. */
function flattened(json: unknown, text: string): [string, Placed][] {
  const lines = linesOf(text, /"([^"\n]+)": ?\{\s*"version": ?"([^"\n]+)"/g);
  const empty = placedSchema.parse({});
  const placed: [string, Placed][] = [['', empty]];
  function add(prefix: string, holder: unknown): void {
    for (const [as, nested] of Object.entries(holderSchema.parse(holder).dependencies)) {
      const each = nestedSchema.parse(nested);
      const written = each.version ?? '';
      const [name, version] = written.startsWith('npm:') ? splitDescriptor(written.slice(4)) : [as, written];
      const isAddress = /[:/]/.test(version);
      placed.push([
        prefix + MODULES + as,
        {
          ...empty,
          ...each,
          name,
          version: isAddress ? undefined : version || undefined,
          resolved: isAddress ? version : each.resolved,
          dependencies: each.requires,
          inBundle: each.bundled,
          line: lines.get(`${as} ${written}`),
        },
      ]);
      add(`${prefix}${MODULES}${as}/`, nested);
    }
  }
  add('', json);
  return placed;
}
