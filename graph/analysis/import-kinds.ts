import { symbolId } from '../../contracts/graph.ts';
import type { GraphReader } from '../../contracts/store.ts';
import type { ImportKind } from '../../languages/conventions.ts';
import { conventionsOf, isDeclarationFile, traitsOf } from '../../languages/registry.ts';
import { distinct, groupBy } from '../collections.ts';
import { isFunction } from '../nodes.ts';
import type { FileLink } from './file-graph.ts';

export interface Import {
  from: string;
  to: string;
  line: number;
  kind: ImportKind;
}

/** From the strongest tie to the weakest. */
export const IMPORT_KINDS: readonly ImportKind[] = ['eager', 'lazy', 'type'];

/** The strongest import of each link. The graph does not keep the kind, so it is read from the source. */
export async function importsOf(
  graph: GraphReader,
  links: readonly Pick<FileLink, 'from' | 'to' | 'names' | 'importLines'>[],
): Promise<Import[]> {
  const paths = distinct(links.flatMap(({ from, to }) => [from, to]));
  const [nodes, sources] = await Promise.all([graph.nodesInFiles(paths), graph.sources(paths)]);
  const types = new Map(nodes.map(({ id, type }) => [id, type]));
  const functions = groupBy(nodes.filter(isFunction), ({ path }) => path);
  const imports = [...groupBy(links, ({ from }) => from)].map(async ([from, own]) => {
    const lines = sources.get(from)?.split('\n') ?? [];
    const { importKind } = await conventionsOf(traitsOf(from));
    return own.map(({ to, names, importLines }) => {
      const isType = (name: string): boolean =>
        ['Interface', 'Type'].includes(types.get(symbolId(to, name.split('.', 1)[0]!)) ?? '');
      const namesOnlyTypes = names.length > 0 && names.every(isType);
      const kindAt = (line: number): ImportKind => {
        if (isDeclarationFile(from)) return 'type';
        const written = importKind?.({ lines, line, namesOnlyTypes });
        const isInFunction = functions.get(from)?.some(({ start, end }) => start <= line && line <= end);
        return written ?? (isInFunction ? 'lazy' : 'eager');
      };
      return importLines
        .map((line) => ({ from, to, line, kind: kindAt(line) }))
        .reduce((a, b) => (IMPORT_KINDS.indexOf(b.kind) < IMPORT_KINDS.indexOf(a.kind) ? b : a));
    });
  });
  return (await Promise.all(imports)).flat();
}
