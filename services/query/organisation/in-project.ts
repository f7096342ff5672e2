import { CodeatlasError } from '../../../contracts/errors.ts';
import { type Call, type CallHandler, inRepository } from '../../../graph/answers/call.ts';
import type { Handler } from '../../../graph/answers/context.ts';

/** For a question about one repository, which a `project` widens to several. That part loads only when it is asked for. */
export function inRepositoryOrProject(handler: Handler, loadAcross: () => Promise<CallHandler>): CallHandler {
  const inOne = inRepository(handler);
  return async (call: Call, input) => {
    const { project, repo } = input as { project?: string; repo?: string };
    if (project === undefined) return inOne(call, input);
    if (repo !== undefined) throw new CodeatlasError('invalid_input', 'Give a repo or a project, not both.');
    return (await loadAcross())(call, input);
  };
}
