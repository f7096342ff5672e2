import { CODE_EDGE_TYPES, pathOfId } from '../../../../contracts/graph.ts';
import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import type { Risk } from '../../../../contracts/operations/pages/result.ts';
import { cyclesOf } from '../../../../graph/analysis/cycles.ts';
import { duplicatesOf } from '../../../../graph/analysis/duplicates.ts';
import { filesByRole, productFiles } from '../../../../graph/analysis/file-roles.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { linesIn } from '../../../../graph/features/folders.ts';
import { wordsIn } from '../../../../graph/features/names.ts';
import { moduleNameOf } from '../../../../graph/tree.ts';
import { languageOf } from '../../../../languages/registry.ts';
import { branchesOf, type Facts, recentChangesOf } from './facts.ts';
import type { WeighedFile } from './files.ts';
import { ranked, varied } from './scores.ts';

/** So many of the first files are searched for tests that use them. */
export const FILES_CHECKED_FOR_TESTS = 50;

const COMPLEX_BRANCHES = 20;
const BRANCHES_OF_A_HARD_FILE = 30;
const CHANGES_OF_A_HOT_SPOT = 6;
const LINES_OF_A_DUPLICATE = 10;
const CHANGES_TO_TELL_AUTHORS = 10;
const AUTHORS_OF_A_TEAM = 3;
const SHARE_OF_ONE_AUTHOR = 0.9;
const LEAST_SHARE_OF_TESTS = 0.05;
const SECOND_OF_A_KIND = 0.75;
const SECOND_OF_A_FILE = 0.7;

/** Each risk has a severity from 0 to 1, which counts for as much as its file matters. */
export async function rankRisks(context: Context, facts: Facts, files: readonly WeighedFile[]): Promise<Risk[]> {
  const scores = new Map(files.map(({ path, score }) => [path, score]));
  const found = [
    ...files.flatMap(({ path }) => [...hotSpot(facts, path), ...complexFunctions(facts, path)]),
    ...oneAuthor(facts, files),
    ...hiddenCouplings(context, facts, scores),
    ...(await cycles(context)),
    ...(await duplicates(context)),
    ...(await withoutTests(context, facts, files)),
  ];
  const inOrder = (risks: readonly Risk[]): Risk[] => ranked(risks, ({ kind, id }) => `${kind} ${id}`);
  // Without a subject, a grave risk in a lesser file is still worth knowing.
  const emphasis = facts.steering.size > 0 ? 1 : 0.5;
  const weighed = found.map((risk) => ({
    ...risk,
    score: risk.score * Math.max(...filesAtRisk(risk).map((path) => scores.get(path) ?? 0)) ** emphasis,
  }));
  const byKind = inOrder(varied(inOrder(weighed), ({ kind }) => kind, SECOND_OF_A_KIND));
  return inOrder(varied(byKind, ({ path }) => path, SECOND_OF_A_FILE));
}

/** Where the tests are kept elsewhere or were left out, every file would seem to lack them. */
export async function hasEnoughTests(context: Context): Promise<boolean> {
  const tests = ((await filesByRole(context)).get('test') ?? []).filter(({ path }) => languageOf(path));
  return linesIn(tests) > LEAST_SHARE_OF_TESTS * linesIn(await productFiles(context));
}

/** The caller of a complex function is evidence, and not itself at risk. */
export function filesAtRisk({ kind, path, evidence }: Risk): string[] {
  return kind === 'complex_function' ? [path] : distinct(evidence.map((each) => each.path));
}

function riskOf(kind: Risk['kind'], id: string, score: number, evidence: Risk['evidence']): Risk {
  return { kind, id, path: evidence[0]!.path, line: evidence[0]!.line, score, evidence };
}

/** It is a half at `middle`, and nears 1. */
function severity(amount: number, middle: number): number {
  return amount / (amount + middle);
}

function hotSpot(facts: Facts, path: string): Risk[] {
  const [changes, branches] = [recentChangesOf(facts, path), branchesOf(facts, path)];
  if (changes < CHANGES_OF_A_HOT_SPOT || branches < BRANCHES_OF_A_HARD_FILE) return [];
  const hardest = facts.routines.get(path)!.reduce((a, b) => (b.branches > a.branches ? b : a));
  return [
    riskOf('hot_spot', path, severity(changes, 10), [
      { text: `${changes} changes in a year, and ${branches} branches`, path, line: 1 },
      { text: `\`${shortName(hardest.id)}\` has ${hardest.branches} of them`, path, line: hardest.start },
    ]),
  ];
}

function complexFunctions({ routines }: Facts, path: string): Risk[] {
  return (routines.get(path) ?? [])
    .filter(({ branches }) => branches >= COMPLEX_BRANCHES)
    .map(({ id, start, end, branches, callers, calledAt }) =>
      riskOf('complex_function', id, severity(branches - COMPLEX_BRANCHES / 2, 30), [
        { text: `${branches} branches in ${counted(end - start + 1, 'line')}`, path, line: start },
        ...(calledAt ? [{ text: counted(callers, 'caller'), ...calledAt }] : []),
      ]),
    );
}

/** It names nobody, since the pages may be published. */
function oneAuthor({ history }: Facts, files: readonly WeighedFile[]): Risk[] {
  if (distinct([...history.commits.values()].map(({ author }) => author)).length < AUTHORS_OF_A_TEAM) return [];
  return files.flatMap(({ path }) => {
    const changes = history.files.get(path)?.changes ?? [];
    if (changes.length < CHANGES_TO_TELL_AUTHORS) return [];
    const most = Math.max(...[...groupBy(changes, ({ author }) => author).values()].map(({ length }) => length));
    if (most < SHARE_OF_ONE_AUTHOR * changes.length) return [];
    const text = `one person made ${most} of its ${changes.length} changes`;
    return [riskOf('one_author', path, 0.4, [{ text, path, line: 1 }])];
  });
}

function hiddenCouplings({ tree }: Context, { graph, history }: Facts, scores: ReadonlyMap<string, number>): Risk[] {
  const linked = new Set(graph.links.flatMap(({ from, to }) => [`${from}\n${to}`, `${to}\n${from}`]));
  const hasKnownLinks = (path: string): boolean =>
    scores.has(path) && Boolean(languageOf(path)) && tree.file(path)!.status === 'indexed';
  return history
    .coChanges()
    .filter(({ a, b }) => hasKnownLinks(a) && hasKnownLinks(b) && !linked.has(`${a}\n${b}`))
    .map(({ a, b, together, strength }) =>
      riskOf('hidden_coupling', a, Math.sqrt(strength) * severity(together, 4), [
        { text: `${together} commits changed it together with \`${b}\``, path: a, line: 1 },
        { text: 'neither file uses the other', path: b, line: 1 },
      ]),
    );
}

/** Only imports that run on loading can fail by their order. */
async function cycles(context: Context): Promise<Risk[]> {
  return (await cyclesOf(context))
    .filter(({ kind }) => kind === 'eager')
    .map(({ files, loop }) =>
      riskOf(
        'import_cycle',
        loop[0]!.path,
        severity(files, 3),
        loop.map(({ path, line }, at) => ({
          text: `${at === 0 ? `${files} files import each other on loading. It` : 'that'} imports \`${loop[(at + 1) % loop.length]!.path}\``,
          path,
          line,
        })),
      ),
    );
}

async function duplicates(context: Context): Promise<Risk[]> {
  return (await duplicatesOf(context))
    .filter(({ lines }) => lines >= LINES_OF_A_DUPLICATE)
    .map(({ lines, copies }) =>
      riskOf(
        'duplicate',
        copies[0]!.id,
        severity(lines * (copies.length - 1), 40),
        copies.map(({ id, path, start }, at) => ({
          text: at === 0 ? `${lines} lines, ${copies.length} times` : `again as \`${shortName(id)}\``,
          path,
          line: start,
        })),
      ),
    );
}

async function withoutTests(context: Context, facts: Facts, files: readonly WeighedFile[]): Promise<Risk[]> {
  const paths = files
    .slice(0, FILES_CHECKED_FOR_TESTS)
    .map(({ path }) => path)
    .filter((path) => branchesOf(facts, path) >= BRANCHES_OF_A_HARD_FILE);
  if (paths.length === 0 || !(await hasEnoughTests(context))) return [];
  const tests = new Set((await filesByRole(context)).get('test')!.map(({ path }) => path));
  const ids = (await context.graph.nodesInFiles(paths)).map(({ id }) => id);
  const uses = await context.graph.edgesTo(ids, CODE_EDGE_TYPES);
  const tested = new Set(uses.filter(({ from }) => tests.has(pathOfId(from))).map(({ to }) => pathOfId(to)));
  // A test that is named after a file is about it, even if it goes through a public entry.
  const subjects = new Set([...tests].map(subjectOf));
  return paths
    .filter((path) => !tested.has(path) && !subjects.has(subjectOf(path)))
    .map((path) => {
      const branches = branchesOf(facts, path);
      const text = `${branches} branches, and no test file imports or calls it. Tests may reach it through other code`;
      return riskOf('no_direct_test', path, 0.7 * severity(branches, 60), [{ text, path, line: 1 }]);
    });
}

function subjectOf(path: string): string {
  return wordsIn(moduleNameOf(path))
    .filter((word) => !/^(?:tests?|spec)$/.test(word))
    .join(' ');
}
