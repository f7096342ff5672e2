import type { Finding } from '../../../contracts/findings.ts';
import { qualifiedNameOfId } from '../../../contracts/graph.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { groupBy } from '../../../graph/collections.ts';
import { nodeMap } from '../../../graph/nodes.ts';

export type Known = Pick<Finding, 'check' | 'path' | 'symbol' | 'fingerprint' | 'likeness'>;

/** What stays the same when a file is renamed, or a symbol, or both, or when a symbol moves and is edited. */
const TRAITS: ((finding: Known) => string | undefined)[] = [
  ({ likeness, symbol = '' }) => `${likeness} ${qualifiedNameOfId(symbol)}`,
  ({ likeness, path }) => `${likeness} ${path}`,
  ({ likeness }) => likeness,
  ({ check, symbol }) => symbol && `${check} ${qualifiedNameOfId(symbol)}`,
];

/**
 * For each finding of `context`, the earlier one that it is. A rename counts only when the earlier symbol or file is
 * gone, and exactly one finding fits it: a wrong guess would hand a judgement to a new fault.
 */
export async function pairedWith<Earlier extends Known>(
  context: Context,
  found: readonly Finding[],
  earlier: readonly Earlier[],
): Promise<Map<Finding, Earlier>> {
  const byFingerprint = new Map(earlier.map((each) => [each.fingerprint, each]));
  const pairs = new Map<Finding, Earlier>();
  for (const finding of found) {
    const same = byFingerprint.get(finding.fingerprint);
    if (same) pairs.set(finding, same);
    byFingerprint.delete(finding.fingerprint);
  }
  if (pairs.size === found.length) return pairs;

  const left = [...byFingerprint.values()];
  const symbols = await nodeMap(
    context.graph,
    left.flatMap(({ symbol }) => symbol ?? []),
  );
  const isGone = ({ path, symbol }: Known): boolean => {
    const file = path === undefined ? undefined : context.tree.file(path);
    return file ? file.status === 'indexed' && symbol !== undefined && !symbols.has(symbol) : path !== undefined;
  };
  const homeless = new Set(left.filter(isGone));
  for (const traitOf of TRAITS) {
    const before = groupBy([...homeless], traitOf);
    for (const [trait, now] of groupBy(
      found.filter((finding) => !pairs.has(finding)),
      traitOf,
    )) {
      const [only, second] = before.get(trait) ?? [];
      if (trait === undefined || !only || second || now.length > 1) continue;
      pairs.set(now[0]!, only);
      homeless.delete(only);
    }
  }
  return pairs;
}
