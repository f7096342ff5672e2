import { randomBytes, randomInt } from 'node:crypto';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { CallOperation } from '../../../contracts/operation.ts';
import type { Gate } from './gate.ts';
import { hashOfSecret, isSameHash } from './secrets.ts';

/** No two of them look alike. */
const LETTERS = '23456789ABCDEFGHJKMNPQRSTVWXYZ';
const CODE_LENGTH = 8;
const MAX_GUESSES = 5;
export const CODE_MINUTES = 10;
const SESSION_MILLISECONDS = 12 * 3_600_000;

type Entrance = Pick<Gate, 'rightsOf' | 'call'>;

/** Sessions of the person at a terminal. Codes and sessions live in this process alone, so no file gives one away. */
export class TerminalSessions {
  #code?: { hash: string; expiresAt: number; guessesLeft: number };
  /** When each ends, by the hash of its token. */
  readonly #sessions = new Map<string, number>();

  constructor(
    private readonly name: string,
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
        'unauthorized',
        'No code is valid now. Press Enter in the terminal of `codeatlas ui` for one.',
      );
    const isRight = isSameHash(code.hash, hashOfSecret(typed.toUpperCase().replace(/[\s-]/g, '')));
    if (isRight || --code.guessesLeft === 0) {
      this.#code = undefined;
      this.tell(isRight ? 'used' : 'guessed');
    }
    if (!isRight) throw new CodeatlasError('unauthorized', `The code is wrong. Tries left: ${code.guessesLeft}.`);
    const token = randomBytes(32).toString('base64url');
    this.#sessions.set(hashOfSecret(token), Date.now() + SESSION_MILLISECONDS);
    return { token, name: this.name };
  }

  /** The same gate, which also lets these sessions through to `call`. */
  beside(gate: Entrance, call: CallOperation): Entrance {
    const isOwn = (token = ''): boolean => (this.#sessions.get(hashOfSecret(token)) ?? 0) > Date.now();
    return {
      rightsOf: async (token) =>
        isOwn(token) ? { scope: 'admin', kind: 'person', is_restricted: false } : gate.rightsOf(token),
      call: (name, input, { token, ...session }) =>
        isOwn(token)
          ? call(name, input, {
              ...session,
              actor: { kind: session.actor?.kind ?? 'person', name: this.name },
              credential: { id: 'terminal', scope: 'admin', teams: [] },
            })
          : gate.call(name, input, { token, ...session }),
    };
  }
}
