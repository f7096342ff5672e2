import { pathOfId, qualifiedNameOfId, symbolId } from '../../../contracts/graph.ts';
import { type FileVersion, type Observation, OUTLINE, WHOLE_FILE } from '../../../contracts/test-evidence.ts';
import type { Context } from '../../answers/context.ts';
import { distinct, groupBy } from '../../collections.ts';
import { testFilesOf } from '../evidence.ts';
import { codeOf, type FileCode, isPython } from '../fingerprints.ts';
import { type Executions, executionsOf } from './executions.ts';
import type { Measurement } from './hits.ts';
import { importClosures } from './import-time.ts';

const HASH_LENGTH = 16;
/** No file's hash and no fingerprint is ever this. */
const NEVER_CURRENT = 'not this version';

export interface Circumstances {
  /** Names a suite and a survey. */
  name: string;
  /** Files that were not as they are indexed when the tests ran. They earn nothing, and their tests are due again. */
  edited: ReadonlySet<string>;
  /** Given when all of the runner's tests now have evidence. */
  survey?: {
    /** Functions that earlier runs measured, and that are unchanged. */
    measuredBefore: readonly string[];
    /** The code files that the runner is responsible for. Those that no test can load are not covered. */
    files: readonly string[];
  };
}

/** Turns what a coverage tool saw into what is stored. */
export async function observe(
  context: Context,
  measurement: Measurement,
  { name, edited, survey }: Circumstances,
): Promise<Observation[]> {
  const reported = distinct(
    [measurement.loading, ...measurement.tests.map(({ hits }) => hits)].flatMap((hits) => [...hits.keys()]),
  );
  const named = distinct(measurement.tests.flatMap(({ path }) => path ?? []));
  const languages = distinct([...reported, ...named, ...(survey?.files ?? [])].map(isPython));
  const testFiles = (await Promise.all(languages.map((inPython) => testFilesOf(context, inPython)))).flat();
  const closureOf = await importClosures(context);
  const loadable = closureOf([...named, ...testFiles, ...reported]);
  const earlierFiles = survey?.measuredBefore.map(pathOfId) ?? [];
  const code = await codeOf(context.graph, distinct([...loadable, ...(survey?.files ?? []), ...earlierFiles]));
  const unedited = new Map([...code].filter(([path]) => !edited.has(path)));
  const { tests, loading, measurable } = await executionsOf(context, unedited, measurement);
  const wholeFiles = (paths: readonly string[]): string[] => paths.map((path) => symbolId(path, WHOLE_FILE));

  function observationOf(path: string | undefined, group: Executions['tests']): Observation {
    const parts = new PartList(context, code, edited);
    const touched = group.flatMap(({ hits }) =>
      [...hits.keys()].filter((each) => !hits.get(each)!.functions || hits.get(each)!.wasImported),
    );
    const files = closureOf([...(path ? [path] : []), ...touched, ...group.flatMap(({ ran }) => ran.map(pathOfId))]);
    const entries = group.map(({ name: test, outcome, ran }) => {
      // An inherited or generated test has no function of its own.
      const own = !path
        ? wholeFiles(testFiles)
        : [symbolId(path, code.get(path)!.fingerprints.has(test) ? test : WHOLE_FILE)];
      return { name: test, outcome, own: parts.placesOf(own), ran: parts.placesOf(ran.filter((id) => id !== own[0])) };
    });
    const loaded = parts.placesOf([
      ...[...files].map((each) => symbolId(each, OUTLINE)),
      ...loading.filter((id) => files.has(pathOfId(id))),
      ...group.flatMap(({ unsure }) => unsure),
    ]);
    return { kind: path ? 'tests' : 'suite', name: path ?? name, ...parts.finish(loaded, entries) };
  }

  const kept = tests.filter(({ path }) => !path || unedited.has(path));
  const observations = [...groupBy(kept, ({ path }) => path)].map(([path, group]) => observationOf(path, group));
  if (!survey || kept.length < tests.length) return observations;

  const unloadable = survey.files.filter((path) => !loadable.has(path));
  const measured = [
    ...measurable,
    ...survey.measuredBefore.filter((id) => !reported.includes(pathOfId(id))),
    ...unloadable.flatMap((path) => unedited.get(path)?.functions.map(({ id }) => id) ?? []),
  ];
  const parts = new PartList(context, code, edited);
  const entry = {
    name: '',
    outcome: 'unknown' as const,
    own: parts.placesOf(wholeFiles(testFiles)),
    ran: parts.placesOf(measured),
  };
  return [...observations, { kind: 'survey', name, ...parts.finish([], [entry]) }];
}

/** Collects the parts that an observation names. Their places are known only once they are sorted into files. */
class PartList {
  readonly #ids = new Map<string, number>();

  constructor(
    private readonly context: Context,
    private readonly code: ReadonlyMap<string, FileCode>,
    private readonly edited: ReadonlySet<string>,
  ) {}

  placesOf(ids: readonly string[]): number[] {
    const known = distinct(ids).filter((id) => this.code.get(pathOfId(id))?.fingerprints.has(qualifiedNameOfId(id)!));
    return known.map((id) => this.#ids.get(id) ?? this.#ids.set(id, this.#ids.size).get(id)!);
  }

  finish(loaded: number[], tests: Observation['tests']): Pick<Observation, 'files' | 'loaded' | 'tests'> {
    const byFile = groupBy([...this.#ids.keys()], pathOfId);
    const sorted = new Map([...byFile.values()].flat().map((id, place) => [this.#ids.get(id)!, place]));
    const moved = (places: number[]): number[] => places.map((place) => sorted.get(place)!);
    return {
      files: [...byFile].map(([path, ids]) => this.#versionOf(path, ids)),
      loaded: moved(loaded),
      tests: tests.map((test) => ({ ...test, own: moved(test.own), ran: moved(test.ran) })),
    };
  }

  #versionOf(path: string, ids: readonly string[]): FileVersion {
    const isEdited = this.edited.has(path);
    const { fingerprints } = this.code.get(path)!;
    return {
      path,
      hash: isEdited ? NEVER_CURRENT : this.context.tree.file(path)!.hash.slice(0, HASH_LENGTH),
      parts: ids
        .map((id) => qualifiedNameOfId(id)!)
        .map((name) => [name, isEdited ? NEVER_CURRENT : fingerprints.get(name)!]),
    };
  }
}
