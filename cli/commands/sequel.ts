import { CodeatlasError } from '../../contracts/errors.ts';
import type { CallOperation, Operation, Session } from '../../contracts/operation.ts';
import type { JobView } from '../../contracts/operations/jobs.ts';
import { followJobs } from '../follow-jobs.ts';
import { EXIT_MISSED, print } from '../output.ts';

/** Starts an operation's jobs, waits for them, and prints what its sequel says of their result. */
export async function answerWithSequel(
  call: CallOperation,
  session: Session,
  operation: Operation,
  { input, sequelInput, asJson }: { input: { repo?: string }; sequelInput?: object; asJson: boolean },
): Promise<void> {
  const sequel = operation.sequel!;
  // A mistyped flag must show before the work, and not after it.
  const [issue] = sequel.input.safeParse(sequelInput).error?.issues ?? [];
  if (issue) throw new CodeatlasError('invalid_input', `${issue.path.join('.')}: ${issue.message}`);

  const ids = operation.jobs!(await call(operation.name, input, session));
  const started = ids.map((id) => ({ id }));
  const jobs = (await followJobs(call, started, ids, ['queued', 'running'])) as JobView[];
  const failed = jobs.find(({ state }) => state !== 'done');
  if (failed) throw new CodeatlasError('unavailable', failed.error ?? `Job ${failed.id} was cancelled.`);

  const output = await call(sequel.name, { ...sequelInput, repo: input.repo }, session);
  await print(asJson ? JSON.stringify(output) : sequel.render(output));
  if (sequel.missed?.(output)) process.exitCode = EXIT_MISSED;
}
