import type {
  FeatureList,
  getRelation,
  listFeatures,
  RelationProof,
  Saved,
  saveFeatures,
} from '../../../contracts/operations/structure/features.ts';
import type { editGrouping } from '../../../contracts/operations/structure/map.ts';
import { countEdges } from '../../../graph/analysis/file-graph.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { planEdit } from '../../../graph/features/edit.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { edgesBetween, relationsAt } from '../../../graph/features/relations.ts';
import { type Author, commitSave, planSave } from '../../../graph/features/save.ts';
import { groupsFor, nameOf, select } from '../../../graph/features/selection.ts';
import { discoveredAmong } from '../../../graph/summaries/discovered.ts';
import { summariesOf } from '../../../graph/summaries/summaries.ts';
import { groupPart, proofOf } from '../../../graph/features/views.ts';

const LISTED_DESCRIPTION = 100;

export async function answerFeatures(context: Context, input: InputOf<typeof listFeatures>): Promise<FeatureList> {
  const [grouping, summaries] = await Promise.all([featuresOf(context), summariesOf(context)]);
  const within = input.within && (await select(context, grouping, input.within, 'system'));
  const selected = within ? groupsFor(grouping, within, 'feature') : grouping.features;
  const discovered = (input.source ?? 'model') === 'model' ? discoveredAmong(selected, grouping, summaries) : [];
  const features = selected
    .filter(({ source }) => source === (input.source ?? source))
    .sort((a, b) => Number(a.source === 'derived') - Number(b.source === 'derived'));
  const all = [...features, ...discovered];
  const window = context.pager.window(all).map((feature) =>
    'id' in feature
      ? {
          ...groupPart(feature, summaries, LISTED_DESCRIPTION),
          ...(feature.missing.length > 0 && { missing: feature.missing.length }),
        }
      : feature,
  );
  return context.answer(all.length, window, (shown) => ({
    revision: grouping.revision,
    features: shown.filter((item) => 'id' in item),
    ...(discovered.length > 0 && {
      discovered: { total: discovered.length, features: shown.filter((item) => 'paths' in item) },
    }),
  }));
}

export async function answerRelation(context: Context, input: InputOf<typeof getRelation>): Promise<RelationProof> {
  const grouping = await featuresOf(context);
  const from = await select(context, grouping, input.from, 'feature');
  const to = await select(context, grouping, input.to, from.group?.level ?? 'feature');
  const edges = await edgesBetween(context, from, to);
  const relations = from.group ? await relationsAt(context, grouping, from.group.level) : [];
  const declared = relations.find((each) => each.from === from.id && each.to === to.id)?.declared;
  const totals = countEdges(edges);
  return context.answer(edges.length, context.pager.window(edges).map(proofOf), (shown) => ({
    from: nameOf(from),
    to: nameOf(to),
    ...(declared && { declared }),
    totals,
    edges: shown,
  }));
}

export async function answerSave(call: Call, input: InputOf<typeof saveFeatures>): Promise<Saved> {
  const located = await call.locate(input.repo);
  const plan = await call.read(located, (context) => planSave(context, input, authorOf(call)));
  await commitSave(call, plan);
  return call.read(located, async (context) => {
    const grouping = await featuresOf(context);
    const saved = plan.groups.flatMap(({ id }) => grouping.group(id) ?? []).map((group) => groupPart(group, new Map()));
    const page = { total: saved.length, offset: 0, count: saved.length };
    return { repository: context.header, page, revision: grouping.revision, saved, removed: plan.removed };
  });
}

export async function answerEdit(
  call: Call,
  input: InputOf<typeof editGrouping>,
): Promise<FoundOf<typeof editGrouping>> {
  const located = await call.locate(input.repo);
  await commitSave(call, await call.read(located, (context) => planEdit(context, input, authorOf(call))));
  return call.read(located, async (context) => {
    const { revision } = await featuresOf(context);
    return context.answer(0, [], () => ({ revision }));
  });
}

function authorOf({ session }: Call): Author {
  const { kind, name } = session.actor ?? { kind: 'agent', name: 'agent' };
  return { source: kind, author: name };
}
