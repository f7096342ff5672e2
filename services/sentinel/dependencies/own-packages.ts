import type { Ecosystem } from '../../../contracts/dependencies.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { membersOf } from '../../../graph/organisation/members.ts';
import { Publishers } from '../../../graph/organisation/publishers.ts';
import { PACKAGE_PREFIXES } from './locks/lock.ts';
import { pythonName } from './locks/python-names.ts';
import type { Package } from './locks/resolve.ts';

/** Tells the packages that an indexed repository publishes, and that their lockfile does not prove to be public. */
export async function ownPackages(call: Call): Promise<(ecosystem: Ecosystem, locked: Package) => boolean> {
  const keyOf = (prefix: string, name: string): string =>
    `${prefix}:${prefix === PACKAGE_PREFIXES.PyPI ? pythonName(name) : name}`;
  const { all } = await Publishers.among(call, await membersOf(call, { asIndexed: true }));
  const keys = new Set(
    all.flatMap(({ publication: { module, distribution, doubt } }) =>
      doubt ? [] : keyOf(module.split(':')[0]!, distribution),
    ),
  );
  // npm's own registry also holds private packages, and each has a scope.
  return (ecosystem, { name, origin }) =>
    keys.has(keyOf(PACKAGE_PREFIXES[ecosystem], name)) && (!origin.isNamed || name.startsWith('@'));
}
