import type { GraphNode } from '../../contracts/graph.ts';
import type { SearchFile } from '../../contracts/search.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { distinct, groupBy } from '../collections.ts';
import { fileNameOf } from '../tree.ts';
import type { Lift } from './lifts.ts';

const FILE_LIFT = 0.3;
const SYMBOL_LIFT = 0.15;
const MOST_NAMES = 200;
/** A name that more nodes share points at none of them. */
const MOST_MEANINGS = 3;
const PATH = /\w\.[a-z]{1,6}$/;
const WRITTEN_AS_CODE = /[a-z][A-Z]|[A-Z]{2}[a-z]{2}|_/;
const DEFINITIONS = ['Function', 'Method', 'Class'];

/** Lifts the files that a report names, as in a stack trace, and the symbols whose names it writes as code. */
export async function mentionsIn(
  graph: GraphReader,
  report: string,
  isWanted: (file: Pick<SearchFile, 'path' | 'language'>) => boolean,
): Promise<Lift[]> {
  const written = (pattern: RegExp, form: RegExp): string[] =>
    distinct(report.replaceAll('\\', '/').match(pattern) ?? [])
      .filter((word) => form.test(word))
      .slice(0, MOST_NAMES);
  const paths = written(/[\w@/-]+(?:\.[\w@/-]+)*/g, PATH);
  const nodes = await graph.nodesByName([...paths.map(fileNameOf), ...written(/[\w$]+/g, WRITTEN_AS_CODE)]);

  const files = nodes.filter(({ type }) => type === 'File');
  const filesAt = (path: string): GraphNode[] =>
    files.filter((file) => `/${path}`.endsWith(`/${file.path}`) || file.path.endsWith(`/${path}`));
  const symbols = groupBy(
    nodes.filter(({ type }) => DEFINITIONS.includes(type)),
    ({ name }) => name,
  );
  const mentions = [...paths.map(filesAt), ...symbols.values()].filter(({ length }) => length <= MOST_MEANINGS);
  const records = await graph.files(distinct(mentions.flat().map(({ path }) => path)));
  const wanted = new Set(records.filter(isWanted).map(({ path }) => path));
  const lifts = mentions.flatMap((meant) =>
    meant
      .filter(({ path }) => wanted.has(path))
      .map(({ id, type }): Lift => ({
        id,
        source: 'mention',
        score: (type === 'File' ? FILE_LIFT : SYMBOL_LIFT) / meant.length,
      })),
  );
  return [...new Map(lifts.map((lift) => [lift.id, lift])).values()];
}
