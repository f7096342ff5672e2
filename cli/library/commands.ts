import type { CallOperation, Operation, Session } from '../../contracts/operation.ts';
import { MAX_BUDGET } from '../../contracts/operations/answer.ts';
import { EXIT_MISSED, print } from '../output.ts';

/** One run of a `codeatlas library` command. */
export interface LibraryRun {
  operation: Operation;
  call: CallOperation;
  session: Session & { folder: string };
  home: string;
  isRemote: boolean;
  isJson: boolean;
}

/** Adds to an operation what only the user's machine can do: reading a file, writing one, and asking a person. */
export async function runLibraryCommand(run: LibraryRun, input: object): Promise<void> {
  const { name } = run.operation;
  if (name === 'import_asset' && !('text' in input))
    return (await import('./import.ts')).importFrom(run, input as never);
  if (name === 'create_asset' && !('body' in input || 'based_on' in input))
    return (await import('./template.ts')).writeTemplate(run, input as never);
  if (name === 'publish_asset') {
    const confirmed = await (await import('./confirm.ts')).confirmPublishing(run, input as never);
    return answer({ ...run, session: confirmed.session }, confirmed.input);
  }
  if (name === 'compose_assets' && 'assets' in input)
    input = { ...input, assets: (input.assets as string[]).flatMap((word) => word.split(/[\s,]+/).filter(Boolean)) };
  // A person wants a text whole.
  return answer(run, 'budget' in run.operation.input.shape ? { budget: MAX_BUDGET, ...input } : input);
}

async function answer({ operation, call, session, isJson }: LibraryRun, input: object): Promise<void> {
  const output = await call(operation.name, input, session);
  await print(isJson ? JSON.stringify(output) : operation.render(output));
  if (operation.missed?.(output)) process.exitCode = EXIT_MISSED;
}
