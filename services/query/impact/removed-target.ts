import { CodeatlasError } from '../../../contracts/errors.ts';
import { qualifiedNameOfId } from '../../../contracts/graph.ts';
import { shortName } from '../../../contracts/operations/answer.ts';
import type { Context } from '../../../graph/answers/context.ts';
import type { Change } from './change.ts';
import { changeOfDiff } from './diff.ts';
import { orphansOf } from './orphans.ts';

/** The change for a symbol that the working tree has just lost: since the platform's commit if there is one, else since HEAD. */
export async function changeOfRemoved(context: Context, text: string): Promise<Change | undefined> {
  const { call, repository, header } = context;
  if (repository.isRemote || !header.revision) return undefined;
  const copy = await call.session.platform?.copy().catch(() => undefined);
  for (const base of copy?.revision && copy.revision !== header.revision ? [undefined, copy.revision] : [undefined]) {
    const { removed = [] } = await call.bus
      .request('ingest.diff', { repository, base })
      .then((diff) => changeOfDiff(context, diff, ''))
      .catch((error: unknown): Pick<Change, 'removed'> => {
        // The diff is too large, or the commit was never fetched. The target then stays unknown.
        if (error instanceof CodeatlasError) return {};
        throw error;
      });
    const named = removed.filter(({ id, name }) => [id, qualifiedNameOfId(id), name].includes(text));
    if (named.length !== 1) continue;
    const node = named[0]!;
    const gone = removed.filter(({ id }) => id === node.id || id.startsWith(`${node.id}.`));
    return {
      subject: `${shortName(node.id)}, which the working tree no longer has`,
      nodes: [],
      listed: [{ ...node, removed: true }],
      users: await orphansOf(context, gone),
      removed: gone,
      notes: [],
    };
  }
  return undefined;
}
