import type * as z from 'zod';
import { CodeatlasError, refuse } from '../../../../contracts/errors.ts';
import { pathOfId } from '../../../../contracts/graph.ts';
import { refusalOf } from '../../../../contracts/operation.ts';
import type { confirmFeature } from '../../../../contracts/operations/reasoning/discover-feature.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../../graph/answers/context.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { namedId } from '../../../../graph/features/model.ts';
import { commitSave, planSave } from '../../../../graph/features/save.ts';
import { nodeMap } from '../../../../graph/nodes.ts';
import type { Summarizer } from '../../summarizer.ts';
import { type Proposal, proposalsOf, standingsOf } from './proposals.ts';

export async function answerConfirm(
  _summarizer: Summarizer,
  call: Call,
  { proposal: id, name, without = [], repo }: InputOf<typeof confirmFeature>,
): Promise<z.output<typeof confirmFeature.output>> {
  const { actor = { kind: 'agent', name: 'agent' } } = call.session;
  const refusal = refusalOf({ scope: 'write', kind: actor.kind, is_restricted: false }, call.operation);
  if (refusal) throw new CodeatlasError('forbidden', refusal);
  const located = await call.locate(repo);
  const sight = call.sightOf(located.repository);
  const proposal = /^[\da-f]+$/.test(id) ? await proposalsOf(call, located.repository).get(id) : undefined;
  if (!proposal?.members.every((member) => sight.sees(pathOfId(member.id)))) {
    const message = `There is no proposal ${JSON.stringify(oneLine(id))}. Old ones are forgotten: run discover_feature again.`;
    throw new CodeatlasError('not_found', message);
  }
  const stray = without.find((each) => !proposal.members.some((member) => member.id === each));
  if (stray) refuse(`${JSON.stringify(oneLine(stray))} is not the id of a member of this proposal.`);
  const members = proposal.members.filter((member) => !without.includes(member.id));
  if (members.length === 0) refuse('A feature needs at least one member.');

  const plan = await call.read(located, async (context) => {
    const { revision, features } = await featuresOf(context);
    const wanted = namedId('feature', name);
    const taken = features.find(
      (each) => each.id === wanted || (each.nameSource !== 'derived' && namedId('feature', each.name) === wanted),
    );
    if (taken) refuse(`${taken.id} has that name already. Choose another, or change that feature with save_features.`);
    await requireUnmoved(context, members);
    const group = {
      name,
      description: proposal.description,
      members: members.map((member) => member.id),
      entry_points: members.filter(({ role }) => role === 'entry').map((member) => member.id),
    };
    return planSave(context, { revision, groups: [group] }, { source: 'person', author: actor.name });
  });
  await commitSave(call, plan);
  const [saved] = plan.groups;
  return call.read(located, async (context) => {
    const { revision } = await featuresOf(context);
    return { repository: context.header, id: saved!.id, name, members: saved!.members, revision };
  });
}

/** Edits and saves elsewhere do not matter, and neither does a member that only moved down its file. */
async function requireUnmoved(context: Context, members: Proposal['members']): Promise<void> {
  const nodes = await nodeMap(
    context.graph,
    members.map(({ id }) => id),
  );
  const standings = await standingsOf(context, [...nodes.values()]);
  for (const { id, body, features } of members) {
    const now = standings.get(id);
    // The proposer may have seen features that this caller does not, so only a new claim counts.
    const claim = now?.features.find((each) => !features.includes(each));
    const change = !now ? 'is gone' : now.body !== body ? 'has changed' : claim && `has joined ${claim}`;
    if (change) refuse(`${id} ${change} since the proposal, so nothing was saved. Run discover_feature again.`);
  }
}
