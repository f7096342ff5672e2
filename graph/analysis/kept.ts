import { hash } from 'node:crypto';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import type { FileTree } from '../tree.ts';

/** Raise it when anything that is kept changes its shape or meaning. */
const FORMAT = 8;

const fingerprints = new WeakMap<FileTree, string>();

/**
 * Like `remembered`, and also across processes, for a result that is plain JSON. Only what a caller who sees everything
 * worked out is stored, and only such a caller reads it.
 */
export function kept<Result>(
  name: string,
  compute: (context: Context) => Promise<Result>,
): (context: Context) => Promise<Result> {
  return remembered(async (context: Context) => {
    if (context.sight.key !== '') return compute(context);
    const cache = context.call.store.derived(context.repository.id);
    const head = `${FORMAT} ${fingerprintOf(context)}\n`;
    const text = await cache.get(name);
    if (text?.startsWith(head)) return JSON.parse(text.slice(head.length)) as Result;
    const result = await compute(context);
    await cache.put(name, head + JSON.stringify(result));
    return result;
  });
}

/** The files are part of it because an overlay shares its generation with the graph beneath it. */
function fingerprintOf({ tree, graph: { generation } }: Context): string {
  if (!fingerprints.has(tree)) {
    const files = tree.files.map((file) => file.path + file.hash).join('\n');
    fingerprints.set(tree, `${generation.number} ${generation.indexedAt} ${hash('sha1', files)}`);
  }
  return fingerprints.get(tree)!;
}
