import type { getFeatureTrace, Trace } from '../../../contracts/operations/structure/get-feature-trace.ts';
import { centralityOf } from '../../../graph/analysis/centrality.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { listNote, oneLine } from '../../../graph/answers/views.ts';
import { addEntryPoints } from '../../../graph/features/entries.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { type Group, Grouping } from '../../../graph/features/model.ts';
import { relationsAt } from '../../../graph/features/relations.ts';
import {
  ambiguous,
  breadcrumbOf,
  groupsFor,
  select,
  type Selection,
  selectionOf,
} from '../../../graph/features/selection.ts';
import { chainsOf } from '../../../graph/features/trace.ts';
import { summariesOf } from '../../../graph/summaries/summaries.ts';
import { languageOf } from '../../../languages/registry.ts';
import { entryViews, groupPart, relationView, roomFor } from '../../../graph/features/views.ts';

export async function answerTrace(context: Context, input: InputOf<typeof getFeatureTrace>): Promise<Trace> {
  const [grouping, summaries, centrality] = await Promise.all([
    featuresOf(context),
    summariesOf(context),
    centralityOf(context),
  ]);
  const selection = await select(context, grouping, input.feature, 'feature');
  const feature = subjectOf(grouping, selection, input.feature);
  const { traced, around } = await asOneFeature(context, grouping, feature);
  const start = selection.level === 'function' ? selection.node : undefined;
  const [steps, relations, entries] = await Promise.all([
    chainsOf(context, around, traced, start),
    relationsAt(context, grouping, feature.level),
    entryViews(context, traced.entryPoints.slice(0, start ? 0 : roomFor(context, 6))),
  ]);

  const rankOf = (id: string): number => centrality.files.get(id) ?? 1;
  const members = feature.members.toSorted((a, b) => rankOf(b) - rankOf(a));
  const uses = relations.filter(({ from }) => from === feature.id);
  const usedBy = relations.filter(({ to }) => to === feature.id);
  const ties = (list: typeof relations, end: 'from' | 'to'): Trace['uses'] =>
    list
      .slice(0, roomFor(context, 5))
      .map((each) => ({ ...relationView(each), name: grouping.group(each[end])!.name }));
  const summary = roomFor(context, 2) > 0 ? summaries.get(feature.id) : undefined;
  const some = (texts: readonly string[] = []): string[] =>
    texts.slice(0, roomFor(context, 3)).map((text) => oneLine(text));
  const body = {
    feature: groupPart(feature, new Map(), 160 + roomFor(context, 240)),
    above: breadcrumbOf(grouping, selectionOf(grouping, feature)),
    ...(summary && {
      explanation: {
        model: summary.model,
        text: summary.text,
        inputs: some(summary.inputs),
        outputs: some(summary.outputs),
        checks: some(summary.checks),
      },
    }),
    totals: {
      members: members.length,
      entry_points: traced.entryPoints.length,
      uses: uses.length,
      used_by: usedBy.length,
    },
    members: members.slice(0, roomFor(context, 12)),
    entry_points: entries,
    uses: ties(uses, 'to'),
    used_by: ties(usedBy, 'from'),
    notes: [
      ...partsNote(grouping, feature).slice(0, roomFor(context, 6)),
      ...notesOn(feature).slice(0, roomFor(context, 6)),
      ...(steps.length === 0 ? ['No resolved call starts in it.'] : []),
      ...(!start && steps.some(({ omitted }) => omitted)
        ? ['Chains are cut short. Trace a symbol for the whole of its chain.']
        : []),
    ],
  };
  return context.answer(steps.length, context.pager.window(steps, 25), (shown) => ({ ...body, steps: shown }));
}

/** A feature, or the component or system that is named, or whose folder is. */
function subjectOf(grouping: Grouping, selection: Selection, text: string): Group {
  const own =
    selection.level === 'module' || selection.level === 'function' ? grouping.above(selection.id, 'feature') : [];
  const features = own.length > 0 ? own : groupsFor(grouping, selection, 'feature');
  if (features.length > 1) {
    const isItsFolder = ({ folder }: Group): boolean => selection.level === 'folder' && folder === selection.id;
    const whole =
      selection.group ??
      [...grouping.components, ...grouping.systems].find(
        (group) => isItsFolder(group) && grouping.below(group, 'feature').length === features.length,
      );
    if (whole) return whole;
    throw ambiguous(text, features);
  }
  if (features[0]) return features[0];
  const advice = 'it is not product code, and no feature claims it. get_related follows its calls.';
  throw new TargetMissed({ target: oneLine(text), reason: 'unsuitable', advice, candidates: [] });
}

/** A chain stays within one feature, so the features of a component or system are merged for it. */
async function asOneFeature(
  context: Context,
  grouping: Grouping,
  group: Group,
): Promise<{ traced: Group; around: Grouping }> {
  if (group.level === 'feature') return { traced: group, around: grouping };
  const parts = grouping.below(group, 'feature');
  const traced: Group = {
    ...group,
    level: 'feature',
    members: parts.flatMap(({ members }) => members),
    entryPoints: parts.flatMap(({ entryPoints }) => entryPoints.filter(({ kind }) => kind === 'named')),
  };
  // What its features use of each other is no way into the whole.
  await addEntryPoints(context, new Grouping([traced], grouping.revision));
  const others = grouping.features.filter((each) => !parts.includes(each));
  return { traced, around: new Grouping([traced, ...others], grouping.revision) };
}

function partsNote(grouping: Grouping, group: Group): string[] {
  const ids = group.level === 'feature' ? [] : grouping.below(group, 'feature').map(({ id }) => id);
  return listNote(`The ${group.level} is traced as a whole. Its features`, ids);
}

function notesOn({ missing, connects, files, anchors }: Group): string[] {
  const dangling = connects.filter(({ to }) => !to).map(({ name }) => name);
  return [
    ...listNote('Saved members that are gone', missing),
    ...listNote('Declared connections that name no one feature', dangling),
    ...listNote(
      'Calls are not resolved in the language of',
      files.filter((path) => !languageOf(path)),
    ),
    ...anchors.flatMap(({ path, line, notes }) => (notes ? [`Note at ${path}:${line}: ${oneLine(notes)}`] : [])),
  ];
}
