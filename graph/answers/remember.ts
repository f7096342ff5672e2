import type { FileTree } from '../tree.ts';

/**
 * Keeps what `compute` gives for as long as the graph stays the same, for all callers who see the same. A failure is
 * not kept. The result is shared, so nobody may change it, and it must not hold on to the context's reader.
 */
export function remembered<Scope extends { tree: FileTree }, Result>(
  compute: (scope: Scope) => Promise<Result>,
): (scope: Scope) => Promise<Result> {
  // A context gets the same tree for as long as its generation and its sight are the same.
  const results = new WeakMap<FileTree, Promise<Result>>();
  return (scope) => {
    const { tree } = scope;
    const known = results.get(tree);
    if (known) return known;
    const computing = compute(scope);
    results.set(tree, computing);
    computing.catch(() => results.delete(tree));
    return computing;
  };
}
