import { pathOfId } from '../../contracts/graph.ts';
import type { Context } from '../answers/context.ts';
import { distinct } from '../collections.ts';
import type { Selection } from '../features/selection.ts';
import { nodeMap } from '../nodes.ts';
import { isTestPath } from '../search/path-roles.ts';
import { isPython } from './fingerprints.ts';
import type { TestEvidence } from './model.ts';

/**
 * The tests to run for a feature, as ids of Python tests and paths of test files: those that ran it before, and those
 * that reach it in the graph, unless their current evidence shows that they do not run it.
 */
export async function testsFor(
  context: Context,
  evidence: TestEvidence,
  { files, holds }: Selection,
): Promise<string[]> {
  const { graph } = context;
  const known = evidence.testsOf(holds).filter(({ path }) => path);
  const reached = new Set((await graph.nodesInFiles(files)).map(({ id }) => id).filter(holds));
  for (let layer = [...reached]; layer.length > 0;) {
    const [uses, overrides] = await Promise.all([
      graph.edgesTo(layer, ['CALLS', 'REFERENCES']),
      graph.edgesFrom(layer, ['OVERRIDES']),
    ]);
    const classes = layer.flatMap((id) => /^(.*::.*)\.(?:constructor|__init__)$/.exec(id)?.[1] ?? []);
    const next = [...uses.map(({ from }) => from), ...overrides.map(({ to }) => to), ...classes];
    layer = distinct(next).filter((id) => !reached.has(id));
    for (const id of layer) reached.add(id);
  }
  const inTests = await nodeMap(
    graph,
    [...reached].filter((id) => isTestPath(pathOfId(id))),
  );
  let likely = [...inTests.values()].flatMap(({ id, path, role }) =>
    !isPython(path) ? path : role === 'test' ? id : [],
  );
  if (known.length + likely.length === 0) {
    likely = (await graph.edgesTo(files, ['IMPORTS'])).map(({ from }) => pathOfId(from)).filter(isTestPath);
  }
  const settled = new Set(
    evidence.tests.filter(({ isCurrent, outcome }) => isCurrent && outcome === 'passed').map(({ id }) => id),
  );
  return distinct([...known.map(({ id }) => id), ...likely.filter((id) => !settled.has(id))]);
}
