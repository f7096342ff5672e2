import { CodeatlasError } from '../../contracts/errors.ts';
import { counted, MAX_BUDGET } from '../../contracts/operations/answer.ts';
import { quoted } from '../../contracts/operations/intent/shapes.ts';
import { getAsset, type listAssets } from '../../contracts/operations/library/reading.ts';
import { entryLine } from '../../contracts/operations/library/shapes.ts';
import type { publishAsset } from '../../contracts/operations/library/writing.ts';
import type { FoundOf, InputOf } from '../../graph/answers/context.ts';
import { validInput } from '../../services/query/validation.ts';
import { print, printNote } from '../output.ts';
import { answeredCredential, answerTo, canAsk } from '../question.ts';
import type { LibraryRun } from './commands.ts';

/**
 * Shows the draft and asks for its id. On this machine, that answer is what proves a person: some agents' shells are
 * terminals too, and must not publish just by running a command. A platform goes by the token.
 */
export async function confirmPublishing(
  { operation, call, session, isRemote }: LibraryRun,
  given: object,
): Promise<{ input: object; session: LibraryRun['session'] }> {
  const input = validInput(operation, given) as InputOf<typeof publishAsset>;
  const unconfirmed = { input, session };
  if (!canAsk() || (isRemote && input.hash)) return unconfirmed;
  const asPerson: LibraryRun['session'] = { ...session, credential: answeredCredential('write') };

  const { id, scope, repo, hash = '' } = input;
  const wanted = { query: id, status: 'draft', scope, repo, budget: MAX_BUDGET };
  const { assets } = (await call('list_assets', wanted, session)) as FoundOf<typeof listAssets>;
  const drafts = assets.filter((each) => each.id === id && each.hash!.startsWith(hash));
  const [draft] = drafts;
  // The operation knows why there is none, and without a hash it publishes nothing.
  if (!draft && !hash) return { input, session: asPerson };
  if (!draft)
    throw new CodeatlasError('not_found', `${id} has no draft with that hash now. Leave --hash out to read it.`);
  if (drafts.some((each) => each.hash !== draft.hash || each.scope !== draft.scope)) {
    printNote(drafts.map(entryLine).join('\n'));
    throw new CodeatlasError('invalid_input', `${id} has several drafts. Name one with --hash or --scope.`);
  }
  const which = { scope: draft.scope, repo };
  const companions = await showWhole({ call, session }, { asset: id, draft: draft.hash, ...which });

  const files = companions > 0 ? `, and the ${counted(companions, 'file')} shown with it` : '';
  const question = `Agents will follow this text${files}. Only a person may answer. To publish it, type ${id}`;
  if ((await answerTo(question)) !== id) throw new CodeatlasError('invalid_input', 'Nothing was published.');
  return { input: { ...input, ...which, hash: draft.hash }, session: asPerson };
}

/** Prints every page of a draft and of its companions, and gives their number. */
async function showWhole({ call, session }: Pick<LibraryRun, 'call' | 'session'>, draft: object): Promise<number> {
  async function show(file?: string, offset = 0): Promise<string[]> {
    const input = { ...draft, file, offset, budget: MAX_BUDGET };
    const shown = (await call('get_asset', input, session)) as FoundOf<typeof getAsset>;
    if ('missing' in shown || !shown.content) {
      await print(getAsset.render(shown));
      throw new CodeatlasError('forbidden', 'A draft that you cannot read is not published.');
    }
    const text = quoted(shown.content.text.replace(/\n$/, ''));
    if (offset > 0) await print(text);
    else await print(file === undefined ? getAsset.render(shown) : `\n${file}:\n${text}`);
    if (shown.page.next_offset !== undefined) await show(file, shown.page.next_offset);
    return shown.content.files;
  }

  const files = await show();
  for (const file of files) await show(file);
  return files.length;
}
