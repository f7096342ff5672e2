import picomatch from 'picomatch';
import type { AuditSettings, Ecosystem } from '../../../contracts/dependencies.ts';
import type { Gap } from './locks/lock.ts';
import { pythonName } from './locks/python-names.ts';
import type { Package } from './locks/resolve.ts';

/** Why public advisories do not speak for a package. No package that has one ever leaves the machine. */
export interface Refusal extends Pick<Gap, 'kind' | 'reason'> {
  /** Another registry usually serves the public package, so a dump is searched for it all the same. */
  mayBePublic?: true;
}

/** One wording for both causes, since the repository may be hidden from the reader. */
export const AS_PRIVATE: Refusal = {
  kind: 'private',
  reason: 'it counts as private, by the settings, by its owner, or because an indexed repository publishes it',
};

export function screeningOf({
  mirrors,
  privatePackages,
}: AuditSettings): (ecosystem: Ecosystem, locked: Package) => Refusal | undefined {
  const matcher = (patterns: string[]): ((name: string) => boolean) =>
    picomatch(
      patterns.flatMap((each) => [each, `${each.replace(/\/$/, '')}/**`]),
      { nocase: true, dot: true },
    );
  const [isPrivate, isPrivateInPython] = [matcher(privatePackages), matcher(privatePackages.map(pythonName))];
  const isMirror = (url: string): boolean => mirrors.some((each) => `${url}/`.startsWith(each.replace(/\/?$/, '/')));
  return (ecosystem, { name, version, origin: { kind, url: first, alternatives = [] } }) => {
    if (kind !== 'registry')
      return {
        kind: 'not_from_registry',
        reason: `it comes from ${{ git: 'git', url: 'a URL', path: 'a path' }[kind]}`,
      };
    if ((ecosystem === 'PyPI' ? isPrivateInPython : isPrivate)(name)) return AS_PRIVATE;
    if (version === undefined) return { kind: 'unpinned', reason: 'no exact version is pinned' };
    const url = [first ?? [], alternatives].flat().find((each) => !isMirror(each));
    if (url === undefined) return undefined;
    const registry = /^\w+:\/\/[^/]+/.exec(url)?.[0] ?? url;
    const reason = `it may come from ${registry}, which is not public, and not among osv_mirrors`;
    return { kind: 'private', reason, mayBePublic: true };
  };
}
