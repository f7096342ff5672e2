import { setImmediate as breathe } from 'node:timers/promises';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import * as z from 'zod';
import type { DependencyFile, Ecosystem } from '../../../../contracts/dependencies.ts';
import { messageOf } from '../../../../contracts/errors.ts';
import type { Sight } from '../../../../graph/answers/sight.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { distinct } from '../../../../graph/collections.ts';
import {
  type DependencyFileKind,
  dependencyFileKindOf,
  includesOf,
  unsupportedEcosystemOf,
} from '../../../../graph/dependency-files.ts';
import { fileNameOf, folderOf, isWithin } from '../../../../graph/tree.ts';
import { parseCargo } from './cargo.ts';
import { parseGo } from './go.ts';
import { type Gap, homeOf, type LockParser } from './lock.ts';
import { beside, type Declared, Manifests } from './manifests.ts';
import { parseNpm } from './npm.ts';
import { parsePnpm } from './pnpm.ts';
import { parsePdm, parsePipenv, parsePoetry, parsePylock } from './python.ts';
import { parseRequirements } from './requirements.ts';
import { type Lockfile, type Package, resolveLock } from './resolve.ts';
import { parseUv } from './uv.ts';
import { parseYarn } from './yarn.ts';

/** All packages that a repository locks, and what cannot be told from its files. */
export interface Inventory {
  lockfiles: Lockfile[];
  gaps: Gap[];
}

const NAMED_PACKAGES = 5;
const PARSERS: Partial<Record<DependencyFileKind, LockParser>> = {
  npm: parseNpm,
  pnpm: parsePnpm,
  yarn: parseYarn,
  poetry: parsePoetry,
  uv: parseUv,
  pipenv: parsePipenv,
  pdm: parsePdm,
  pylock: parsePylock,
  requirements: parseRequirements,
  go: parseGo,
  cargo: parseCargo,
};
const MANIFEST_ECOSYSTEMS: Record<string, Ecosystem> = { 'package.json': 'npm', 'Cargo.toml': 'crates.io' };

/** A file that cannot be read costs that file alone. */
export async function readInventory(all: readonly DependencyFile[], sight: Sight): Promise<Inventory> {
  const files = all.filter(({ path }) => sight.sees(path));
  const texts = new Map(files.flatMap((file) => ('text' in file ? [[file.path, file.text]] : [])));
  const manifests = new Manifests(texts);
  const gaps: Gap[] = [];
  const unreadable = (path: string, reason: string): void => void gaps.push({ kind: 'unreadable', path, reason });
  const included = new Set(
    [...texts]
      .filter(([path]) => (dependencyFileKindOf(path) ?? 'requirements') === 'requirements')
      .flatMap(([path, text]) => includesOf(path, text).flatMap((each) => (each.isConstraint ? [] : each.path))),
  );

  const lockfiles: Lockfile[] = [];
  for (const file of files) {
    const { path } = file;
    const kind = dependencyFileKindOf(path) ?? (included.has(path) ? 'requirements' : undefined);
    const parse = kind && PARSERS[kind];
    if ('skipped' in file) unreadable(path, file.skipped);
    else if (kind === 'unsupported')
      gaps.push({ kind, path, reason: `${unsupportedEcosystemOf(path)} is not supported` });
    // What pip-compile made of a `.in` file speaks for it.
    else if (parse && !(path.endsWith('.in') && texts.has(path.replace(/in$/, 'txt')))) {
      try {
        if (/^<{7} /m.test(file.text)) throw new Error('it holds a merge conflict');
        const lock = parse(path, file.text, manifests);
        for (const [id, { origin }] of lock.entries) {
          if (origin.kind === 'path' && !sight.sees(beside(path, origin.url ?? '', 'x'))) lock.entries.delete(id);
          // A query may hold a token.
          origin.url = origin.url?.replace(/\?[^#]*/, '');
        }
        lockfiles.push(resolveLock(path, lock, ({ manifest }) => !sight.key || texts.has(manifest ?? '')));
        gaps.push(...(lock.gaps ?? []));
        if (lock.missing?.size) {
          // Their names may be a hidden project's.
          const names = sight.key ? 'others' : someOf([...lock.missing]);
          gaps.push({ kind: 'not_locked', path, reason: `its packages need ${names}, which it lacks` });
        }
      } catch (error) {
        unreadable(path, causeOf(error));
      }
      // A job's heartbeat must get its turn.
      await breathe();
    }
  }

  const failedFolders = gaps.flatMap(({ kind, path, line }) => (kind === 'unreadable' && !line ? folderOf(path) : []));
  for (const path of texts.keys()) {
    const gap = dependencyFileKindOf(path) === 'manifest' && gapOfManifest(path, manifests, lockfiles);
    // The lockfile that could not be read may be this manifest's.
    if (gap && !(gap.kind === 'no_lockfile' && failedFolders.some((folder) => isWithin(path, folder)))) gaps.push(gap);
  }
  for (const [path, error] of manifests.failures) {
    // Without a lockfile, as in a test's fixture, reading it would not have given anything to scan.
    if (lockfilesOf(path, lockfiles).length > 0) unreadable(path, causeOf(error));
    else gaps.push({ kind: 'no_lockfile', path, reason: `it has no lockfile, and cannot be read: ${causeOf(error)}` });
  }
  return { lockfiles, gaps };
}

function lockfilesOf(path: string, lockfiles: Lockfile[]): Lockfile[] {
  const ecosystem = MANIFEST_ECOSYSTEMS[fileNameOf(path)] ?? 'PyPI';
  return lockfiles.filter(
    (lock) =>
      lock.ecosystem === ecosystem &&
      (lock.projects.some(({ manifest }) => manifest === path) ||
        (ecosystem === 'PyPI' && homeOf(lock.path) === folderOf(path))),
  );
}

function gapOfManifest(path: string, manifests: Manifests, lockfiles: Lockfile[]): Gap | undefined {
  const asksInCode = fileNameOf(path).startsWith('setup.') && manifests.texts.get(path)!.includes('install_requires');
  // What it asks for is not read, so pins for development alone must not pass for its lockfile.
  const covering = lockfilesOf(path, lockfiles).filter(
    ({ packages }) => !asksInCode || packages.some(({ isDevelopment }) => !isDevelopment),
  );
  const declared = manifests.at(path)?.declared.filter(({ isPeer }) => !isPeer) ?? [];
  if (covering.length === 0) {
    if (declared.length === 0 && !asksInCode) return undefined;
    return { kind: 'no_lockfile', path, reason: 'no lockfile pins its dependencies' };
  }
  const locked = new Set(
    covering.flatMap(({ ecosystem, projects, packages }) => [
      ...projects.flatMap(({ manifest, needs }) => (manifest === path ? needs.map(({ as }) => as) : [])),
      ...projects.map(({ name }) => name),
      ...(ecosystem === 'npm' ? [] : packages.map(({ name }) => name)),
    ]),
  );
  const isLacking = (need: Declared): boolean =>
    (!locked.has(need.as) && !locked.has(need.name)) ||
    covering.some((lockfile) => isOutgrown(need, path, lockfile, manifests));
  const missing = distinct(declared.filter(isLacking).map(({ as }) => as));
  if (missing.length === 0) return undefined;
  return { kind: 'not_locked', path, reason: `its lockfile does not pin what it asks of ${someOf(missing)}` };
}

/** The manifest has changed since, so an installation would get another npm version than the locked one. */
function isOutgrown({ as, range }: Declared, path: string, lockfile: Lockfile, manifests: Manifests): boolean {
  if (!range || range === '*' || !validRange(range)) return false;
  const needs = lockfile.projects.find(({ manifest }) => manifest === path)?.needs ?? [];
  const locked = needs.flatMap((need) => (need.as === as ? need.places.map((at) => lockfile.packages[at]!) : []));
  const isMet = ({ version, origin }: Package): boolean =>
    origin.kind !== 'registry' || !version || satisfies(version, range, { includePrerelease: true });
  if (locked.length === 0 || locked.some(isMet)) return false;
  // An override may force any version.
  const settings = ['package.json', 'pnpm-workspace.yaml'].map((name) =>
    manifests.texts.get(beside(lockfile.path, name)),
  );
  return !settings.some((text) => /(?:overrides|resolutions)"?\s*:[^]*/.exec(text ?? '')?.[0].includes(as));
}

function someOf(names: string[]): string {
  const more = names.length > NAMED_PACKAGES ? ` and ${names.length - NAMED_PACKAGES} more` : '';
  return names.slice(0, NAMED_PACKAGES).join(', ') + more;
}

function causeOf(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  const place = error instanceof Error && 'line' in error ? `line ${error.line}: ` : '';
  const cause = issue ? `${issue.path.join('.') || 'its top level'}: ${issue.message}` : messageOf(error);
  return oneLine(place + cause.split('\n')[0], 200);
}
