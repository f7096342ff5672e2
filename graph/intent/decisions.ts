import {
  type Check,
  type Clause,
  type Decision,
  type DecisionVersion,
  isInForce,
  type Mention,
  type Step,
} from '../../contracts/decisions.ts';
import { pathOfId } from '../../contracts/graph.ts';
import type { Pin } from '../../contracts/pins.ts';
import type { Context } from '../answers/context.ts';
import type { Sight } from '../answers/sight.ts';
import { type FoundMention, findMention } from './mentions.ts';
import { follow, isInside, seesAll, type Whereabouts } from './pins.ts';

/** The latest version of a decision, with the code that it names as it is in this checkout. */
export interface PlacedDecision
  extends Omit<Decision, 'feature'>, Omit<DecisionVersion, 'governs' | 'steps' | 'constraints' | 'prohibitions'> {
  version: number;
  isInForce: boolean;
  /** `feature.now.id` is a group's id in `featuresOf`. One that is not built yet has no `now`. */
  feature?: FoundPin;
  governs: FoundPin[];
  steps: Step<FoundMention>[];
  /** `outcomeOf` in checks.ts tells whether a check holds. */
  constraints: Clause<FoundMention>[];
  prohibitions: Clause<FoundMention>[];
}

export interface FoundPin extends Whereabouts {
  pin: Pin;
}

/** Of every status, oldest first. There are none at the level `metadata`, which is not the same as none made. */
export async function decisionsOf(context: Context): Promise<PlacedDecision[]> {
  return placedDecisions(context, await seenDecisions(context));
}

export async function seenDecisions({ call, repository, sight }: Context): Promise<Decision[]> {
  const record = await call.store.records.get('decisions', repository.identity);
  return (record?.decisions ?? []).filter((decision) => isSeen(decision, sight));
}

export function isSeen({ feature, versions }: Decision, sight: Sight): boolean {
  // Code that is still to be written has no pin, but its name may hold a path.
  const planned = versions.flatMap(mentionsIn).filter(({ name, pin }) => !pin && /\/|::/.test(name));
  return (
    seesAll(sight, [...(feature ? [feature] : []), ...versions.flatMap(pinsIn)]) &&
    planned.every(({ name }) => sight.sees(pathOfId(name).replace(/^(\.*\/)+/, '') || name))
  );
}

export async function placedDecisions(context: Context, decisions: readonly Decision[]): Promise<PlacedDecision[]> {
  const places = await follow(
    context,
    decisions.flatMap(({ feature, versions }) => [...(feature ? [feature] : []), ...pinsIn(versions.at(-1)!)]),
  );
  const foundPin = (pin: Pin): FoundPin => ({ pin, ...places.get(pin)! });

  const all: PlacedDecision[] = [];
  for (const decision of decisions) {
    const latest = decision.versions.at(-1)!;
    const mentions = new Map<Mention, FoundMention>();
    const symbols = new Set(symbolsIn(latest));
    for (const mention of mentionsIn(latest)) {
      const pinned = mention.pin && places.get(mention.pin);
      mentions.set(mention, await findMention(context, mention, pinned, symbols.has(mention) ? 'symbol' : 'part'));
    }
    const found = (mention: Mention): FoundMention => mentions.get(mention)!;
    const foundClause = ({ text, check }: Clause): Clause<FoundMention> => ({
      text,
      check: check && mapCheck(check, found),
    });
    all.push({
      ...decision,
      ...latest,
      version: decision.versions.length,
      isInForce: isInForce(decision),
      feature: decision.feature && foundPin(decision.feature),
      governs: latest.governs.map(foundPin),
      steps: latest.steps.map(({ text, symbol }) => ({ text, symbol: symbol && found(symbol) })),
      constraints: latest.constraints.map(foundClause),
      prohibitions: latest.prohibitions.map(foundClause),
    });
  }
  return all;
}

/** Whether it names this file or symbol, something around it or something in it. Its feature does not count. */
export function isAbout({ governs, steps }: PlacedDecision, id: string): boolean {
  return [...governs, ...steps.flatMap(({ symbol }) => symbol ?? [])]
    .flatMap(({ now, pin }) => now?.id ?? pin?.id ?? [])
    .some((named) => isInside(id, named) || isInside(named, id));
}

function mapCheck<From, To>(check: Check<From>, change: (code: From) => To): Check<To> {
  return 'symbol' in check
    ? { kind: check.kind, symbol: change(check.symbol) }
    : { kind: check.kind, from: change(check.from), to: change(check.to) };
}

function pinsIn(version: DecisionVersion): Pin[] {
  return [...version.governs, ...mentionsIn(version).flatMap(({ pin }) => pin ?? [])];
}

function mentionsIn(version: DecisionVersion): Mention[] {
  return [
    ...symbolsIn(version),
    ...checksIn(version).flatMap((check) => ('from' in check ? [check.from, check.to] : [])),
  ];
}

function symbolsIn(version: DecisionVersion): Mention[] {
  return [...version.steps, ...checksIn(version)].flatMap((each) => ('symbol' in each && each.symbol) || []);
}

function checksIn({ constraints, prohibitions }: DecisionVersion): Check[] {
  return [...constraints, ...prohibitions].flatMap(({ check }) => check ?? []);
}
