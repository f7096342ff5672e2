import type { Repository } from '../../contracts/repository.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { withoutText } from '../access/metadata-reader.ts';

/** The graph of an imported repository, which never passes its blanks off as the code's own. */
export function asImported(graph: GraphReader, { imported }: Repository): GraphReader {
  if (!imported?.hasSource) return withoutText(graph);
  // A bundle does not say what each file's links depended on, so any file may.
  const dependents: GraphReader['dependents'] = async () => (await graph.files()).map(({ path }) => path);
  return new Proxy(graph, {
    get(target, name: keyof GraphReader) {
      const member = target[name];
      return name === 'dependents' ? dependents : typeof member === 'function' ? member.bind(target) : member;
    },
  });
}
