import { counted, renderLines } from '../../../../contracts/operations/answer.ts';
import { actorLabel } from '../../../../contracts/operations/intent/active-annotations.ts';
import { decisionLines } from '../../../../contracts/operations/intent/decisions.ts';
import { quoted } from '../../../../contracts/operations/intent/shapes.ts';
import { PRIORITIES } from '../../../../contracts/rules.ts';
import { adrsOf } from '../../../../graph/adrs/adrs.ts';
import { adrsAbout } from '../../../../graph/adrs/subjects.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { distinct } from '../../../../graph/collections.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { isAbout, placedDecisions, seenDecisions } from '../../../../graph/intent/decisions.ts';
import { annotationsOn } from '../../../../graph/intent/subjects.ts';
import { annotationThreads } from '../../../../graph/intent/threads.ts';
import { bearsOn } from '../../../../graph/rules/brief.ts';
import { rulesOf } from '../../../../graph/rules/rules.ts';
import { violationsOf } from '../../../../graph/rules/violations.ts';
import { folderOf, isWithin } from '../../../../graph/tree.ts';
import { placeInWords } from '../../intent/annotation-views.ts';
import { listChangeTasks } from '../../intent/change-tasks.ts';
import { decisionViews } from '../../intent/get-decisions.ts';
import { type Entry, entry, REQUIRED, type Section } from '../fit.ts';
import type { Work } from './work.ts';

const GUIDE = /(?:^|\/)(?:AGENTS|CLAUDE|CONTRIBUTING)\.(?:md|rst)$/i;

export async function ruleSection(work: Work): Promise<Section> {
  const { context, reading } = work;
  const paths = pathsOf(work);
  const { rules: all, unreadable } = await rulesOf(context);
  const rules = all.filter((rule) => rule.isActive && paths.some((path) => bearsOn(rule, path)));
  const { violations } = await violationsOf(context, { paths, ids: rules.map(({ id }) => id) });
  const { forbidden, paths: named } = reading.task;
  const banned = [
    ...named.flatMap(({ role, label }) => (role === 'forbidden' ? label : [])),
    ...forbidden.names,
    ...forbidden.roles,
  ];
  const guides = context.tree.files
    .map(({ path }) => path)
    .filter((guide) => GUIDE.test(guide))
    .filter((guide) => paths.some((path) => isWithin(path, folderOf(guide.replace(/^(?:\.github|docs)\//, '')))));
  const entries = [
    ...(banned.length > 0 ? [entry(`The task says not to change: ${banned.join(', ')}`, REQUIRED)] : []),
    ...(unreadable ? [entry(`Could not read the rules: ${unreadable}.`, 5)] : []),
    ...rules.map(({ id, priority, path, line, text }, index) => {
      const broken = violations.filter(({ rule }) => rule === id);
      const [first] = broken;
      const warning = first
        ? ` Broken here ${counted(broken.length, 'time')}, so do not copy ${first.path}:${first.line}.`
        : '';
      const rank = 9 + 8 * PRIORITIES.indexOf(priority) + index / 2;
      return entry(id, rank, `- ${id} [${priority}] ${path}:${line}: ${oneLine(text, Infinity)}${warning}`);
    }),
    ...(guides.length > 0 ? [entry(`The repository's own guidance: ${guides.join(', ')}`, 32)] : []),
  ];
  return { key: 'rules', title: 'Rules', entries, more: 'get_rules' };
}

/** Those in force alone: a proposal binds nobody, and an agent may have written it. */
export async function decisionSection(work: Work): Promise<Section> {
  const { context, places } = work;
  const paths = pathsOf(work);
  const seen = await seenDecisions(context);
  const placed = await placedDecisions(context, seen);
  const grouping = placed.some(({ feature }) => feature) ? await featuresOf(context) : undefined;
  const features = new Set(places.flatMap(({ id }) => grouping?.featuresHolding(id) ?? []).map(({ id }) => id));
  const bearing = seen.filter((_, index) => {
    const decision = placed[index]!;
    const { feature, governs, steps, constraints, prohibitions } = decision;
    const checked = [...constraints, ...prohibitions].flatMap(({ check }) =>
      !check ? [] : 'symbol' in check ? check.symbol : check.from,
    );
    const isChecked = checked.some(
      ({ now }) => now && (features.has(now.id) || paths.some((path) => isWithin(path, now.path))),
    );
    // One that names no code is about all of it.
    const isGeneral = !feature && governs.length + checked.length === 0 && steps.every(({ symbol }) => !symbol);
    const isHere = features.has(feature?.now?.id ?? '') || paths.some((path) => isAbout(decision, path));
    return decision.isInForce && (isHere || isChecked || isGeneral);
  });
  const decisions = (await decisionViews(context, bearing)).map((view, index): Entry => {
    const forms = [
      { text: `- ${view.id}, in force: ${view.title}`, rank: 7 + index },
      { text: `- ${renderLines(decisionLines(view))}`, rank: 19 + 4 * index },
    ];
    return { label: view.id, forms };
  });
  const accepted = (await adrsOf(context)).filter(({ status }) => status === 'accepted');
  const adrs = (await adrsAbout(context, accepted, paths)).map(({ path, title, decision }, index) =>
    entry(
      path,
      29 + 5 * index,
      `- ${path}, an accepted ADR: ${oneLine(title)}${decision ? `. ${oneLine(decision, 300)}` : ''}`,
    ),
  );
  return { key: 'decisions', title: 'Decisions', entries: [...decisions, ...adrs], more: 'get_decisions' };
}

export async function noteSection(work: Work, ownTask: string | undefined): Promise<Section> {
  const { context, places } = work;
  const { call, repository, sight } = context;
  const paths = pathsOf(work);
  const threads = sight.level === 'code' ? await annotationThreads(call.store.records, repository.identity) : [];
  const groups = threads.length > 0 ? await featuresOf(context) : undefined;
  const subjects = [
    ...places.map(({ id }) => ({ id, withSurroundings: true })),
    ...places.flatMap(({ id }) => groups?.featuresHolding(id) ?? []).map(({ id }) => ({ id })),
  ];
  const notes = (await annotationsOn(context, threads, subjects))
    .toSorted((a, b) => Number(b.author.kind === 'person') - Number(a.author.kind === 'person'))
    .map((note, index): Entry => {
      const head = `- ${note.id} ${placeInWords(note)} [${note.type} by ${actorLabel(note.author)}]`;
      const rank = (note.author.kind === 'person' ? 14 : 27) + 2 * index;
      const texts = distinct([oneLine(note.text, 200), note.text]);
      return {
        label: note.id,
        forms: texts.map((text, size) => ({ text: `${head}\n${quoted(text)}`, rank: rank + 20 * size })),
      };
    });
  const tasks = (await listChangeTasks(context, {})).tasks
    .filter(({ id, edges }) => id !== ownTask && edges.some(({ path }) => paths.includes(path)))
    .map(({ id, status, from, to }, index) =>
      entry(
        id,
        33 + 3 * index,
        `- Change task ${id} (${status}) removes the dependency of ${from.id} on ${to.id}. Do not add to it.`,
      ),
    );
  return { key: 'notes', title: 'Notes', entries: [...notes, ...tasks], more: 'list_annotations' };
}

/** The files that may change, with those that the task names and that do not exist yet. */
function pathsOf({ places, reading }: Work): string[] {
  const named = reading.task.paths.flatMap(({ role, places: meant }) => (role === 'required' ? meant : []));
  return distinct([...places.map(({ path }) => path), ...named]);
}
