import { getTestEvidence } from '../../contracts/operations/coverage/get-test-evidence.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Operation, Session } from '../../contracts/operation.ts';
import { type Call, createAnswering } from '../../graph/answers/call.ts';
import type { Context } from '../../graph/answers/context.ts';
import type { LocalDeployment } from '../local-deployment.ts';

/** Runs `work` on the graph of the session's folder, brought up to date. It may be run again. */
export function inCheckout<Result>(
  deployment: LocalDeployment,
  session: Session,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  const handler = async (call: Call): Promise<Result> => {
    const located = await call.locate(undefined);
    const { repository, freshness } = located;
    if (!freshness.fresh)
      throw new CodeatlasError('unavailable', `${repository.name} could not be indexed: ${freshness.reason}`);
    return call.read(located, work);
  };
  const answering = createAnswering(deployment, { [getTestEvidence.name]: async () => handler });
  return answering(getTestEvidence as unknown as Operation, {}, session) as Promise<Result>;
}
