import type { Ecosystem } from '../../../contracts/dependencies.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { membersOf } from '../../../graph/organisation/members.ts';
import { Publishers } from '../../../graph/organisation/publishers.ts';
import { PACKAGE_PREFIXES } from './locks/lock.ts';
import { pythonName } from './locks/python-names.ts';
import type { Lockfile, Package } from './locks/resolve.ts';

/** An npm scope, or an account on a code host, where one organisation keeps public and private packages side by side. */
const OWNER: Partial<Record<Ecosystem, RegExp>> = {
  npm: /^@[^/]+\//,
  Go: /^(?:github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\//,
};

/**
 * Tells the packages that an indexed repository publishes, and that their lockfile does not prove to be public, and
 * those with the same owner as a project of these lockfiles.
 */
export async function ownPackages(
  call: Call,
  lockfiles: readonly Lockfile[],
): Promise<(ecosystem: Ecosystem, locked: Package) => boolean> {
  const keyOf = (prefix: string, name: string): string =>
    `${prefix}:${prefix === PACKAGE_PREFIXES.PyPI ? pythonName(name) : name}`;
  const { all } = await Publishers.among(call, await membersOf(call, { asIndexed: true }));
  const keys = new Set(
    all.flatMap(({ publication: { module, distribution, doubt } }) =>
      doubt ? [] : keyOf(module.split(':')[0]!, distribution),
    ),
  );
  const ownerOf = (ecosystem: Ecosystem, name = ''): string | undefined =>
    OWNER[ecosystem]?.exec(name.toLowerCase())?.[0];
  const owners = new Set(
    lockfiles.flatMap(({ ecosystem, projects }) => projects.flatMap(({ name }) => ownerOf(ecosystem, name) ?? [])),
  );
  // npm's own registry also holds private packages, and each has a scope.
  return (ecosystem, { name, origin }) =>
    owners.has(ownerOf(ecosystem, name) ?? '') ||
    (keys.has(keyOf(PACKAGE_PREFIXES[ecosystem], name)) && (!origin.isNamed || name.startsWith('@')));
}
