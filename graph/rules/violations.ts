import { hash } from 'node:crypto';
import { CodeatlasError } from '../../contracts/errors.ts';
import { pathOfId } from '../../contracts/graph.ts';
import { MASK } from '../../contracts/parsing.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { Priority } from '../../contracts/rules.ts';
import { languageOf } from '../../languages/registry.ts';
import { doubtAbout, isSource } from '../answers/blind-spots.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { compareText, groupBy } from '../collections.ts';
import { matcherOf } from '../globs.ts';
import { grammarOf } from '../structure/search.ts';
import type { FileTree } from '../tree.ts';
import type { Breach, Checking, Doubt } from './breach.ts';
import { cyclesIn } from './cycles.ts';
import { dependenciesOf, type Dependency } from './dependencies.ts';
import { forbiddenDependencies } from './forbidden.ts';
import { matchesOf } from './patterns.ts';
import { type Rule, rulesOf, scopeOf } from './rules.ts';

/** `message` completes a sentence that starts with the file. */
export interface Violation extends Breach {
  rule: string;
  priority: Priority;
  /** Of the rule, the path and the subject. It survives line moves; across a rename, compare rule and subject. */
  fingerprint: string;
}

export interface Violations {
  /** In the order of the rules, and then by path and line. */
  violations: Violation[];
  /** The ids of the rules whose every predicate ran. Inactive rules, and those without a predicate, are in neither list. */
  checked: string[];
  /** Their lack of violations proves nothing. An entry without a rule is about all of them. */
  unchecked: { rule?: string; reason: string }[];
  /** The files in which a rule's violation may have been missed. */
  doubts: (Doubt & { rule: string })[];
}

/** By the id of a rule, what checking all its files gave. A failure is not kept. */
const outcomesIn = remembered(async () => new Map<string, Outcome>());

type Outcome = Pick<Violations, 'violations' | 'doubts'>;

/** Checks the active rules against this generation or overlay. With `paths`, only what lies in those files is found. */
export async function violationsOf(
  context: Context,
  { paths, ids }: { paths?: readonly string[]; ids?: readonly string[] } = {},
): Promise<Violations> {
  const { tree, graph } = context;
  const { rules, unreadable } = await rulesOf(context);
  const result: Violations = { violations: [], checked: [], unchecked: [], doubts: [] };
  if (unreadable) result.unchecked.push({ reason: unreadable });
  const asked = paths && new Set(paths);
  const checkings: Checking[] = [];
  for (const rule of rules) {
    if (!rule.isActive || rule.predicates.length === 0 || ids?.includes(rule.id) === false) continue;
    const governed = tree.where(isSourceFile).filter(({ path }) => rule.governs(path));
    const reason = whyUncheckable(tree, rule, governed);
    if (reason) result.unchecked.push({ rule: rule.id, reason });
    else checkings.push({ context, rule, files: governed.filter(({ path }) => asked?.has(path) ?? true) });
  }

  const known = paths ? new Map<string, Outcome>() : await outcomesIn(context);
  const pending = checkings.filter(({ rule }) => !known.has(rule.id));
  const users = new Set(pending.filter(isAboutTargets).flatMap(({ files }) => files.map(({ path }) => path)));
  const dependencies = groupBy(await dependenciesOf(graph, [...users]), ({ from }) => from);
  for (const checking of checkings) {
    const { id } = checking.rule;
    try {
      const outcome = known.get(id) ?? (await outcomeOf(checking, dependencies));
      // A file that a parser failed on may be read the next time.
      if (!checking.rule.settings.pattern || outcome.doubts.length === 0) known.set(id, outcome);
      result.violations = result.violations.concat(outcome.violations);
      result.doubts = result.doubts.concat(outcome.doubts);
      result.checked.push(id);
    } catch (error) {
      if (!(error instanceof CodeatlasError)) throw error;
      result.unchecked.push({ rule: id, reason: error.message });
    }
  }
  return result;
}

/** The globs of a rule that match no indexed file, by key. A misspelt one would otherwise pass for ever. */
export function unmatchedGlobs(tree: FileTree, { settings }: Rule): { key: string; glob: string }[] {
  const keys = ['paths', 'except', 'forbid', 'allow', 'layers', 'independent'] as const;
  return keys
    .flatMap((key) => (settings[key] ?? []).flat().map((glob) => ({ key, glob })))
    .filter(({ glob }) => !matchesAny(tree, [glob]));
}

function whyUncheckable(tree: FileTree, rule: Rule, governed: readonly FileRecord[]): string | undefined {
  const { forbid, layers, pattern, language } = rule.settings;
  const scope = scopeOf(rule.settings);
  if (!matchesAny(tree, scope)) return `its paths match no indexed file: ${scope.join(', ')}`;
  const isOnlyPattern = pattern && !isAboutTargets({ rule }) && !rule.settings.no_cycles;
  const isReadable = (file: FileRecord): unknown =>
    language ? file.language === language : isOnlyPattern ? grammarOf(file) : languageOf(file.path);
  const readable = isOnlyPattern ? 'TypeScript, JavaScript or Python' : 'a language whose imports are resolved';
  if (!governed.some(isReadable)) return `it governs no file in ${language ?? readable}`;
  if (forbid && !matchesAny(tree, forbid)) {
    return `forbid matches no indexed file: ${forbid.join(', ')}; for an outside package, use forbid_packages`;
  }
  const empty = layers?.find((layer) => !matchesAny(tree, layer));
  if (empty && layers!.filter((layer) => matchesAny(tree, layer)).length < 2) {
    return `a layer matches no indexed file: ${empty.join(', ')}`;
  }
  if (pattern?.some((each) => each.includes(MASK))) return 'its pattern looks like a secret, and was masked as one';
  return undefined;
}

async function outcomeOf(checking: Checking, dependencies: ReadonlyMap<string, Dependency[]>): Promise<Outcome> {
  const { id, priority } = checking.rule;
  const own = checking.files.flatMap(({ path }) => dependencies.get(path) ?? []);
  const { breaches, doubts } = await check(checking, own);
  const unique = new Map(breaches.map((breach) => [`${id}\n${breach.path}\n${breach.subject}`, breach]));
  return {
    violations: [...unique]
      .sort(([, a], [, b]) => compareText(a.path, b.path) || a.line - b.line)
      .map(([key, breach]) => ({ rule: id, priority, ...breach, fingerprint: hash('sha256', key).slice(0, 16) })),
    doubts: [...groupBy(doubts, ({ path }) => path).values()].map(([first]) => ({ rule: id, ...first! })),
  };
}

async function check(
  checking: Checking,
  dependencies: readonly Dependency[],
): Promise<{ breaches: Breach[]; doubts: Doubt[] }> {
  const { no_cycles, pattern = [] } = checking.rule.settings;
  const found = [
    { breaches: isAboutTargets(checking) ? await forbiddenDependencies(checking, dependencies) : [], doubts: [] },
    { breaches: no_cycles && checking.files.length > 0 ? await cyclesIn(checking) : [], doubts: [] },
    { breaches: [] as Breach[], doubts: isAboutTargets(checking) || no_cycles ? await unlinkedIn(checking) : [] },
  ];
  for (const each of pattern) found.push(await matchesOf(checking, each));
  return { breaches: found.flatMap(({ breaches }) => breaches), doubts: found.flatMap(({ doubts }) => doubts) };
}

/** The files of which the graph may lack an import. */
async function unlinkedIn({ context, files }: Checking): Promise<Doubt[]> {
  const unresolved = groupBy(await context.graph.unresolvedImports(), ({ from }) => pathOfId(from));
  return files.flatMap((file) => {
    const { path } = file;
    if (file.status !== 'indexed' || !languageOf(path)) return { path, reason: doubtAbout(file) };
    const site = unresolved.get(path)?.reduce((a, b) => (b.lines[0]! < a.lines[0]! ? b : a));
    return site ? { path, reason: `the import of ${site.name} at line ${site.lines[0]} is unresolved` } : [];
  });
}

function isAboutTargets({ rule: { settings } }: Pick<Checking, 'rule'>): boolean {
  return Boolean(settings.forbid ?? settings.forbid_packages ?? settings.layers ?? settings.independent);
}

function matchesAny(tree: FileTree, globs: readonly string[]): boolean {
  const matches = matcherOf(globs);
  return tree.files.some(({ path }) => matches(path));
}

function isSourceFile({ path }: FileRecord): boolean {
  return isSource(path);
}
