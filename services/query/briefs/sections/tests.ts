import type { GraphNode } from '../../../../contracts/graph.ts';
import { nodeLabel, shortName } from '../../../../contracts/operations/answer.ts';
import { familyOf } from '../../../../graph/answers/blind-spots.ts';
import { compareText, groupBy } from '../../../../graph/collections.ts';
import { testEvidenceOf } from '../../../../graph/evidence/evidence.ts';
import { hasFailed } from '../../../../graph/evidence/model.ts';
import { isInside, linesOf } from '../../../../graph/intent/pins.ts';
import { libraryFilesIn } from '../../../../graph/library/unpublished.ts';
import { isRunnableTest } from '../../../../graph/search/path-roles.ts';
import { fileNameOf, folderOf, moduleNameOf } from '../../../../graph/tree.ts';
import { excerptOf } from '../excerpts.ts';
import { entry, type Section } from '../fit.ts';
import { hitsFor } from '../reading.ts';
import type { PlaceImpact } from './impact.ts';
import type { Work } from './work.ts';

export interface TestFile {
  path: string;
  reason: string;
}

const MOST_FILES = 5;
const LEAST_SHARE = 0.4;
const MODEL_FILES = 3;
const EXAMPLE_LINES = 24;

/** The likeliest test files, by recorded runs, the graph, their names and the task's words. */
export async function testsFor({ context, reading, main }: Work, impacts: readonly PlaceImpact[]): Promise<TestFile[]> {
  const families = new Set(main.map(({ path }) => familyOf(path)));
  const isTest = (path: string): boolean =>
    isRunnableTest(path) && familyOf(path) !== undefined && families.has(familyOf(path));
  const evidence = await testEvidenceOf(context);
  const hits = await hitsFor(context, reading.title, isTest);
  const all = context.tree.files.map(({ path }) => path).filter(isTest);

  const kinds: (TestFile & { weight: number })[][] = [
    main.flatMap(({ id, score }) =>
      evidence
        .testsOf((ran) => isInside(ran, id))
        .flatMap((test) => {
          const outcome = hasFailed(test) ? ', and failed' : '';
          return test.path
            ? { path: test.path, weight: 2 * score, reason: `was seen to run ${shortName(id)}${outcome}` }
            : [];
        }),
    ),
    impacts.flatMap(({ place, impact }) =>
      impact.tests.map(({ path, distance }) => ({
        path,
        weight: place.score / Math.max(distance, 1),
        reason: `${distance <= 1 ? 'uses' : 'reaches'} ${shortName(place.id)}`,
      })),
    ),
    main.flatMap(({ path: own, score }) => {
      const namesakes = all.filter((path) => subjectOf(path) === subjectOf(own));
      const beside = namesakes.filter((path) => folderOf(path) === folderOf(own));
      const weight = beside.length > 0 ? 1.5 * score : score / Math.sqrt(namesakes.length);
      return (beside.length > 0 ? beside : namesakes).map((path) => ({
        path,
        weight,
        reason: `is named after ${fileNameOf(own)}`,
      }));
    }),
    main.flatMap(({ id, score }) => {
      const [owner] = shortName(id).split('.');
      const isNamesake = (path: string): boolean =>
        subjectOf(path).replace(/[_-]/g, '').toLowerCase() === owner!.replaceAll('_', '').toLowerCase();
      return all.filter(isNamesake).map((path) => ({ path, weight: score / 2, reason: `is named after ${owner}` }));
    }),
    hits.map(({ node, score }) => ({
      path: node.path,
      weight: (score / hits[0]!.score) ** 2,
      reason: "has the task's words",
    })),
  ];
  const best = kinds.flatMap((signs) =>
    [...groupBy(signs, ({ path }) => path).values()].map((same) =>
      same.reduce((a, b) => (b.weight > a.weight ? b : a)),
    ),
  );
  const isDraft = libraryFilesIn(context.tree);
  const files = [...groupBy(best, ({ path }) => path)]
    .filter(([path]) => !isDraft(path))
    .map(([path, signs]) => ({
      path,
      weight: signs.reduce((sum, { weight }) => sum + weight, 0),
      reason: signs
        .slice(0, 2)
        .map(({ reason }) => reason)
        .join('; '),
    }))
    .sort((a, b) => b.weight - a.weight || compareText(a.path, b.path));
  return files.filter(({ weight }) => weight >= LEAST_SHARE * files[0]!.weight).slice(0, MOST_FILES);
}

export async function testSection(work: Work, tests: readonly TestFile[]): Promise<Section> {
  const entries = tests.map(({ path, reason }, index) => entry(path, 11 + 14 * index, `- ${path}: ${reason}`));
  const model = tests[0] && (await modelTestIn(work, tests.slice(0, MODEL_FILES)));
  const source = model && (await linesOf(work.context, [model.path])).get(model.path);
  if (source) {
    const line = `- The nearest test to model a new one on: ${nodeLabel(model)}`;
    const forms = [
      { text: line, rank: 37 },
      { text: `${line}\n${excerptOf(model, source, work.wanted, EXAMPLE_LINES)}`, rank: 50 },
    ];
    entries.push({ label: model.id, forms });
  }
  return { key: 'tests', title: 'Tests', entries, more: 'get_impact' };
}

async function modelTestIn({ context, reading }: Work, files: readonly TestFile[]): Promise<GraphNode | undefined> {
  const hits = await hitsFor(context, reading.title, (each) => files.some(({ path }) => path === each));
  const tests = hits.map(({ node }) => node).filter(({ role }) => role === 'test');
  // A whole test teaches more than pieces of a slightly nearer one.
  return tests.slice(0, 4).find(({ start, end }) => end - start < EXAMPLE_LINES) ?? tests[0];
}

/** `cart` for `cart.ts`, `_cart.py`, `cart.test.ts`, `test_cart.py`, `CartTest.java` and `cart/index.spec.ts`. */
function subjectOf(path: string): string {
  const plain = path.replace(/(?:[._-](?:test|spec)|Tests?)(?=\.\w+$)/, '');
  return moduleNameOf(plain).replace(/^(?:test)?_/, '');
}
