import { type Clause, type Decision, isInForce } from '../../../contracts/decisions.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type * as operations from '../../../contracts/operations/intent/decisions.ts';
import type { CodeView } from '../../../contracts/operations/intent/shapes.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { namedId } from '../../../graph/features/model.ts';
import { groupsFor, select } from '../../../graph/features/selection.ts';
import { outcomeOf } from '../../../graph/intent/checks.ts';
import { type FoundPin, isAbout, placedDecisions, seenDecisions } from '../../../graph/intent/decisions.ts';
import type { FoundMention } from '../../../graph/intent/mentions.ts';
import { successionIn } from './succession.ts';
import { withId } from './writing.ts';

const SHORTEST_ENTRY_BYTES = 150;

export async function getDecisions(
  context: Context,
  { id, version, status, target }: InputOf<typeof operations.getDecisions>,
): Promise<FoundOf<typeof operations.getDecisions>> {
  const seen = await seenDecisions(context);
  const isWanted = (decision: Decision): boolean =>
    status === undefined || status === 'in_force'
      ? isInForce(decision) || (status === undefined && decision.status === 'proposed')
      : status === 'all' || decision.status === status;
  const rank = (decision: Decision): number => (isInForce(decision) ? 0 : decision.status === 'proposed' ? 1 : 2);
  let found = id ? [withId(seen, id, 'decision')] : seen.filter(isWanted).reverse();
  found.sort((a, b) => rank(a) - rank(b));
  if (version && !id) throw new CodeatlasError('invalid_input', 'get_decisions: a version needs an id.');
  if (version && version > found[0]!.versions.length)
    throw new CodeatlasError('invalid_input', `${id} has no version ${version}.`);
  if (target) found = await about(context, found, target);
  const window = await decisionViews(context, context.pager.window(found, SHORTEST_ENTRY_BYTES), version);
  return context.answer(found.length, window, (decisions) => ({ decisions }));
}

export async function decisionViews(
  context: Context,
  decisions: readonly Decision[],
  version?: number,
): Promise<operations.DecisionView[]> {
  if (decisions.length === 0) return [];
  const [seen, { obstacleTo }] = await Promise.all([seenDecisions(context), successionIn(context)]);
  const drafts = decisions.map((decision) => ({ ...decision, versions: decision.versions.slice(0, version) }));

  async function clauseView({ text, check }: Clause<FoundMention>): Promise<operations.ClauseView> {
    if (!check) return { text };
    const code = ('symbol' in check ? [check.symbol] : [check.from, check.to]).map(mentionView);
    return { text, check: { kind: check.kind, code, ...(await outcomeOf(context, check)) } };
  }

  const views: operations.DecisionView[] = [];
  for (const [index, decision] of (await placedDecisions(context, drafts)).entries()) {
    const { id, status, title, behaviour, rationale, feature, replaces, author, events } = decision;
    const latest = decisions[index]!.versions.length;
    const isLatest = decision.version === latest;
    views.push({
      id,
      version: decision.version,
      latest_version: latest,
      status,
      in_force: decision.isInForce && isLatest,
      title,
      behaviour,
      rationale,
      feature: feature && pinView(feature),
      governs: decision.governs.map(pinView),
      steps: decision.steps.map(({ text, symbol }) => ({ text, symbol: symbol && mentionView(symbol) })),
      constraints: await Promise.all(decision.constraints.map(clauseView)),
      prohibitions: await Promise.all(decision.prohibitions.map(clauseView)),
      replaces: seen.find((each) => each.id === replaces)?.id,
      replaced_by: seen.find((each) => each.events[0]?.status === 'approved' && each.versions.at(-1)!.replaces === id)
        ?.id,
      obstacle: status === 'proposed' && isLatest ? obstacleTo(feature?.pin, replaces, seen) : undefined,
      author,
      events,
    });
  }
  return views;
}

async function about(context: Context, decisions: readonly Decision[], text: string): Promise<Decision[]> {
  const grouping = await featuresOf(context);
  const selection = await select(context, grouping, text, 'feature').catch((error: unknown) => {
    const ids = [text, namedId('feature', text)];
    const ofAbsentFeature = decisions.filter(({ feature }) => feature && ids.includes(feature.id));
    if (error instanceof TargetMissed && ofAbsentFeature.length > 0) return ofAbsentFeature;
    throw error;
  });
  if (Array.isArray(selection)) return selection;
  const features = groupsFor(grouping, selection, 'feature');
  const ids = selection.group
    ? grouping.below(selection.group, 'feature').flatMap(({ members }) => members)
    : [selection.id];
  const placed = await placedDecisions(context, decisions);
  return decisions.filter((_, index) => {
    const decision = placed[index]!;
    return features.some(({ id }) => id === decision.feature?.now?.id) || ids.some((id) => isAbout(decision, id));
  });
}

function pinView({ pin, state, now, isChanged }: FoundPin): CodeView {
  const isPlanned = state === 'gone' && pin.type === 'Feature' && pin.paths.length === 0;
  return { named: pin.id, state: isPlanned ? 'planned' : state, now, changed: isChanged };
}

function mentionView({ name, pin, state, now, isChanged }: FoundMention): CodeView {
  return { named: pin?.id ?? name, state, now, changed: isChanged };
}
