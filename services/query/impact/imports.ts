import { symbolId } from '../../../contracts/graph.ts';
import { type Arc, knotsThrough } from '../../../graph/analysis/cycles.ts';
import type { Context } from '../../../graph/answers/context.ts';
import type { Comparison } from '../../../graph/change/comparison.ts';
import type { Versions } from '../../../graph/change/versions.ts';
import type { Reach } from '../../../graph/impact.ts';
import { runnableTestsAmong } from '../../../graph/test-code.ts';
import { decodeFacts } from '../../../languages/facts/encoding.ts';
import { importsBySymbol } from '../../../languages/facts/imported-names.ts';
import { conventionsOf, languageOf } from '../../../languages/registry.ts';

/** The ids of the symbols in which a name leads elsewhere than before, though their own lines may be the same. */
export async function usersOfChangedImports({ call: { bus } }: Context, files: Versions[]): Promise<string[]> {
  const parsed = files
    .map(({ patch, before, after }) => ({ path: patch.to!, texts: [before, after] }))
    .filter(({ path }) => languageOf(path));
  if (parsed.length === 0) return [];
  const results = await bus.request(
    'parser.parse',
    parsed.flatMap(({ path, texts }) => texts.map((text) => ({ path, bytes: new TextEncoder().encode(text) }))),
  );
  const imports = results.map((result) =>
    'facts' in result && result.facts ? importsBySymbol(decodeFacts(result.facts)) : new Map<string, string>(),
  );
  return parsed.flatMap(({ path }, index) => {
    const [before, after] = [imports[2 * index]!, imports[2 * index + 1]!];
    return [...new Set([...before.keys(), ...after.keys()])]
      .filter((name) => before.get(name) !== after.get(name))
      .map((name) => symbolId(path, name));
  });
}

/** Those of these files with a new import that leads nowhere, or back to them by imports that run on loading. */
export async function mayNoLongerLoad({ before, after }: Comparison, changed: string[]): Promise<Set<string>> {
  const paths = new Set<string>();
  for (const path of changed) if ((await conventionsOf(languageOf(path))).imports?.runCode) paths.add(path);
  if (paths.size === 0) return paths;
  const importsIn = async ({ graph }: Context): Promise<Record<'found' | 'missing', Arc[]>> => ({
    found: await graph.edgesFrom([...paths], ['IMPORTS']),
    missing: (await graph.unresolvedImports()).flatMap(({ from, name }) => (paths.has(from) ? { from, to: name } : [])),
  });
  const [old, current] = await Promise.all([importsIn(before), importsIn(after)]);
  const gained = (kind: keyof typeof old): Arc[] => {
    const known = new Set(old[kind].map(keyOf));
    return current[kind].filter((arc) => !known.has(keyOf(arc)));
  };
  const added = gained('found').filter(({ to }) => after.tree.file(to));
  const importers = new Set(added.map(({ from }) => from));
  const knots = importers.size > 0 ? await knotsThrough(after.graph, importers, 'eager') : [];
  const looping = new Set(knots.flat().map(keyOf));
  return new Set([...gained('missing'), ...added.filter((arc) => looping.has(keyOf(arc)))].map(({ from }) => from));
}

function keyOf({ from, to }: Arc): string {
  return `${from}\n${to}`;
}

/** These show whether a file still loads, and may run what it registers when it does. */
export async function testsImporting({ graph }: Context, paths: string[]): Promise<Reach[]> {
  const edges = paths.length > 0 ? await graph.edgesTo(paths, ['IMPORTS']) : [];
  const tests = await runnableTestsAmong(
    graph,
    edges.map(({ from }) => from),
  );
  return edges
    .filter(({ from }) => tests.has(from))
    .map(({ from, to, type, lines, evidence }) => ({ id: from, line: lines[0]!, distance: 1, evidence, type, to }));
}
