import type { AdrView, getRules, RuleView } from '../../../contracts/operations/rules/get-rules.ts';
import { ADR_STATUSES } from '../../../contracts/rules.ts';
import { type Adr, adrsOf, isRetired, type Succession } from '../../../graph/adrs/adrs.ts';
import { adrsAbout } from '../../../graph/adrs/subjects.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { pathFilter } from '../../../graph/answers/targets.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { matcherOf } from '../../../graph/globs.ts';
import { settingsOf } from '../../../graph/repository-settings.ts';
import { bearsOn } from '../../../graph/rules/brief.ts';
import { type Rule, rulesOf, scopeOf } from '../../../graph/rules/rules.ts';
import { unmatchedGlobs, type Violations, violationsOf } from '../../../graph/rules/violations.ts';
import { blindSpotsFrom, plannedFile } from './places.ts';

type Found = FoundOf<typeof getRules>;
type Entry = { rule: RuleView } | { violation: Found['violations'][number] } | { adr: AdrView };

export async function answerRules(context: Context, input: InputOf<typeof getRules>): Promise<Found> {
  const planned = input.path && (await plannedFile(context, input.path));
  const paths = planned ? [planned] : await pathsIn(context, input.path);
  const [{ rules: allRules, unreadable }, allAdrs] = await Promise.all([rulesOf(context), adrsOf(context)]);
  const governing = allRules.filter((rule) => paths?.some((path) => bearsOn(rule, path)) ?? true);
  const related = paths ? await adrsAbout(context, allAdrs, paths) : allAdrs;
  const rules = governing.filter(({ isActive }) => isActive || input.include_inactive);
  const adrs = related
    .filter((adr) => !isRetired(adr) || input.include_inactive)
    .sort((a, b) => ADR_STATUSES.indexOf(a.status) - ADR_STATUSES.indexOf(b.status));
  const checks = await violationsOf(context, { paths, ids: rules.map(({ id }) => id) });

  const entries: Entry[] = [
    ...rules.map((rule) => ({ rule: ruleView(context, rule, checks) })),
    ...checks.violations.map(({ rule, priority, path, line, message, fingerprint }) => ({
      violation: { rule, priority, path, line, message, fingerprint },
    })),
    ...adrs.map((adr) => ({ adr: adrView(adr) })),
  ];
  const others = allAdrs.length - related.length;
  const head = {
    totals: { rules: rules.length, violations: checks.violations.length, adrs: adrs.length },
    left_out: { rules: governing.length - rules.length, adrs: related.length - adrs.length },
    unreadable,
    notes: [
      ...(context.tree.file('codeatlas.yml') ? ['codeatlas.yml is not read: name it codeatlas.yaml.'] : []),
      ...(planned ? [`${planned} is not indexed, so this is what would govern it.`] : []),
      ...(others > 0
        ? [`ADRs that do not name this path may bear on it too: ${others} more, listed without a path.`]
        : []),
      ...(paths ? [] : await unmatchedMarks(context)),
    ],
  };
  return context.answer(entries.length, context.pager.window(entries), (page) => ({
    ...head,
    rules: page.flatMap((entry) => ('rule' in entry ? entry.rule : [])),
    violations: page.flatMap((entry) => ('violation' in entry ? entry.violation : [])),
    adrs: page.flatMap((entry) => ('adr' in entry ? entry.adr : [])),
  }));
}

async function pathsIn(context: Context, text: string | undefined): Promise<string[] | undefined> {
  const includes = await pathFilter(context, text);
  return includes && context.tree.files.map(({ path }) => path).filter(includes);
}

async function unmatchedMarks(context: Context): Promise<string[]> {
  const { settings, lineOf } = await settingsOf(context);
  return (['adrs', 'source_of_truth', 'deprecated'] as const).flatMap((key) =>
    (settings[key] ?? []).flatMap((glob, index) => {
      const matches = matcherOf([glob]);
      const isUsed = context.tree.files.some(({ path }) => matches(path));
      return isUsed ? [] : `codeatlas.yaml:${lineOf([key, index])}: ${glob} (${key}) matches no indexed file.`;
    }),
  );
}

function ruleView({ tree }: Context, rule: Rule, checks: Violations): RuleView {
  const { id, path, line, priority, predicates, settings } = rule;
  const count = checks.violations.filter((each) => each.rule === id).length;
  const reason = checks.unchecked.find((each) => each.rule === id)?.reason;
  const verdict = reason ? 'not_checked' : count > 0 ? 'broken' : 'kept';
  return {
    id,
    path,
    line,
    text: oneLine(rule.text, Infinity),
    fix: settings.fix && oneLine(settings.fix, Infinity),
    priority,
    paths: scopeOf(settings),
    except: settings.except ?? [],
    predicates: predicates.map((predicate) => oneLine(predicate, Infinity)),
    state: !rule.isActive ? 'inactive' : predicates.length === 0 ? 'advice' : verdict,
    reason,
    violation_count: count,
    blind_spots: blindSpotsFrom(checks.doubts.filter((each) => each.rule === id)),
    unmatched: unmatchedGlobs(tree, rule),
  };
}

function adrView({ path, title, status, stated, date, decision, supersedes, supersededBy, unresolved }: Adr): AdrView {
  const viewOf = ({ isPartial, hasEffect, ...rest }: Succession): AdrView['supersedes'][number] => ({
    ...rest,
    is_partial: isPartial,
    has_effect: hasEffect,
  });
  return {
    path,
    line: stated?.line ?? 1,
    title: oneLine(title),
    status,
    stated: stated && oneLine(stated.text, 60),
    date,
    decision: decision && oneLine(decision),
    supersedes: supersedes.map(viewOf),
    superseded_by: supersededBy.map(viewOf),
    unresolved: unresolved.map(({ text, line }) => ({ text: oneLine(text, 80), line })),
  };
}
