import type { Client } from '../../../client/index.ts';
import type { SignInWays } from '../../../contracts/sign-in.ts';
import { createStore, useStore } from './store.ts';

export type Session = SignInWays & { rights: Awaited<ReturnType<Client['rights']>> };

export type Entry =
  | { state: 'checking' }
  | { state: 'unreachable'; error: unknown }
  /** `problem` says why a session or an attempt has ended. */
  | { state: 'out'; ways: SignInWays; problem?: string }
  | { state: 'in'; session: Session };

export const entry = createStore<Entry>({ state: 'checking' });

/** While the dialog for the terminal's code is open: what it calls with the outcome. */
export const codeRequest = createStore<{ answered: Promise<boolean>; answer(isGiven: boolean): void } | undefined>(
  undefined,
);

let lastSession: Session | undefined;

/** Only for what lies within `SessionGate`. */
export function useSession(): Session {
  const now = useStore(entry);
  // A screen may be drawn once more before the gate takes it away.
  return now.state === 'in' ? (lastSession = now.session) : lastSession!;
}

export function currentSession(): Session | undefined {
  const now = entry.get();
  return now.state === 'in' ? now.session : undefined;
}

/** Says whether the right code was typed. Those who ask at the same time share one dialog. */
export function askForCode(): Promise<boolean> {
  const open = codeRequest.get();
  if (open) return open.answered;
  let resolve: (isGiven: boolean) => void;
  const answered = new Promise<boolean>((settle) => (resolve = settle));
  codeRequest.set({
    answered,
    answer(isGiven) {
      codeRequest.set(undefined);
      resolve(isGiven);
    },
  });
  return answered;
}

/** Before a change to what a person wrote, which the key alone would be refused. Says whether to go on. */
export async function signFor(author: { kind: string }): Promise<boolean> {
  const session = currentSession();
  return author.kind !== 'person' || session?.place !== 'local' || session.rights.kind === 'person' || askForCode();
}

/** Locally the code makes the key a person's. */
export function countAs(kind: Session['rights']['kind']): void {
  const session = currentSession();
  if (session) entry.set({ state: 'in', session: { ...session, rights: { ...session.rights, kind } } });
}
