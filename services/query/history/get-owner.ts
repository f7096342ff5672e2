import type { getOwner } from '../../../contracts/operations/history/get-owner.ts';
import { HOST_NAMES } from '../../../contracts/operations/history/views.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { oneLine, viewOf } from '../../../graph/answers/views.ts';
import { groupBy } from '../../../graph/collections.ts';
import { authorsOf } from '../../../graph/history/authors.ts';
import { historyOf } from '../../../graph/history/history.ts';
import type { History } from '../../../graph/history/model.ts';
import { pastOf } from '../../../graph/history/past.ts';
import { DIALECTS, type Owners, ownersOf } from '../../../graph/ownership/owners.ts';

/** Authors and problems each get an entry for so many bytes of the budget. */
const BYTES_PER_ENTRY = 1000;

export async function answerOwner(
  context: Context,
  { target, host }: InputOf<typeof getOwner>,
): Promise<FoundOf<typeof getOwner>> {
  const { pager, tree } = context;
  const node = await requireTarget(context, target, ['symbol', 'file', 'folder']);
  const paths = tree.under(node.path).map(({ path }) => path);
  const [owners, history] = await Promise.all([ownersOf(context, paths, host), historyOf(context)]);
  const { changes, gaps } = await pastOf(context, history, node);
  const authors = authorsOf(changes);
  const groups = [...groupBy(owners.byPath, ([, { rules }]) => rules.map(({ line }) => line).join()).values()]
    .map((files) => ({ ...files[0]![1], files: files.length, example: files[0]![0] }))
    .sort((a, b) => b.files - a.files);
  const isHostKnown = host !== undefined || owners.basis === 'its host';
  const notes = [
    owners.whyNone,
    unindexedNote(context, history, owners),
    !isHostKnown && (await otherHostNote(context, owners)),
  ];
  const few = Math.floor(pager.budget / BYTES_PER_ENTRY);

  return context.answer(groups.length, pager.window(groups), (shown) => ({
    target: viewOf(node),
    codeowners: owners.path === undefined ? undefined : { path: owners.path, host: owners.host, basis: owners.basis },
    groups: shown,
    problems: { total: owners.problems.length, lines: owners.problems.slice(0, few) },
    notes: notes.filter((note) => typeof note === 'string'),
    authors: authors.slice(0, few),
    author_count: authors.length,
    gaps,
  }));
}

/** An ignore file can keep the very file that the host reads out of the index. */
function unindexedNote({ tree }: Context, history: History, { host }: Owners): string | undefined {
  const path = DIALECTS[host].locations.find((location) => tree.file(location) || history.committedFile(location));
  if (path === undefined || tree.file(path)) return undefined;
  return `${HOST_NAMES[host]} reads ${path}, which is committed but not indexed. If an ignore rule or codeatlas.yaml leaves it out, include it.`;
}

/** The host was only inferred, which matters when the other one would answer differently from a file that suits it. */
async function otherHostNote(context: Context, { host, byPath, problems }: Owners): Promise<string | undefined> {
  const other = await ownersOf(context, [...byPath.keys()], host === 'github' ? 'gitlab' : 'github');
  if (other.problems.length > problems.length) return undefined;
  const [path, ownership] =
    [...other.byPath].find(([file, { owners }]) => owners.join() !== byPath.get(file)!.owners.join()) ?? [];
  return (
    ownership &&
    `${HOST_NAMES[other.host]} would give ${path} to ${oneLine(ownership.owners.join(' ')) || 'nobody'}. If it is hosted there, set host to ${other.host}.`
  );
}
