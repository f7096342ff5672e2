import type { Actor } from '../contracts/operation.ts';

/** Who runs this command. An agent's shell has no terminal. */
export function localActor(): Actor {
  const { env, stdout, stderr } = process;
  return { kind: stdout.isTTY || stderr.isTTY ? 'person' : 'agent', name: env.USER ?? env.USERNAME ?? 'local' };
}
