import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { groupBy } from '../../../../graph/collections.ts';
import { type Entry, type Lock, type Need, type Project, registryAt, tableLines } from './lock.ts';
import { beside, type Manifests } from './manifests.ts';
import { isNamedForDevelopment, pythonName } from './python-names.ts';
import { otherOrigin } from './python.ts';

const sourceSchema = z.record(z.string(), z.string());
const reference = z.object({
  name: z.string().transform(pythonName),
  version: z.string().optional(),
  source: sourceSchema.optional(),
  extra: z.array(z.string()).default([]),
});
const references = z.array(reference).default([]);
const grouped = z.record(z.string(), references).default({});
const lockSchema = z.object({
  version: z.literal(1, 'only version 1 is known'),
  manifest: z.object({ requirements: references, 'dependency-groups': grouped }).prefault({}),
  package: z
    .array(
      reference.extend({
        source: sourceSchema,
        dependencies: references,
        'optional-dependencies': grouped,
        'dev-dependencies': grouped,
      }),
    )
    .default([]),
});

type Reference = z.output<typeof reference>;

export function parseUv(path: string, text: string, manifests: Manifests): Lock {
  const lock = lockSchema.parse(parseToml(text));
  const lines = tableLines(text, 'package');
  const byName = groupBy(lock.package.entries(), ([, { name }]) => name);
  const idsOf = ({ name, version, source, extra }: Reference): string[] =>
    (byName.get(name) ?? [])
      .filter(([, each]) => !version || each.version === version)
      .filter(([, each]) => !source || JSON.stringify(each.source) === JSON.stringify(source))
      .flatMap(([at]) => [`${at}`, ...extra.map((each) => `${at}[${each}]`)]);
  const needsOf = (production: Reference[], groups: Record<string, Reference[]>): Need[] =>
    [['', production] as const, ...Object.entries(groups)].flatMap(([group, list]) =>
      list.map((each) => ({ as: each.name, ids: idsOf(each), isDevelopment: isNamedForDevelopment(group) })),
    );

  const entries = new Map<string, Entry>();
  const projects: Project[] = [];
  for (const [at, each] of lock.package.entries()) {
    const { name, version, source, dependencies, 'optional-dependencies': extras } = each;
    const folder = source.editable ?? source.virtual;
    if (folder !== undefined) {
      const needs = needsOf([...dependencies, ...Object.values(extras).flat()], each['dev-dependencies']);
      projects.push({ name, manifest: beside(path, folder, 'pyproject.toml'), needs });
      continue;
    }
    const origin = otherOrigin({ ...source, path: source.path ?? source.directory }) ?? registryAt(source.registry);
    const entry = { name, version, origin, line: lines[at] };
    entries.set(`${at}`, { ...entry, needs: dependencies.flatMap(idsOf) });
    // An extra is an entry of its own, so that one for development stays so.
    for (const [extra, list] of Object.entries(extras))
      entries.set(`${at}[${extra}]`, { ...entry, needs: list.flatMap(idsOf) });
  }
  // A workspace's root need not be a package.
  const needs = needsOf(lock.manifest.requirements, lock.manifest['dependency-groups']);
  const manifest = beside(path, 'pyproject.toml');
  if (needs.length > 0) projects.push({ name: manifests.at(manifest)?.name, manifest, needs });
  const needed = lock.package.flatMap(({ dependencies }) => dependencies);
  const missing = new Set(needed.filter((each) => idsOf(each).length === 0).map(({ name }) => name));
  return { format: 'uv 1', ecosystem: 'PyPI', projects, entries, missing };
}
