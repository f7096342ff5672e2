import { symbolId } from '../../../contracts/graph.ts';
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

/** Whether a new import leads nowhere, or to a file that imports this one. */
export async function mayNoLongerLoad({ before, after }: Comparison, path: string): Promise<boolean> {
  if (!(await conventionsOf(languageOf(path))).imports?.runCode) return false;
  const importsIn = async ({ graph }: Context): Promise<{ found: string[]; missing: string[] }> => ({
    found: (await graph.edgesFrom([path], ['IMPORTS'])).map(({ to }) => to),
    missing: (await graph.unresolvedImports()).flatMap(({ from, name }) => (from === path ? name : [])),
  });
  const [old, current] = await Promise.all([importsIn(before), importsIn(after)]);
  if (current.missing.some((name) => !old.missing.includes(name))) return true;
  const gained = current.found.filter((id) => !old.found.includes(id));
  return gained.length > 0 && (await after.graph.edgesFrom(gained, ['IMPORTS'])).some(({ to }) => to === path);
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
