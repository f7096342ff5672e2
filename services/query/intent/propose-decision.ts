import type { Clause, Decision, DecisionVersion, Mention } from '../../../contracts/decisions.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type * as operations from '../../../contracts/operations/intent/decisions.ts';
import type { Pin } from '../../../contracts/pins.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { namedId } from '../../../graph/features/model.ts';
import { groupsFor, select } from '../../../graph/features/selection.ts';
import { isSeen, seenDecisions } from '../../../graph/intent/decisions.ts';
import { pinOfGroup, placeOfGroup } from '../../../graph/intent/groups.ts';
import { type MentionKind, partNamed, pinOfPart } from '../../../graph/intent/mentions.ts';
import { pinOf } from '../../../graph/intent/pins.ts';
import { decisionViews } from './get-decisions.ts';
import { successionIn, updateDecisions } from './succession.ts';
import { forbidden, newId, provenanceOf, withId, writing } from './writing.ts';

const MAX_PROPOSALS = 100;
const MAX_VERSIONS = 30;
const MAX_SUGGESTED = 8;

type Input = InputOf<typeof operations.proposeDecision>;

export function proposeDecision(call: Call, input: Input): Promise<unknown> {
  if (input.new_feature && !input.feature)
    throw new CodeatlasError('invalid_input', 'propose_decision: new_feature needs a feature.');
  return writing(call, async (context) => {
    const named = input.feature === undefined ? undefined : await featureOf(context, input.feature, input.new_feature);
    const draft = await versionOf(context, input);
    const { isSameFeature, obstacleTo } = await successionIn(context);
    let proposal: Decision;

    function proposalAmong(seen: readonly Decision[]): Decision {
      const version = { ...draft, replaces: input.replaces && withId(seen, input.replaces, 'decision').id };
      const revised = input.revises === undefined ? undefined : withId(seen, input.revises, 'decision');
      if (revised) requireRevisable(revised, version);
      if (revised && named && !isSameFeature(named, revised.feature))
        throw new CodeatlasError(
          'invalid_input',
          `A revision keeps the feature of ${revised.id}. Propose a new decision for another.`,
        );
      const feature = revised ? revised.feature : named;
      const obstacle = obstacleTo(feature, version.replaces, seen);
      if (obstacle) throw new CodeatlasError('invalid_input', `This cannot be proposed: ${obstacle}`);

      const saysTheSame = ({ versions }: Decision): boolean => contentOf(versions.at(-1)!) === contentOf(version);
      if (revised) return saysTheSame(revised) ? revised : { ...revised, versions: [...revised.versions, version] };
      const open = seen.filter(({ status }) => status === 'proposed');
      const same = open.find((each) => isSameFeature(each.feature, feature) && saysTheSame(each));
      if (same) return same;
      if (open.length >= MAX_PROPOSALS)
        throw new CodeatlasError('limit_exceeded', `${MAX_PROPOSALS} proposals wait for a person already.`);
      // The time keeps it apart from a hidden one that began with the same content.
      const id = newId('D', [contentOf(version), version.author.at], seen);
      return { id, feature, versions: [version], status: 'proposed', events: [] };
    }

    return async () => {
      await updateDecisions(context, (seen) => {
        proposal = proposalAmong(seen);
        // What names a hidden path is stored for nobody, as its author could not read it.
        return isSeen(proposal, context.sight) ? [proposal] : [];
      });
      return async (now) => ({ decision: (await decisionViews(now, [proposal]))[0]! });
    };
  });
}

function requireRevisable({ id, status, versions }: Decision, { author }: DecisionVersion): void {
  if (status !== 'proposed')
    throw new CodeatlasError('invalid_input', `${id} is ${status}, so its text is locked. Propose a new decision.`);
  if (author.kind !== 'person' && versions.at(-1)!.author.kind === 'person')
    throw forbidden(`A person wrote ${id}, so an agent cannot revise it.`);
  if (versions.length >= MAX_VERSIONS)
    throw new CodeatlasError('limit_exceeded', `${id} has ${MAX_VERSIONS} versions. Propose a new decision.`);
}

function contentOf(version: DecisionVersion): string {
  return JSON.stringify(version, (field, value: unknown) =>
    field === 'body' || field === 'author' ? undefined : value,
  );
}

/** A mistyped name must not make a new feature, beside the decision in force for the real one. */
async function featureOf(context: Context, text: string, isNew: boolean | undefined): Promise<Pin> {
  const grouping = await featuresOf(context);
  const id = namedId('feature', text.replace(/^feature:/, ''));
  try {
    const selection = await select(context, grouping, text, 'feature');
    if (selection.group?.level === 'feature') return pinOfGroup(selection.group);
    throw new TargetMissed({
      target: text,
      reason: 'unsuitable',
      advice: `it names a ${selection.level}, and a feature is needed. Other code goes into governs.`,
      candidates: groupsFor(grouping, selection, 'feature').slice(0, MAX_SUGGESTED).map(placeOfGroup),
    });
  } catch (error) {
    if (!(error instanceof TargetMissed)) throw error;
    // It is gone, or still planned.
    const absent = (await seenDecisions(context)).findLast(({ feature }) => feature?.id === id || feature?.id === text);
    if (absent) return absent.feature!;
    if (isNew) return { id, type: 'Feature', name: text.replace(/^feature:/, ''), paths: [] };
    if (error.miss.reason !== 'unknown') throw error;
    throw new TargetMissed({ ...error.miss, advice: 'list_features names the features, and new_feature plans one.' });
  }
}

async function versionOf(context: Context, input: Input): Promise<DecisionVersion> {
  const { title, behaviour, rationale, governs = [], steps = [], constraints = [], prohibitions = [] } = input;

  async function mentionOf(name: string, kind: MentionKind): Promise<Mention> {
    try {
      return { name, pin: await pinOfPart(context, await partNamed(context, name, kind)) };
    } catch (error) {
      if (error instanceof TargetMissed && error.miss.reason !== 'ambiguous') return { name };
      throw error;
    }
  }

  async function clauseOf({ text, check }: operations.ClauseInput): Promise<Clause> {
    if (!check) return { text };
    if ('symbol' in check) return { text, check: { ...check, symbol: await mentionOf(check.symbol, 'symbol') } };
    return {
      text,
      check: { ...check, from: await mentionOf(check.from, 'part'), to: await mentionOf(check.to, 'part') },
    };
  }

  return {
    title,
    behaviour,
    rationale,
    governs: await inTurn(governs, async (text) =>
      pinOf(context, await requireTarget(context, text, ['symbol', 'file', 'folder'])),
    ),
    steps: await inTurn(steps, async ({ text, symbol }) => ({
      text,
      symbol: symbol === undefined ? undefined : await mentionOf(symbol, 'symbol'),
    })),
    constraints: await inTurn(constraints, clauseOf),
    prohibitions: await inTurn(prohibitions, clauseOf),
    author: provenanceOf(context),
  };
}

/** So the first miss is the one that is told. */
async function inTurn<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}
