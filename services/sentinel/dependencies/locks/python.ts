import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { groupBy } from '../../../../graph/collections.ts';
import { type Entry, linesOf, type Lock, type Origin, registryAt, tableLines } from './lock.ts';
import { beside, type Manifests } from './manifests.ts';
import { isNamedForDevelopment, pythonName, requirementOf } from './python-names.ts';

const text = z.string().optional();
const named = z.object({ name: z.string().transform(pythonName), version: text });
const files = z.array(z.object({ url: text })).default([]);
const groups = z.array(z.string()).optional();

const poetrySchema = z.object({
  metadata: z.object({ 'lock-version': z.string().default('1.0') }),
  package: z
    .array(
      named.extend({
        category: text,
        groups,
        dependencies: z.record(z.string(), z.unknown()).default({}),
        source: z.object({ type: z.string().default('legacy'), url: text }).optional(),
      }),
    )
    .default([]),
});
const POETRY_ORIGINS: Record<string, Origin['kind']> = { git: 'git', url: 'url', file: 'path', directory: 'path' };

export function parsePoetry(path: string, source: string, manifests: Manifests): Lock {
  const lock = poetrySchema.parse(parseToml(source));
  const lines = tableLines(source, 'package');
  const entries = lock.package.map(({ name, version, category, groups: inGroups, dependencies, source: from }, at) => {
    const kind = from && POETRY_ORIGINS[from.type];
    return {
      name,
      version,
      origin: kind ? { kind, url: from.url } : registryAt(from?.url ?? 'https://pypi.org'),
      needs: Object.keys(dependencies).map(pythonName),
      // The category `dev` stands for every other group, so only the manifest tells which.
      isDevelopment: inGroups?.every(isNamedForDevelopment) ?? (category === 'main' ? false : undefined),
      line: lines[at],
    };
  });
  return byName(`poetry ${lock.metadata['lock-version']}`, entries, beside(path, 'pyproject.toml'), manifests);
}

const pdmSchema = z.object({
  metadata: z.object({ lock_version: z.string() }),
  package: z
    .array(
      named.extend({ groups, dependencies: z.array(z.string()).default([]), git: text, path: text, url: text, files }),
    )
    .default([]),
});

export function parsePdm(path: string, source: string, manifests: Manifests): Lock {
  const lock = pdmSchema.parse(parseToml(source));
  const lines = tableLines(source, 'package');
  const manifest = beside(path, 'pyproject.toml');
  const entries = lock.package.map((each, at) => {
    const urls = each.files.flatMap(({ url }) => url ?? []);
    // Without static URLs, it does not say which of the project's indexes a package came from.
    const indexes = urls.length > 0 ? urls.slice(0, 1) : (manifests.at(manifest)?.indexes ?? []);
    return {
      name: each.name,
      version: each.version,
      origin: otherOrigin(each) ?? registryAt(...indexes),
      needs: each.dependencies.flatMap((written) => requirementOf(written)?.name ?? []),
      // Its other groups may be extras, which only the manifest tells from those for development.
      isDevelopment: each.groups?.includes('default') ? false : undefined,
      line: lines[at],
    };
  });
  return byName(`pdm ${lock.metadata.lock_version}`, entries, manifest, manifests);
}

const located = z.object({ url: text, path: text });
const pylockSchema = z.object({
  'lock-version': z.string().regex(/^1\./, 'only version 1 is known'),
  packages: z
    .array(
      named.extend({
        index: text,
        dependencies: z.array(named).default([]),
        vcs: located.optional(),
        directory: located.optional(),
        archive: located.optional(),
        sdist: located.optional(),
        wheels: z.array(located).default([]),
      }),
    )
    .default([]),
});

/** PEP 751. */
export function parsePylock(path: string, source: string, manifests: Manifests): Lock {
  const lock = pylockSchema.parse(parseToml(source));
  const lines = tableLines(source, 'packages');
  const entries = lock.packages.map(({ name, version, index, dependencies, vcs, directory, archive, ...rest }, at) => {
    const file = rest.wheels[0] ?? rest.sdist;
    const local = directory?.path ?? archive?.path ?? (index || file?.url ? undefined : file?.path);
    return {
      name,
      version,
      origin:
        otherOrigin({ git: vcs?.url ?? vcs?.path, path: local, url: archive?.url }) ?? registryAt(index ?? file?.url),
      needs: dependencies.map((each) => each.name),
      line: lines[at],
    };
  });
  const parsed = byName(`pylock ${lock['lock-version']}`, entries, beside(path, 'pyproject.toml'), manifests);
  // Most tools write no dependencies, and then a direct package for development may also be needed in production.
  return entries.some(({ needs }) => needs.length > 0)
    ? parsed
    : { ...parsed, isSilentOn: parsed.isSilentOn ?? 'development' };
}

const pipenvSchema = z
  .object({ _meta: z.object({ sources: z.array(z.object({ name: text, url: text })).default([]) }).prefault({}) })
  .catchall(
    z.record(z.string(), z.object({ version: text, index: text, git: text, hg: text, path: text, file: text })),
  );

export function parsePipenv(path: string, source: string, manifests: Manifests): Lock {
  const { _meta: meta, ...categories } = pipenvSchema.parse(JSON.parse(source));
  const lines = linesOf(source, /"([^"\n]+)": ?\{/g);
  const entries = Object.entries(categories).flatMap(([category, packages]) =>
    Object.entries(packages).map(([name, { version, index, git, hg, path: local, file }]) => {
      const sources = meta.sources.filter((each, at) => (index === undefined ? at === 0 : each.name === index));
      const registry = sources[0]?.url ?? (index === 'pypi' ? undefined : index);
      return {
        name: pythonName(name),
        version: /^===?([^*]+)$/.exec(version ?? '')?.[1],
        origin: otherOrigin({ git: git ?? hg, path: local, url: file }) ?? registryAt(registry),
        needs: [],
        isDevelopment: isNamedForDevelopment(category),
        line: lines.get(name),
      };
    }),
  );
  return byName('pipenv', entries, beside(path, 'Pipfile'), manifests);
}

export function otherOrigin({ git, path, url }: { git?: string; path?: string; url?: string }): Origin | undefined {
  if (git !== undefined) return { kind: 'git', url: git };
  if (path !== undefined) return { kind: 'path', url: path };
  return url === undefined ? undefined : { kind: 'url', url };
}

/** For formats whose entries need each other by name, and leave the direct ones to the manifest. */
function byName(format: string, listed: Entry[], manifest: string, manifests: Manifests): Lock {
  const others = listed.filter(({ origin }) => origin.kind !== 'path' || !/^\.\/?$/.test(origin.url!));
  const indexes = groupBy(others.keys(), (at) => others[at]!.name);
  const idsOf = (name: string): string[] => (indexes.get(name) ?? []).map(String);
  const entries = new Map(others.map((entry, at) => [`${at}`, { ...entry, needs: entry.needs.flatMap(idsOf) }]));
  const project = manifests.at(manifest);
  if (!project?.declared.length) return { format, ecosystem: 'PyPI', projects: [], entries, isSilentOn: 'relation' };
  const needs = project.declared.flatMap(({ as, isDevelopment }) =>
    indexes.has(as) ? { as, ids: idsOf(as), isDevelopment } : [],
  );
  return { format, ecosystem: 'PyPI', projects: [{ name: project.name, manifest, needs }], entries };
}
