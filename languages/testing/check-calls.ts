import { expect } from 'vitest';
import { linkFiles, type Files } from './link.ts';

/**
 * Checks every call edge of annotated source. A line that calls into the repository ends in a comment such as
 * `// -> Store.save, other.ts::open` or `# -> save`, where a bare name is in the same file. Other lines must have no
 * call edge, so that a false one fails too.
 */
export async function checkCalls(files: Files) {
  const linked = await linkFiles(files);
  const expected = Object.entries(files).flatMap(([path, text]) =>
    text.split('\n').flatMap((line, index) => {
      const targets = /(?:\/\/|#) -> (.*)$/.exec(line)?.[1]!.split(', ') ?? [];
      return targets.map(
        (target) => `${path}:${index + 1} -> ${target.includes('::') ? target : `${path}::${target}`}`,
      );
    }),
  );
  const actual = linked.edges
    .filter((edge) => edge.type === 'CALLS')
    .flatMap((edge) => edge.lines.map((line) => `${edge.from.split('::')[0]}:${line} -> ${edge.to}`));
  expect([...new Set(actual)].sort()).toEqual(expected.sort());
  const ids = new Set([...Object.keys(files), ...linked.symbols.map((symbol) => symbol.id)]);
  const ends = linked.edges.flatMap((edge) =>
    edge.type === 'IMPORTS' || edge.type === 'CONSUMES' ? [edge.from] : [edge.from, edge.to],
  );
  expect(ends.filter((id) => !ids.has(id))).toEqual([]);
  return linked;
}
