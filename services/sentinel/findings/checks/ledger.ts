import { posix } from 'node:path';
import type { Severity } from '../../../../contracts/findings.ts';
import { counted } from '../../../../contracts/operations/answer.ts';
import { placed } from '../../../../contracts/operations/evidence/shapes.ts';
import { isSource } from '../../../../graph/answers/blind-spots.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { namedId } from '../../../../graph/features/model.ts';
import { matcherOf } from '../../../../graph/globs.ts';
import { isWithin } from '../../../../graph/tree.ts';
import { goneTest } from './absence.ts';
import type { Check, Observation } from './check.ts';
import type { Inventory } from './inventory.ts';
import { knowsRisksIn } from './languages.ts';
import type { LedgerEntry } from './ledger-file.ts';

export const LEDGER_PATH = 'docs/feature_ledger.json';
const LIKE_LEDGER = /^docs\/feature[-_]ledger\.json$/i;
const UNREADABLE = 'unreadable';

export const LEDGER: Check = {
  name: 'ledger',
  reads: 'text',
  async run(inventory) {
    const { graph, tree } = inventory.context;
    const file = tree.file(LEDGER_PATH);
    if (!file) {
      const { path } = tree.files.find((each) => LIKE_LEDGER.test(each.path)) ?? {};
      if (!path) return { found: [], note: `there is no ${LEDGER_PATH}` };
      return { found: inventory.includes(path) ? [unreadableAt(path, 1, `it must be named ${LEDGER_PATH}`)] : [] };
    }
    if (!inventory.includes(LEDGER_PATH)) return { found: [] };
    const text = (await graph.sources([LEDGER_PATH])).get(LEDGER_PATH);
    if (text === undefined) return { notChecked: `${LEDGER_PATH} is not indexed: ${file.reason}` };

    const { entries, mistakes } = (await import('./ledger-file.ts')).readLedger(text);
    const found = mistakes.map(({ line, cause }) => unreadableAt(LEDGER_PATH, line, cause));
    const isMissing = await missingTest(inventory);
    const claims = entries.filter(({ isComplete }) => isComplete);
    for (const entry of claims)
      found.push(...(await doubtsAbout(inventory, entry, isMissing)), ...(await driftOf(inventory, entry)));
    const note = `"complete" in ${claims.length} of ${counted(entries.length, 'entry', 'entries')}`;
    return { found, note, wouldSee: ({ key }) => mistakes.length === 0 || key.startsWith(UNREADABLE) };
  },
};

/** It is critical, or a slip of a comma would turn a failing gate into a passing one. */
function unreadableAt(path: string, line: number, cause: string): Observation {
  const message = `The ledger cannot be checked here: ${cause}.`;
  return { path, line, key: `${UNREADABLE} ${cause}`, severity: 'critical', message };
}

async function doubtsAbout(
  inventory: Inventory,
  { feature, files, tests, line }: LedgerEntry,
  isMissing: (written: string) => Promise<boolean>,
): Promise<Observation[]> {
  const doubts: Observation[] = [];
  const doubt = (key: string, severity: Severity, but: string): void => {
    const message = `The ledger calls "${oneLine(feature)}" complete, but ${but}.`;
    doubts.push({ path: LEDGER_PATH, line, key: `${key}: ${feature}`, severity, message });
  };
  if (files.length === 0) doubt('no files', 'high', 'it names no file');
  if (tests.length === 0) doubt('no tests', 'high', 'it names no test');
  for (const path of files)
    if (await isMissing(path)) doubt(`file ${path}`, 'critical', `${oneLine(path)} does not exist`);
  for (const path of tests)
    if (await isMissing(path)) doubt(`test ${path}`, 'high', `its test ${oneLine(path)} does not exist`);
  if (tests.length > 0 && (await Promise.all(tests.map((path) => holdsNoTest(inventory, path)))).every(Boolean))
    doubt('no tests', 'high', `there is no test in ${oneLine(tests.join(', '))}`);
  return doubts;
}

/** Only a document, an empty file or the product's own code is sure to be no test. A script may well be one. */
async function holdsNoTest({ context: { graph, tree }, roleOf }: Inventory, written: string): Promise<boolean> {
  const path = pathIn(written);
  if (tree.file(path)?.status !== 'indexed') return false;
  if (!(await graph.sources([path])).get(path)?.trim()) return true;
  if (!knowsRisksIn(path)) return roleOf(path) === 'docs' && !isSource(path);
  return roleOf(path) === 'product' && !(await graph.nodesInFiles([path])).some(({ role }) => role === 'test');
}

/** An entry that names no feature of the graph answers for the drift in its own files. */
async function driftOf({ context }: Inventory, { feature, files, line }: LedgerEntry): Promise<Observation[]> {
  const [{ examine }, { subjectsOf }] = await Promise.all([
    import('../../evidence/review/review.ts'),
    import('../../evidence/subjects.ts'),
  ]);
  const features = await subjectsOf(context);
  const slug = namedId('feature', feature);
  const declared = features.filter(({ id }) => id === feature || id === slug);
  const named = declared.length > 0 ? declared : features.filter(({ name }) => namedId('feature', name) === slug);
  const isListed = (path: string): boolean => files.some((written) => isWithin(path, pathIn(written)));
  const isOne = named.length === 1;
  for (const subject of isOne ? named : features.filter((each) => each.files.some(isListed))) {
    const { gaps } = (await examine(context, subject)).review;
    const gap = gaps.find(({ allows, path }) => allows === 'drift' && (isOne || (path && isListed(path))));
    if (!gap) continue;
    const message = `The ledger calls "${oneLine(feature)}" complete, but the review of ${subject.name} says drift: ${placed(gap, gap.text)}.`;
    return [{ path: LEDGER_PATH, line, key: `drift: ${feature}`, severity: 'critical', message }];
  }
  return [];
}

function pathIn(written: string): string {
  const place = written.split('::')[0]!.replaceAll('\\', '/');
  return posix.normalize(place.replace(/(?::\d+(?:-\d+)?|#L\d.*|\/+)$/, '')).replace(/^\//, '');
}

/** An entry is a file, a folder or a glob, with a line or with `::` and names after it, or else the name of a symbol. */
async function missingTest(inventory: Inventory): Promise<(written: string) => Promise<boolean>> {
  const { graph, tree } = inventory.context;
  const isGone = await goneTest(inventory);
  return async (written) => {
    const names = written.split('::').slice(1);
    const path = pathIn(written);
    if (tree.file(path)) {
      const name = names.at(-1)?.replace(/\[.*\]$/, '');
      if (!name || tree.file(path)!.status !== 'indexed') return false;
      const text = (await graph.sources([path])).get(path)!;
      const last = name.split('.').at(-1)!;
      return /^\w+$/.test(last) ? !new RegExp(`\\b${last}\\b`).test(text) : !text.includes(name);
    }
    if (/[*?]/.test(path)) {
      const matches = matcherOf([path]);
      return !tree.files.some((file) => matches(file.path));
    }
    return (path.startsWith('../') || isGone(path)) && (await graph.nodesByName([written])).length === 0;
  };
}
