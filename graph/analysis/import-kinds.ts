import { symbolId } from '../../contracts/graph.ts';
import type { Cycle } from '../../contracts/operations/structure/shapes.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { distinct, groupBy } from '../collections.ts';
import { isFunction } from '../nodes.ts';
import type { FileLink } from './file-graph.ts';

export type ImportKind = Cycle['kind'];

export interface Import {
  from: string;
  to: string;
  line: number;
  kind: ImportKind;
}

/** From the strongest tie to the weakest. */
export const IMPORT_KINDS: readonly ImportKind[] = ['eager', 'lazy', 'type'];

const LONGEST_STATEMENT = 200;

/** The strongest import of each link. The graph does not keep the kind, so it is read from the source. */
export async function importsOf(
  graph: GraphReader,
  links: readonly Pick<FileLink, 'from' | 'to' | 'names' | 'importLines'>[],
): Promise<Import[]> {
  const paths = distinct(links.flatMap(({ from, to }) => [from, to]));
  const [nodes, sources] = await Promise.all([graph.nodesInFiles(paths), graph.sources(paths)]);
  const types = new Map(nodes.map(({ id, type }) => [id, type]));
  const functions = groupBy(nodes.filter(isFunction), ({ path }) => path);
  return [...groupBy(links, ({ from }) => from)].flatMap(([from, own]) => {
    const lines = sources.get(from)?.split('\n') ?? [];
    const isPython = /\.pyi?$/.test(from);
    return own.map(({ to, names, importLines }) => {
      const isType = (name: string): boolean =>
        ['Interface', 'Type'].includes(types.get(symbolId(to, name.split('.', 1)[0]!)) ?? '');
      const namesOnlyTypes = !isPython && names.length > 0 && names.every(isType);
      const kindAt = (line: number): ImportKind => {
        if (/\.(?:pyi|d\.[cm]?ts)$/.test(from)) return 'type';
        const written = isPython ? pythonKind(lines, line) : scriptKind(lines, line, namesOnlyTypes);
        const isInFunction = functions.get(from)?.some(({ start, end }) => start <= line && line <= end);
        return written ?? (isInFunction ? 'lazy' : 'eager');
      };
      return importLines
        .map((line) => ({ from, to, line, kind: kindAt(line) }))
        .reduce((a, b) => (IMPORT_KINDS.indexOf(b.kind) < IMPORT_KINDS.indexOf(a.kind) ? b : a));
    });
  });
}

/** The blocks around a line are the lines before it that are indented less and less. */
function pythonKind(lines: readonly string[], line: number): ImportKind | undefined {
  let indent = Infinity;
  let isLazy = false;
  for (let at = line - 1; at >= 0 && indent > 0; at--) {
    const text = lines[at] ?? '';
    const own = text.search(/[^\s]/);
    if (own < 0 || own >= indent || text[own] === '#') continue;
    if (/^\s*if\s+(?:\w+\.)?(?:TYPE_CHECKING|MYPY)\b/.test(text)) return 'type';
    // A getter and its setter share one node, whose lines are those of one of them.
    isLazy ||= /^if\s+__name__\b|^\s*(?:async )?def /.test(text);
    indent = own;
  }
  return isLazy ? 'lazy' : undefined;
}

function scriptKind(lines: readonly string[], line: number, namesOnlyTypes: boolean): ImportKind | undefined {
  const text = lines[line - 1] ?? '';
  if (/^\s*(?:\/\*|\*)|\btypeof import\(|\bimport\([^)]*\)\.(?!then\b|catch\b)\w/.test(text)) return 'type';
  if (/\bimport\(/.test(text)) return 'lazy';
  if (/\brequire\(/.test(text)) return /=>\s*require\(/.test(text) ? 'lazy' : undefined;
  const before = lines.slice(Math.max(0, line - LONGEST_STATEMENT), line);
  const start = line - before.length + before.findLastIndex((each) => /^\s*(?:import|export)\b/.test(each));
  const statement = lines.slice(start, start + LONGEST_STATEMENT).join(' ');
  if (/^\s*(?:import|export)\s+type\s+(?!from\b)/.test(statement)) return 'type';
  const names = /^\s*(?:import|export)\s*\{([^}]*)\}/.exec(statement)?.[1]?.split(',');
  return names && (namesOnlyTypes || names.every((name) => /^\s*(?:type\s+\w|$)/.test(name))) ? 'type' : undefined;
}
