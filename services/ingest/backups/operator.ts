import { TERMINAL } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Session } from '../../../contracts/operation.ts';
import { isOwner } from '../../../graph/organisation/origins.ts';

/** A backup holds what each caller sent for themselves alone, and a restore can write in anybody's name. */
export function requireOperator(session: Session): void {
  if (isOwner(session)) return;
  throw new CodeatlasError('forbidden', "Backups are the operator's alone: use the token in CODEATLAS_TOKEN.");
}

/** On a user's machine, any program can run a command or read the server's token, and could so forge an approval. */
export function requirePersonAtTerminal({ actor, credential }: Session): void {
  if (actor?.kind === 'person' && credential?.id === TERMINAL) return;
  throw new CodeatlasError(
    'forbidden',
    'A backup carries approvals, so only a person restores one here: run `codeatlas backup restore` on a terminal, with no --remote.',
  );
}

/** Only a call that came through a server has a limit to its time and size, and each such call has a credential. */
export function isDirect({ credential }: Session): boolean {
  return !credential;
}
