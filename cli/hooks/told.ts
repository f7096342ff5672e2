import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFile } from '../../adapters/files/replace.ts';
import { ifPossible } from '../if-possible.ts';

const WEEK_MILLISECONDS = 7 * 86_400_000;

/** The facts that this listener was not told last time. One that goes away and comes back is new again. */
export function untold(home: string, listener: string, facts: string[]): Set<string> {
  const folder = join(home, 'hooks');
  const path = join(folder, digestOf(listener));
  const told = ifPossible(() => readFileSync(path, 'utf8').split('\n'));
  keep(path, facts.map(digestOf).join('\n'));
  if (!told) ifPossible(() => dropOld(folder));
  return new Set(facts.filter((fact) => !told?.includes(digestOf(fact))));
}

/** Keeps a text for a session's next prompt. It goes with the other files here if none comes. */
export function hold(home: string, session: string, text: string): void {
  keep(heldPathOf(home, session), text);
}

export function takeHeld(home: string, session: string): string | undefined {
  const path = heldPathOf(home, session);
  return ifPossible(() => {
    const text = readFileSync(path, 'utf8');
    rmSync(path);
    return text;
  });
}

/** A full or read-only disk must not cost the message itself. */
function keep(path: string, text: string): void {
  ifPossible(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, text, { flush: false });
  });
}

function dropOld(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - changedAt > WEEK_MILLISECONDS) rmSync(path, { force: true });
  }
}

function heldPathOf(home: string, session: string): string {
  return join(home, 'hooks', digestOf(`held ${session}`));
}

function digestOf(text: string): string {
  return hash('sha256', text).slice(0, 16);
}
