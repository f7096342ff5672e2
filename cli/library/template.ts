import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { replaceFile } from '../../adapters/files/replace.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { type AssetKind, PROJECT_FOLDER, USER_FOLDER } from '../../contracts/library.ts';
import type { createAsset } from '../../contracts/operations/library/writing.ts';
import type { InputOf } from '../../graph/answers/context.ts';
import { readAsset, withKeys } from '../../graph/library/front-matter.ts';
import { validInput } from '../../services/query/validation.ts';
import { print } from '../output.ts';
import { checkoutAround } from '../remote/project.ts';
import type { LibraryRun } from './commands.ts';

const PROMPTS: Record<AssetKind, string> = {
  skill: 'Say how to do this one job, step by step, and how to tell that it is done.',
  strategy: 'Say how to approach this kind of problem, in order, and when to change course.',
  preference: 'Say what to favour when there is a choice, and why.',
  constraint: 'Say what must always hold, and what must never happen.',
  profile: 'Agents get the members, and not this text.',
};
const EXAMPLE_MEMBERS = ['stay-in-scope@1'];

/** Writes a file to edit into a library folder, where it is a draft like any other. */
export async function writeTemplate(
  { operation, session, home, isRemote, isJson }: LibraryRun,
  given: object,
): Promise<void> {
  const input = validInput(operation, given) as InputOf<typeof createAsset>;
  const { id, requires, conflicts, members, scope, repo, kind = members ? 'profile' : 'skill' } = input;
  if (scope === 'shared' ? isRemote : repo !== undefined)
    throw new CodeatlasError('invalid_input', 'That library has no folder here. Give --body, or import a file.');
  const root = checkoutAround(session.folder)?.root ?? session.folder;
  const folder = scope === 'shared' ? join(home, USER_FOLDER) : join(root, PROJECT_FOLDER);
  const path = join(folder, id, 'SKILL.md');
  const taken = [path, join(folder, `${id}.md`)].find((each) => existsSync(each));
  if (taken) throw new CodeatlasError('invalid_input', `${taken} is there already. Edit it, and publish it again.`);

  const description = input.description ?? 'Say what it is for, and when to use it.';
  const keys = { name: id, kind, description, requires, conflicts, members };
  const text = withKeys(
    '',
    kind === 'profile' ? { ...keys, members: members ?? EXAMPLE_MEMBERS } : keys,
    PROMPTS[kind],
  );
  readAsset(text);
  try {
    await mkdir(dirname(path), { recursive: true });
    replaceFile(path, text);
  } catch (error) {
    throw new CodeatlasError('invalid_input', `Cannot write ${path}: ${messageOf(error)}`);
  }
  const steps = isRemote ? 'Edit and push it' : 'Edit it';
  await print(
    isJson ? JSON.stringify({ path }) : `Wrote ${path}\n${steps}, then run \`codeatlas library publish ${id}\`.`,
  );
}
