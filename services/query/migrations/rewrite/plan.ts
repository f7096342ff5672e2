import { keyOfId, pathOfId } from '../../../../contracts/graph.ts';
import type { FileEdits } from '../../../../contracts/migrations.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { groupBy } from '../../../../graph/collections.ts';
import { FileDraft } from './draft.ts';
import { occurrencesIn } from './occurrences.ts';
import { meaningsOf } from './probes.ts';
import type { Target } from './target.ts';
import { type Edits, type Outcome, placeOf, type Spot, Trials } from './trials.ts';

/** A place that is left to a person. */
export interface Manual {
  path: string;
  line: number;
  column?: number;
  reason: string;
}

export interface Plan {
  files: FileEdits[];
  manual: Manual[];
}

/**
 * The edits to one consumer. They are proved before they are given: with them, the files must link as they do now, but
 * for the new name. Where they do not, a more careful form is tried, and at last the place is left to a person.
 */
export async function planOf(
  context: Context,
  target: Target,
  paths: readonly string[],
  passing: ReadonlySet<string>,
): Promise<Plan> {
  if (paths.length === 0) return { files: [], manual: [] };
  const texts = await context.graph.sources(paths);
  const spots = paths
    .flatMap((path) => occurrencesIn(texts.get(path)!, path, target.oldName).map((each) => ({ ...each, path })))
    .map((each, id): Spot => ({ ...each, id }));
  const trials = new Trials(context, texts, target.oldName);
  const original = await trials.run(new Map());
  const meanings = await meaningsOf(trials, target, spots, original.uses);
  const spotsIn = groupBy(spots, ({ path }) => path);
  const drafts = paths.map(
    (path) => new FileDraft(path, texts.get(path)!, spotsIn.get(path) ?? [], target, meanings, passing.has(path)),
  );

  for (;;) {
    const edits: Edits = new Map(drafts.flatMap((draft) => draft.edits()));
    const outcome = await trials.run(edits);
    const faults = faultsOf(original, outcome, target);
    if (faults.size > 0 && retreat(drafts, faults, original)) continue;

    const draftOf = new Map(drafts.map((draft) => [draft.path, draft]));
    const left = outcome.uses
      .filter(({ name }) => target.isNamedBy(name))
      .flatMap(({ path, line, kind }) => {
        const reason = draftOf.get(path)!.reasonAt(line, kind);
        return reason ? { path, line, reason } : [];
      });
    const files = [...groupBy([...edits], ([{ path }]) => path)].map(([path, own]) => ({
      path,
      hash: context.tree.file(path)!.hash,
      edits: own.map(([{ line, column }, text]) => ({ line, column, text })),
    }));
    return { files, manual: [...left, ...drafts.flatMap((draft) => draft.doubts())] };
  }
}

/** The lines that link otherwise than before, by path. A file that no longer parses has the line 0. */
function faultsOf(original: Outcome, outcome: Outcome, target: Target): Map<string, number[]> {
  const now = new Set(outcome.uses.map((use) => `${placeOf(use)} ${use.name}`));
  const faults: { path: string; line: number }[] = [...outcome.broken].map((path) => ({ path, line: 0 }));
  for (const use of original.uses) {
    const names = [use.name, target.successorOf(use.name)];
    // In a chain that is renamed in part, what is left is listed by itself.
    const isJudged = target.isNamedBy(use.name) || !target.isOnTheWay(use.name);
    if (isJudged && !names.some((name) => now.has(`${placeOf(use)} ${name}`))) faults.push(use);
  }
  for (const path of original.links.keys()) {
    const [before, after] = [original, outcome].map(
      ({ links }) =>
        new Set(
          links
            .get(path)!
            .edges.filter(({ to }) => !keyOfId(to))
            .flatMap(({ to, lines }) => lines.map((line) => `${line} ${to}`)),
        ),
    );
    const changed = [...before!, ...after!].filter((link) => before!.has(link) !== after!.has(link));
    faults.push(...changed.map((link) => ({ path, line: parseInt(link) })));
  }
  return new Map([...groupBy(faults, ({ path }) => path)].map(([path, own]) => [path, own.map(({ line }) => line)]));
}

/** Takes the smallest step back that may mend the faults, and tells whether there was one. */
function retreat(drafts: readonly FileDraft[], faults: ReadonlyMap<string, number[]>, original: Outcome): boolean {
  const imported = new Set(
    [...faults.keys()].flatMap((path) => original.links.get(path)!.edges.map(({ to }) => pathOfId(to))),
  );
  const faulty = drafts.filter(({ path }) => faults.has(path));
  const steps: [readonly FileDraft[], (draft: FileDraft) => boolean][] = [
    // A file may take the name from another, which must then keep it.
    [drafts.filter(({ path }) => faults.has(path) || imported.has(path)), (draft) => draft.keepBinding()],
    [faulty, (draft) => draft.giveUp(faults.get(draft.path)!)],
    [drafts, (draft) => draft.keepBinding()],
    [faulty, (draft) => draft.giveUp()],
    [drafts, (draft) => draft.giveUp()],
  ];
  return steps.some(([some, step]) => some.map(step).includes(true));
}
