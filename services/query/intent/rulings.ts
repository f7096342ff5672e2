import { type Decision, type DecisionStatus, isInForce } from '../../../contracts/decisions.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type * as operations from '../../../contracts/operations/intent/decisions.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { decisionViews } from './get-decisions.ts';
import { type Succession, successionIn, updateDecisions } from './succession.ts';
import { forbidden, isProvenPerson, provenanceOf, withId, writing } from './writing.ts';

/** Gives the new status of the decision first, and then of any other. */
type Ruling = (decision: Decision, seen: Decision[], succession: Succession) => [Decision, DecisionStatus][];

export function approveDecision(call: Call, input: InputOf<typeof operations.approveDecision>): Promise<unknown> {
  return rule(call, input, (decision, seen, { obstacleTo }) => {
    requireProposalAsRead(decision, input.version);
    const { replaces } = decision.versions.at(-1)!;
    const obstacle = obstacleTo(decision.feature, replaces, seen);
    if (obstacle) throw new CodeatlasError('invalid_input', `${decision.id} cannot be approved: ${obstacle}`);
    const former = seen.filter(({ id }) => id === replaces);
    return [[decision, 'approved'], ...former.map((each): [Decision, DecisionStatus] => [each, 'replaced'])];
  });
}

export function rejectDecision(call: Call, input: InputOf<typeof operations.rejectDecision>): Promise<unknown> {
  return rule(call, input, (decision) => {
    requireProposalAsRead(decision, input.version);
    return [[decision, 'rejected']];
  });
}

export function closeDecision(call: Call, input: InputOf<typeof operations.closeDecision>): Promise<unknown> {
  return rule(call, input, (decision) => {
    const { id, status } = decision;
    if (!isInForce(decision)) throw new CodeatlasError('invalid_input', `${id} is not in force, but ${status}.`);
    if (status === input.outcome) throw new CodeatlasError('invalid_input', `${id} is ${status} already.`);
    return [[decision, input.outcome]];
  });
}

function rule(call: Call, { id, reason }: { id: string; reason?: string }, ruling: Ruling): Promise<unknown> {
  if (!isProvenPerson(call.session)) {
    const ways =
      "with a person's own token, or in the page of `codeatlas ui`, with the code that it shows on a terminal";
    throw forbidden(`Only a person approves, rejects or closes a decision: ${ways}.`);
  }
  return writing(call, async (context) => {
    const succession = await successionIn(context);
    const by = provenanceOf(context);
    return async () => {
      let changed: Decision[] = [];
      await updateDecisions(context, (seen) => {
        changed = ruling(withId(seen, id, 'decision'), seen, succession).map(([decision, status], index) => ({
          ...decision,
          status,
          events: [...decision.events, { status, by, reason: index === 0 ? reason : undefined }],
        }));
        return changed;
      });
      return async (now) => ({ decision: (await decisionViews(now, [changed[0]!]))[0]! });
    };
  });
}

function requireProposalAsRead({ id, status, versions }: Decision, version: number): void {
  if (status !== 'proposed') throw new CodeatlasError('invalid_input', `${id} is no proposal any more, but ${status}.`);
  if (version !== versions.length)
    throw new CodeatlasError(
      'invalid_input',
      `${id} is at version ${versions.length}, not ${version}. Read that first.`,
    );
}
