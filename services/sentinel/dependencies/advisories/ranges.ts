import { compare as comparePep440, valid as isPep440 } from '@renovatebot/pep440';
import parseSemver from 'semver/functions/parse.js';
import type { Ecosystem } from '../../../../contracts/dependencies.ts';
import { pythonName } from '../locks/python-names.ts';
import type { Advisory, Affected, Query } from './advisory.ts';

type Event = Affected['ranges'][number]['events'][number];

/** The parts of an advisory that are about this package. */
export function affectedIn({ affected }: Advisory, { ecosystem, name }: Query): Affected[] {
  const wanted = packageKey(ecosystem, name);
  return affected.filter((each) => each.package && packageKey(each.package.ecosystem, each.package.name) === wanted);
}

export function packageKey(ecosystem: string, name: string): string {
  return `${ecosystem} ${ecosystem === 'PyPI' ? pythonName(name) : name}`;
}

/** As the OSV schema evaluates it. It gives nothing when a version that matters cannot be compared. */
export function isAffected(parts: Affected[], ecosystem: Ecosystem, version: string): boolean | undefined {
  const isKnown = (each: string): boolean => isVersion(ecosystem, each);
  const isThis = (each: string): boolean => each === version || each === version.replace(/^v/, '');
  if (parts.some(({ versions }) => versions.some(isThis))) return true;
  if (!isKnown(version)) return undefined;
  const compare = (a: string, b: string): number => compareVersions(ecosystem, a, b);

  let isUnsure = false;
  for (const part of parts) {
    const { versions } = part;
    // `1.0` is `1.0.0`. Only versions that start alike are worth parsing.
    const major = /\d+/.exec(version)![0];
    if (versions.some((each) => each.includes(major) && isKnown(each) && compare(each, version) === 0)) return true;
    for (const { type, events } of rangesOf(part)) {
      if (type === 'GIT') continue;
      const bounds = events.filter(({ limit }) => limit === undefined);
      const limits = events.flatMap(({ limit }) => limit ?? []);
      if (![...bounds.map(versionOf), ...limits].every((each) => each === '0' || each === '*' || isKnown(each))) {
        // A list of versions was made from the range, by those who could read it.
        isUnsure ||= versions.length === 0;
        continue;
      }
      if (limits.length > 0 && !limits.some((limit) => compare(version, limit) < 0)) continue;
      let isInside = false;
      for (const event of bounds.sort((a, b) => compare(versionOf(a), versionOf(b)) || turnOf(a) - turnOf(b))) {
        const order = compare(version, versionOf(event));
        if (event.last_affected === undefined ? order >= 0 : order > 0) isInside = event.introduced !== undefined;
      }
      if (isInside) return true;
    }
  }
  return isUnsure ? undefined : false;
}

/** The versions of one kind of event that are not before this one, nearest first. */
export function endsFrom(parts: Affected[], { ecosystem, version }: Query, kind: 'fixed' | 'last_affected'): string[] {
  if (!isVersion(ecosystem, version)) return [];
  return parts
    .flatMap((part) => rangesOf(part).flatMap(({ type, events }) => (type === 'GIT' ? [] : events)))
    .flatMap((event) => event[kind] ?? [])
    .filter((each) => isVersion(ecosystem, each) && compareVersions(ecosystem, each, version) >= 0)
    .sort((a, b) => compareVersions(ecosystem, a, b));
}

/** Whether the version is past the end that only GitHub's own field gives. OSV's API does not read that field. */
export function isPastLastKnown(advisory: Advisory, query: Query): boolean {
  const parts = affectedIn(advisory, query);
  const hasField = parts.some((part) => part.database_specific?.last_known_affected_version_range);
  return hasField && isAffected(parts, query.ecosystem, query.version) === false;
}

/** Where the registry has no fixed version, GitHub leaves a range open and writes its end beside it. */
function rangesOf({ ranges, database_specific }: Affected): Affected['ranges'] {
  const [, equals, end] = /^<(=?) *(\S+)$/.exec(database_specific?.last_known_affected_version_range ?? '') ?? [];
  const [only, ...others] = ranges;
  if (!end || others.length > 0 || only?.events.length !== 1) return ranges;
  return [{ ...only, events: [...only.events, equals ? { last_affected: end } : { limit: end }] }];
}

function versionOf({ introduced, fixed, last_affected }: Event): string {
  return introduced ?? fixed ?? last_affected ?? '';
}

/** At one version, a range ends before the next begins, and a range of that version alone begins before it ends. */
function turnOf({ introduced, fixed }: Event): number {
  return fixed !== undefined ? 0 : introduced !== undefined ? 1 : 2;
}

function isVersion(ecosystem: Ecosystem, version: string): boolean {
  return Boolean(ecosystem === 'PyPI' ? isPep440(version) : semverOf(version));
}

/** `0` comes before every version, and `*` after. A Go pseudo-version is a pre-release, and sorts as one. */
function compareVersions(ecosystem: Ecosystem, a: string, b: string): number {
  const edgeOf = (version: string): number => (version === '0' ? -1 : version === '*' ? 1 : 0);
  if (edgeOf(a) || edgeOf(b)) return edgeOf(a) - edgeOf(b);
  return ecosystem === 'PyPI' ? comparePep440(a, b) : semverOf(a)!.compare(semverOf(b)!);
}

/** Advisories also write `2.1` for `2.1.0`. */
function semverOf(version: string): ReturnType<typeof parseSemver> {
  const missing = /^v?\d+$/.test(version) ? '.0.0' : /^v?\d+\.\d+$/.test(version) ? '.0' : '';
  return parseSemver(version + missing, { loose: true });
}
