import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const WEEK_MILLISECONDS = 7 * 86_400_000;

/** The facts that this listener was not told last time. One that goes away and comes back is new again. */
export function untold(home: string, listener: string, facts: string[]): Set<string> {
  const folder = join(home, 'hooks');
  const path = join(folder, digestOf(listener));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const told = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : undefined;
  for (const other of told ? [] : readdirSync(folder).map((name) => join(folder, name))) {
    const changedAt = statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - changedAt > WEEK_MILLISECONDS) rmSync(other, { force: true });
  }
  writeFileSync(path, facts.map(digestOf).join('\n'));
  return new Set(facts.filter((fact) => !told?.includes(digestOf(fact))));
}

/** Keeps a text for a session's next prompt. It goes with the other files here if none comes. */
export function hold(home: string, session: string, text: string): void {
  mkdirSync(join(home, 'hooks'), { recursive: true, mode: 0o700 });
  writeFileSync(heldPathOf(home, session), text);
}

export function takeHeld(home: string, session: string): string | undefined {
  const path = heldPathOf(home, session);
  const text = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  rmSync(path, { force: true });
  return text;
}

function heldPathOf(home: string, session: string): string {
  return join(home, 'hooks', digestOf(`held ${session}`));
}

function digestOf(text: string): string {
  return hash('sha256', text).slice(0, 16);
}
