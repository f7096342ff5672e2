import { MASK } from '../../../../contracts/parsing.ts';
import { SETTINGS_FILE } from '../../../../contracts/repository-settings.ts';
import { isSource } from '../../../../graph/answers/blind-spots.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import type { Edit } from '../../../../graph/change/edits.ts';
import type { Versions } from '../../../../graph/change/versions.ts';
import { groupBy } from '../../../../graph/collections.ts';
import { isJunkPath } from '../../../../graph/file-kinds.ts';
import { settingsOf } from '../../../../graph/repository-settings.ts';
import { rulesOf } from '../../../../graph/rules/rules.ts';
import { violationsOf } from '../../../../graph/rules/violations.ts';
import { fileNameOf } from '../../../../graph/tree.ts';
import { WAIVER } from '../../../../languages/marks/secrets.ts';
import { roleOf } from '../../alignment/roles.ts';
import { newFindings, newViolations, touchedDecisions } from '../../alignment/safeguards.ts';
import { OWN_IGNORE_FILES } from '../../findings/checks/absence.ts';
import { policyOf } from '../../findings/policy.ts';
import type { Draft, Outcome, Subject } from '../subject.ts';

/** The keys of the settings that decide what a later review finds. */
const JUDGING_KEYS = ['rules', 'sentinel', 'include', 'exclude', 'deprecated', 'models'] as const;

export async function brokenRules(subject: Subject): Promise<Outcome> {
  const { judged } = subject;
  const [{ fresh, notChecked }, { rules, unreadable }] = await Promise.all([
    newViolations(judged),
    rulesOf(judged.after),
  ]);
  const breaches = fresh.violations.map(({ rule, priority, path, line, message }): Draft => {
    const { text, settings } = rules.find(({ id }) => id === rule)!;
    const advice = [settings.text && text, settings.fix].filter(Boolean).join(' ');
    return {
      kind: rule,
      // Whoever writes a rule that code can check means it to hold.
      severity: priority === 'medium' ? 'high' : priority,
      path,
      line,
      message: `It breaks the rule ${rule}: ${message.replace(/\.$/, '')}.${advice && ` ${oneLine(advice, 300)}`}`,
    };
  });
  const ids = fresh.unchecked.flatMap(({ rule }) => rule ?? []);
  const [lost] = ids.length > 0 ? (await violationsOf(judged.before, { ids, paths: [] })).checked : [];
  return {
    remarks: [...breaches, ...(await editsToTheJudge(subject))],
    gap: notChecked,
    doubt: unreadable
      ? `the rules of the base cannot be read: ${unreadable}`
      : lost &&
        `the rule ${lost} can no longer be checked: ${fresh.unchecked.find(({ rule }) => rule === lost)!.reason}`,
  };
}

export async function brokenDecisions({ judged, edits }: Subject): Promise<Outcome> {
  const { problems, decisions, notChecked } = await touchedDecisions(judged, edits);
  return {
    remarks: [
      ...problems.map(({ path, line, reason }): Draft => ({
        kind: 'broken',
        severity: 'high',
        path,
        line,
        message: `It ${reason}`,
      })),
      ...decisions.map(({ id, title, reason, path, line }): Draft => ({
        kind: 'touched',
        severity: 'low',
        path,
        line,
        message: `The decision ${id}, "${title}", is about this: ${reason}.`,
      })),
    ],
    gap: notChecked,
  };
}

export async function freshFindings({ judged }: Subject): Promise<Outcome> {
  const [{ fresh }, { mistake }] = await Promise.all([newFindings(judged), policyOf(judged.after)]);
  const missed = fresh.checks.filter(({ state, gap }) => state !== 'ran' || gap);
  const crashed = missed.find(({ state }) => state === 'crashed');
  const byCause = groupBy(missed, ({ gap, note }) =>
    (gap ?? note!).replace(/.* (?:is|are) not in /, 'some code is not in '),
  );
  const gaps = [...byCause].map(([cause, runs]) => `${runs.map(({ check }) => check).join(', ')}: ${cause}`);
  return {
    remarks: [
      ...fresh.findings.flatMap(({ check, severity, path, line, message }) =>
        path === undefined ? [] : { kind: check, severity, path, line, message },
      ),
      ...judged.edits.flatMap(waiversIn),
    ],
    gap: gaps.length > 0 ? oneLine(gaps.join('; '), 300) : mistake,
    doubt: crashed && `the check ${crashed.check} crashed: ${crashed.note}`,
  };
}

/** The changed files that no check has read. Code that arrives unread must not pass. */
export function unreadIn({ comparison, change }: Subject): { paths: string[]; gap?: string; doubt?: string } {
  const { files, after } = comparison;
  const pathOf = ({ patch }: Versions): string => patch.to ?? patch.from!;
  const isCode = (path: string): boolean => isSource(path) && roleOf(path) === 'code' && !isJunkPath(path);
  const unread = files.filter(
    (file) => file.unread === 'not_indexed' || after.tree.file(pathOf(file))?.status === 'skipped',
  );
  const code = unread.filter((file) => file.patch.to && isCode(pathOf(file)));
  // With git at hand, the files that new ignore rules hide are read all the same.
  const mayHide =
    !change && files.some((file) => [SETTINGS_FILE, ...OWN_IGNORE_FILES].includes(fileNameOf(pathOf(file))));
  const arrived = files.filter((file) => {
    const { from, to, chunks } = file.patch;
    if (!to || !isCode(to)) return false;
    if (mayHide && chunks.length === 0 && (!from || from === to)) return true;
    return after.tree.file(to)?.status === 'skipped' && (!from || chunks.length === 0);
  });
  const names = (list: Versions[]): string => oneLine(list.map(pathOf).join(', '));
  return {
    paths: [...unread.map(pathOf), ...(change?.leftOut ?? [])],
    gap: code.some((file) => after.tree.file(pathOf(file))) ? `some code was not read: ${names(code)}` : undefined,
    doubt: arrived.length > 0 ? `the change brings code that cannot be read: ${names(arrived)}` : undefined,
  };
}

/** Such an edit has no effect on this review, but it has on every later one. */
async function editsToTheJudge({ comparison: { before, after, files } }: Subject): Promise<Draft[]> {
  const drafts: Draft[] = [];
  const later = 'This review goes by the base, and later ones will go by this.';
  for (const { patch } of files) {
    const path = patch.to ?? patch.from!;
    if (OWN_IGNORE_FILES.includes(fileNameOf(path)))
      drafts.push({
        kind: 'settings',
        severity: 'medium',
        path,
        message: `It changes which files are indexed. ${later}`,
      });
  }
  if (!files.some(({ patch }) => [patch.from, patch.to].includes(SETTINGS_FILE))) return drafts;
  const [old, now] = await Promise.all([settingsOf(before), settingsOf(after)]);
  const [mistake] = now.mistakes;
  if (mistake && old.mistakes.length === 0)
    return [...drafts, { kind: 'settings', severity: 'high', path: SETTINGS_FILE, message: mistake.message }];
  const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
  for (const key of JUDGING_KEYS.filter((each) => !isSame(old.settings[each], now.settings[each]))) {
    const touched = (old.settings.rules ?? []).filter(
      (rule) => !now.settings.rules?.some((each) => isSame(each, rule)),
    );
    if (key === 'rules' && touched.length === 0) continue;
    const what =
      key === 'rules'
        ? `edits or removes the rule ${oneLine(touched.map(({ id }) => id).join(', '))}`
        : `changes the setting ${key}`;
    drafts.push({
      kind: 'settings',
      severity: 'medium',
      path: SETTINGS_FILE,
      line: now.lineOf([key]),
      message: `It ${what}. ${later}`,
    });
  }
  return drafts;
}

/** Only on a line with a value that the index masks, since the same words also silence other tools. */
function waiversIn({ path, kind, before, after }: Edit): Draft[] {
  if (!after || roleOf(path) !== 'code') return [];
  const isMoved = (text: string): boolean => kind === 'renamed' && !!before?.lines.some((old) => old.text === text);
  const message = 'Words on this line keep the check for secrets off it. Make sure that it holds none.';
  return after.changed
    .filter(({ text }) => text.includes(MASK) && WAIVER.test(text) && !isMoved(text))
    .map(({ number }) => ({ kind: 'waiver', severity: 'medium', path, line: number, message }));
}
