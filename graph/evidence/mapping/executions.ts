import type { Context } from '../../answers/context.ts';
import { type FileCode, isPython } from '../fingerprints.ts';
import type { BodyHits, FileHits, Measurement, MeasuredTest } from './hits.ts';
import { importTimeCalls } from './import-time.ts';
import { type PythonBodies, pythonBodies } from './python-bodies.ts';
import { scriptBodies } from './script-bodies.ts';

const NOTHING: BodyHits = { ran: [], measurable: [], wasImported: false };

/** A measurement in terms of functions. */
export interface Executions {
  /** `unsure` ran too, but maybe only for an import. */
  tests: (MeasuredTest & { ran: string[]; unsure: string[] })[];
  loading: string[];
  /** The functions that would have shown if a test had run them. */
  measurable: Set<string>;
}

/** Files without an entry in `code` are passed over. */
export async function executionsOf(
  context: Context,
  code: ReadonlyMap<string, FileCode>,
  { tests, loading }: Measurement,
): Promise<Executions> {
  const python = new Map<string, PythonBodies>();
  for (const path of new Set([loading, ...tests.map(({ hits }) => hits)].flatMap((hits) => [...hits.keys()]))) {
    if (isPython(path) && code.has(path)) python.set(path, await pythonBodies(code.get(path)!));
  }
  const loadingLines = new Map([...loading].map(([path, { lines }]) => [path, new Set(lines)]));

  function bodiesIn(path: string, hits: FileHits, earlier = loadingLines.get(path) ?? new Set<number>()): BodyHits {
    if (hits.lines) return python.get(path)?.hitBy(hits.lines, earlier) ?? NOTHING;
    const file = code.get(path);
    return file ? { ...scriptBodies(file, hits.functions ?? []), wasImported: hits.wasImported ?? false } : NOTHING;
  }

  const measurable = new Set(
    [...loading].flatMap(([path, hits]) => bodiesIn(path, hits.lines ? { lines: [] } : hits).measurable),
  );
  const blind = new Set<string>();
  let calledByImporting: Awaited<ReturnType<typeof importTimeCalls>> | undefined;
  const executed: Executions['tests'] = [];
  for (const test of tests) {
    const files = [...test.hits].map(([path, hits]) => ({ path, ...bodiesIn(path, hits) }));
    const all = new Set(files.flatMap(({ ran }) => ran));
    const imported = files.filter(({ wasImported }) => wasImported);
    if (imported.length > 0) calledByImporting ??= await importTimeCalls(context, code, python);
    const unsure =
      calledByImporting?.(
        imported.map(({ path }) => path),
        all,
      ) ?? new Set<string>();
    for (const id of unsure) blind.add(id);
    for (const file of files) for (const id of file.measurable) measurable.add(id);
    for (const { path, measurable: told } of imported.filter((file) => isPython(file.path))) {
      for (const { id } of code.get(path)!.functions) if (!told.includes(id)) blind.add(id);
    }
    const ran = test.outcome === 'skipped' ? [] : [...all].filter((id) => !unsure.has(id));
    executed.push({ ...test, ran, unsure: [...unsure] });
  }
  for (const id of blind) measurable.delete(id);
  return {
    tests: executed,
    loading: [...loading].flatMap(([path, hits]) => bodiesIn(path, hits, new Set()).ran),
    measurable,
  };
}
