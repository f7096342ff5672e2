import { parseAllDocuments } from 'yaml';
import * as z from 'zod';
import { type Entry, linesOf, type Lock, type Origin, type Project } from './lock.ts';
import { beside, type Manifests } from './manifests.ts';
import { npmOrigins, splitDescriptor } from './npm-origins.ts';

/** An empty value is the empty text, since every value is read as text. */
const orEmpty = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((value) => value || {}, schema);
const references = orEmpty(
  z.record(z.string(), z.union([z.string(), z.object({ version: z.string() }).transform(({ version }) => version)])),
);
const needsSchema = z.object({ dependencies: references, optionalDependencies: references });
const importerSchema = needsSchema.extend({
  devDependencies: references,
  configDependencies: references,
  packageManagerDependencies: references,
});
const text = z.string().optional();
const packageSchema = needsSchema.extend({
  name: text,
  version: text,
  resolution: orEmpty(z.object({ type: text, tarball: text, repo: text, directory: text, integrity: text })),
});
const lockSchema = importerSchema.extend({
  lockfileVersion: z.string().refine((version) => parseFloat(version) >= 5, 'versions before 5 are not read'),
  importers: z.record(z.string(), orEmpty(importerSchema)).optional(),
  packages: orEmpty(z.record(z.string(), orEmpty(packageSchema))),
  snapshots: orEmpty(z.record(z.string(), orEmpty(needsSchema))),
});

/** `pnpm-lock.yaml`, from version 5. A file may start with a document for pnpm's own tools. */
export function parsePnpm(path: string, source: string, manifests: Manifests): Lock {
  const lines = linesOf(source, /^ {2}(?:\? )?['"]?([^\s'"][^\n'"]*?)['"]?(?::(?: \{\})?)?[ \t]*$/gm);
  const originOf = npmOrigins(path, manifests);
  const entries = new Map<string, Entry>();
  const projects: Project[] = [];
  const missing = new Set<string>();
  let format: string | undefined;

  for (const document of parseAllDocuments(source, { schema: 'failsafe', uniqueKeys: false })) {
    if (document.errors[0]) throw document.errors[0];
    const lock = lockSchema.parse(document.toJS());
    const major = parseInt(lock.lockfileVersion);
    format = `pnpm ${lock.lockfileVersion}`;
    const hasSnapshots = major >= 7;
    const nodes = hasSnapshots ? lock.snapshots : lock.packages;
    // A reference is a version, or for an alias and an address the whole key.
    const idsOf = (name: string, reference: string): string[] =>
      [`${name}@${reference}`, `/${name}@${reference}`, `/${name}/${reference}`, reference]
        .filter((id) => Object.hasOwn(nodes, id))
        .slice(0, 1);

    // A package without a snapshot still counts, as in a file that was cut short.
    const described = new Set(Object.keys(nodes).map(withoutPeers));
    const bare = hasSnapshots ? Object.entries(lock.packages).filter(([key]) => !described.has(key)) : [];
    for (const [id, node] of [...Object.entries(nodes), ...bare]) {
      const key = hasSnapshots ? withoutPeers(id) : id;
      const details = lock.packages[key];
      if (!details) throw new Error(`the snapshot ${id} has no package`);
      const written = partsOf(id, major);
      const name = details.name ?? written.name;
      const { type, tarball, repo, directory, integrity } = details.resolution;
      let origin: Origin;
      if (type === 'git') origin = { kind: 'git', url: repo };
      else if (type === 'directory') origin = { kind: 'path', url: directory };
      else if (tarball && /^\w+:/.test(tarball)) origin = originOf(name, tarball);
      else if (written.host) origin = originOf(name, `https://${written.host}/${name}/-/${name}.tgz`);
      else origin = /^\d/.test(written.version) ? originOf(name) : { kind: 'url', url: written.version };
      const needed = Object.entries({ ...node.dependencies, ...node.optionalDependencies });
      for (const [other, reference] of needed)
        if (!reference.startsWith('link:') && idsOf(other, reference).length === 0) missing.add(other);
      entries.set(id, {
        name,
        version: details.version ?? (/^\d/.test(written.version) ? written.version : undefined),
        origin,
        needs: needed.flatMap((each) => idsOf(...each)),
        line: lines.get(key),
        integrity,
      });
    }

    for (const [folder, importer] of Object.entries(lock.importers ?? { '.': lock })) {
      const needsIn = (isDevelopment: boolean, ...sections: Record<string, string>[]): Project['needs'] =>
        sections.flatMap(Object.entries<string>).flatMap(([as, reference]) => {
          const ids = idsOf(as, reference);
          return ids.length > 0 || reference.startsWith('link:') ? { as, ids, isDevelopment } : [];
        });
      const manifest = beside(path, folder, 'package.json');
      const needs = [
        ...needsIn(false, importer.dependencies, importer.optionalDependencies),
        ...needsIn(true, importer.devDependencies, importer.configDependencies, importer.packageManagerDependencies),
      ];
      const earlier = projects.find((each) => each.manifest === manifest);
      if (earlier) earlier.needs.push(...needs);
      else projects.push({ name: manifests.at(manifest)?.name, manifest, needs });
    }
  }
  if (!format) throw new Error('it is empty');
  return { format, ecosystem: 'npm', projects, entries, missing };
}

function withoutPeers(id: string): string {
  return id.replace(/\(.*/, '');
}

/** `host/name/1.0.0_peer` in version 5, `host/name@1.0.0(peer)` in 6, and `name@1.0.0(peer)` later. */
function partsOf(id: string, major: number): { host?: string; name: string; version: string } {
  const key = withoutPeers(id);
  const slash = major >= 7 ? -1 : key.indexOf('/');
  const [host, rest] = [key.slice(0, Math.max(slash, 0)), key.slice(slash + 1)];
  const old = major === 5 ? /^((?:@[^/]+\/)?[^/@]+)\/([^_]+)/.exec(rest) : undefined;
  const [name, version] = old ? [old[1]!, old[2]!] : splitDescriptor(rest);
  return { host, name, version };
}
