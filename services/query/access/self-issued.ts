import { CodeatlasError } from '../../../contracts/errors.ts';
import type { CallOperation } from '../../../contracts/operation.ts';
import { approveDecision, closeDecision, rejectDecision } from '../../../contracts/operations/intent/decisions.ts';
import type { Records } from '../../../contracts/records.ts';

const RULINGS: string[] = [approveDecision.name, rejectDecision.name, closeDecision.name];

/**
 * For a server on a user's machine. Any program there can issue itself a person's token, by a command or with the
 * server's own token. So only one that was issued at a terminal may rule on decisions.
 */
export function refusingSelfIssued(call: CallOperation, records: Records): CallOperation {
  return async (name, input, session) => {
    const token = RULINGS.includes(name) && session.credential && (await records.get('token', session.credential.id));
    if (token && !token.isFromTerminal) {
      const needs = `On this machine ${name} needs a person's token that \`codeatlas token issue\` issued on a terminal`;
      throw new CodeatlasError('forbidden', `${needs}, or the code of \`codeatlas ui\`.`);
    }
    return call(name, input, session);
  };
}
