import { createInterface } from 'node:readline/promises';
import { TERMINAL } from '../contracts/accounts.ts';
import type { Credential, Scope } from '../contracts/operation.ts';

// On a user's machine, a typed answer is what proves a person.

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** It is empty when the input ends or is interrupted. */
export async function answerTo(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const typed = await Promise.race([
    terminal.question(`\n${question}: `),
    new Promise<string>((resolve) => terminal.once('close', () => resolve(''))),
  ]).catch(() => '');
  terminal.close();
  return typed.trim();
}

export function answeredCredential(scope: Scope): Credential {
  return { id: TERMINAL, scope, teams: [] };
}
