import { hash } from 'node:crypto';
import type { CheckName, Finding } from '../../../../contracts/findings.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { compareText, distinct } from '../../../../graph/collections.ts';
import { nodeMap } from '../../../../graph/nodes.ts';
import { bodyHash, bodyOf } from '../../../../graph/sources.ts';
import type { Observation } from './check.ts';

/** Gives each of one check's observations what it is known by. Twins in one place are numbered from the top. */
export async function identified({ graph }: Context, check: CheckName, found: Observation[]): Promise<Finding[]> {
  const nodes = await nodeMap(
    graph,
    found.flatMap(({ symbol }) => symbol ?? []),
  );
  const sources = await graph.sources(distinct(found.flatMap(({ path }) => path ?? [])));
  const lines = new Map([...sources].map(([path, text]) => [path, text.split('\n')]));
  const seen = new Map<string, number>();
  return found.toSorted(inPlaceOrder).map((observation) => {
    const { path = '', symbol = path } = observation;
    const plain = `${symbol}\n${observation.key ?? ''}`;
    const twins = seen.get(plain) ?? 0;
    seen.set(plain, twins + 1);
    const key = (observation.key ?? '') + (twins ? `#${twins + 1}` : '');
    const node = nodes.get(symbol);
    // Outside any symbol, the lines around it stand for its code.
    const { line = 1 } = observation;
    const range = node ?? { start: Math.max(1, line - 1), end: line + 1 };
    const code = bodyHash(bodyOf(range, lines.get(path) ?? []).replaceAll(node?.name ?? '', ''));
    return { ...observation, check, key, fingerprint: digest(check, symbol, key), likeness: digest(check, code, key) };
  });
}

export function inPlaceOrder(a: Observation, b: Observation): number {
  return compareText(a.path ?? '', b.path ?? '') || (a.line ?? 0) - (b.line ?? 0) || compareText(a.message, b.message);
}

function digest(...parts: string[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 20);
}
