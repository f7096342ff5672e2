import type { Mention } from '../../contracts/decisions.ts';
import type { GraphNode } from '../../contracts/graph.ts';
import type { Pin, PinState } from '../../contracts/pins.ts';
import type { Context } from '../answers/context.ts';
import { TargetMissed } from '../answers/miss.ts';
import { featuresOf } from '../features/features.ts';
import type { Group } from '../features/model.ts';
import { select } from '../features/selection.ts';
import { lookUp } from '../lookup.ts';
import { pinOfGroup, placeOfGroup } from './groups.ts';
import { pinOf, type Place, placeOf, type Whereabouts } from './pins.ts';

/** A `part` may also be a file, folder, group or outside package. */
export type MentionKind = 'symbol' | 'part';

export interface FoundMention extends Mention, Omit<Whereabouts, 'state'> {
  /** `planned` did not exist then, and does not now. `ambiguous`: its name now fits several. */
  state: PinState | 'planned' | 'ambiguous';
}

/** By its pin, and failing that by its name. `pinned` is where the pin leads. */
export async function findMention(
  context: Context,
  mention: Mention,
  pinned: Whereabouts | undefined,
  kind: MentionKind,
): Promise<FoundMention> {
  if (pinned && pinned.state !== 'gone') return { ...mention, ...pinned };
  try {
    // A name means the same from whichever folder it is read.
    const fromRoot = { ...context, pathsFor: (text: string) => [text.replace(/^\.\/|\/$/g, '')] };
    const part = await partNamed(fromRoot, mention.name, kind);
    return {
      ...mention,
      state: pinned ? 'moved' : 'present',
      now: placeOfPart(part),
    };
  } catch (error) {
    if (!(error instanceof TargetMissed)) throw error;
    return { ...mention, state: error.miss.reason === 'ambiguous' ? 'ambiguous' : pinned ? 'gone' : 'planned' };
  }
}

/** The one thing of this name, or else a miss. */
export async function partNamed(context: Context, text: string, kind: MentionKind): Promise<GraphNode | Group> {
  if (kind === 'symbol') {
    const [only, ...others] = await lookUp(context, text, ['symbol']);
    if (only && others.length === 0) return only;
    throw new TargetMissed({
      target: text,
      reason: only ? 'ambiguous' : 'unknown',
      candidates: only ? [only, ...others].map(placeOf) : [],
    });
  }
  try {
    const { group, node } = await select(context, await featuresOf(context), text, 'feature');
    return group ?? node!;
  } catch (error) {
    const isUnknown = error instanceof TargetMissed && error.miss.reason !== 'ambiguous';
    const [outside, rival] = isUnknown ? await lookUp(context, text, ['package']) : [];
    if (!outside || rival) throw error;
    return outside;
  }
}

export async function pinOfPart(context: Context, part: GraphNode | Group): Promise<Pin> {
  return 'level' in part ? pinOfGroup(part) : pinOf(context, part);
}

export function placeOfPart(part: GraphNode | Group): Place {
  return 'level' in part ? placeOfGroup(part) : placeOf(part);
}
