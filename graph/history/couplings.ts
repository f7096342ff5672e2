import { pathOfId } from '../../contracts/graph.ts';
import type { CoChangeView } from '../../contracts/operations/history/get-history.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import { languageOf } from '../../languages/registry.ts';
import type { Context } from '../answers/context.ts';
import { distinct } from '../collections.ts';
import { isTestPath } from '../search/path-roles.ts';
import type { CoChange } from './model.ts';

const WITHOUT_IMPORTS = new Set(['markdown', 'restructuredtext', 'json', 'yaml', 'toml', 'ini', 'xml', 'sql']);

/** The same pairs, each marked for whether an import joins its files, directly or by naming a symbol. */
export async function couplingsOf({ graph, tree }: Context, pairs: readonly CoChange[]): Promise<CoChangeView[]> {
  if (pairs.length === 0) return [];
  const imports = await graph.edgesFrom(distinct(pairs.flatMap(({ a, b }) => [a, b])), ['IMPORTS']);
  const joined = new Set(imports.map(({ from, to }) => `${from}\0${pathOfId(to)}`));
  return pairs.map(({ a, b, together, strength }) => {
    const isJoined = joined.has(`${a}\0${b}`) || joined.has(`${b}\0${a}`);
    const canTell = isJoined || (hasKnownImports(tree.file(a)!) && hasKnownImports(tree.file(b)!));
    return {
      type: 'CO_CHANGES',
      from: a,
      to: b,
      together,
      strength: Number(strength.toFixed(2)),
      ...(canTell && { hidden_coupling: !isJoined }),
    };
  });
}

/** A test that follows its subject surprises nobody, nor do manifests of one release, so pairs of source files lead. */
export function hiddenAmong(couplings: readonly CoChangeView[]): CoChangeView[] {
  const sourceFiles = ({ from, to }: CoChangeView): number =>
    [from, to].filter((path) => languageOf(path) && !isTestPath(path)).length;
  return couplings.filter((pair) => pair.hidden_coupling).sort((x, y) => sourceFiles(y) - sourceFiles(x));
}

function hasKnownImports({ path, language, status }: FileRecord): boolean {
  return languageOf(path) ? status === 'indexed' : WITHOUT_IMPORTS.has(language) || path.endsWith('.txt');
}
