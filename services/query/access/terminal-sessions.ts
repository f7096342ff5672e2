import { randomBytes, randomInt } from 'node:crypto';
import { TERMINAL } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Actor, CallOperation } from '../../../contracts/operation.ts';
import { getAuditLog } from '../../../contracts/operations/access/insight.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import type { Identity } from './callers.ts';
import type { Gate } from './gate.ts';
import { hashOfSecret, isSameHash } from './secrets.ts';

/** No two of them look alike. */
const LETTERS = '23456789ABCDEFGHJKMNPQRSTVWXYZ';
const CODE_LENGTH = 8;
const MAX_GUESSES = 5;
export const CODE_MINUTES = 10;
const SESSION_MILLISECONDS = 12 * 3_600_000;

type Entrance = Pick<Gate, 'rightsOf' | 'identify' | 'call'>;

/** Sessions of the person at a terminal. Codes and sessions live in this process alone, so no file gives one away. */
export class TerminalSessions {
  /** It is in the printed address, which an agent may read too. So whatever is done with it is an agent's doing. */
  readonly key = randomBytes(24).toString('base64url');
  #code?: { hash: string; expiresAt: number; guessesLeft: number };
  /** When each ends, by the hash of its token. */
  readonly #sessions = new Map<string, number>();

  constructor(
    private readonly name: string,
    readonly hasTerminal: boolean,
    /** Tells the terminal what became of its code. */
    private readonly tell: (event: 'used' | 'guessed') => void,
  ) {}

  /** It ends the one before. */
  newCode(): string {
    const code = Array.from({ length: CODE_LENGTH }, () => LETTERS[randomInt(LETTERS.length)]).join('');
    this.#code = { hash: hashOfSecret(code), expiresAt: Date.now() + CODE_MINUTES * 60_000, guessesLeft: MAX_GUESSES };
    return `${code.slice(0, 4)}-${code.slice(4)}`;
  }

  /** Spends the code on a session's token. */
  exchange(typed: string): { token: string; name: string } {
    const code = this.#code;
    if (!code || code.expiresAt <= Date.now())
      throw new CodeatlasError(
        'forbidden',
        'No code is valid now. Press Enter in the terminal of `codeatlas ui` for one.',
      );
    const isRight = isSameHash(code.hash, hashOfSecret(typed.toUpperCase().replace(/[\s-]/g, '')));
    if (isRight || --code.guessesLeft === 0) {
      this.#code = undefined;
      this.tell(isRight ? 'used' : 'guessed');
    }
    if (!isRight) throw new CodeatlasError('forbidden', `The code is wrong. Tries left: ${code.guessesLeft}.`);
    const token = randomBytes(32).toString('base64url');
    this.#sessions.set(hashOfSecret(token), Date.now() + SESSION_MILLISECONDS);
    return { token, name: this.name };
  }

  end(token: string): void {
    this.#sessions.delete(hashOfSecret(token));
  }

  /** The same gate, which also lets the key and these sessions through to `call`. */
  beside(gate: Entrance & Pick<Gate, 'flushAudit'>, call: CallOperation): Entrance {
    const holderOf = (token = ''): Actor['kind'] | undefined => {
      const hash = hashOfSecret(token);
      if ((this.#sessions.get(hash) ?? 0) > Date.now()) return 'person';
      return isSameHash(hash, hashOfSecret(this.key)) ? 'agent' : undefined;
    };
    const identityOf = (kind: Actor['kind']): Identity => ({
      actor: { kind, name: this.name },
      credential: { id: TERMINAL, scope: 'admin', teams: [] },
    });
    return {
      async rightsOf(token) {
        const kind = holderOf(token);
        return kind ? { scope: 'admin', kind, is_restricted: false } : gate.rightsOf(token);
      },
      async identify(token) {
        const kind = holderOf(token);
        return kind ? identityOf(kind) : gate.identify(token);
      },
      call: async (name, input, { token, ...session }) => {
        const holder = holderOf(token);
        if (!holder) return gate.call(name, input, { token, ...session });
        const kind = session.actor?.kind === 'agent' ? 'agent' : holder;
        if (operationNamed(name).isForPeople && kind !== 'person')
          throw new CodeatlasError(
            'forbidden',
            `Only a person may call ${name}, with the code that \`codeatlas ui\` shows on a terminal.`,
          );
        if (name === getAuditLog.name) await gate.flushAudit();
        return call(name, input, { ...session, ...identityOf(kind) });
      },
    };
  }
}
