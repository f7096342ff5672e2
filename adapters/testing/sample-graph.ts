import { type GraphEdge, type GraphNode, symbolId } from '../../contracts/graph.ts';
import type { Generation } from '../../contracts/repository.ts';
import { token } from '../../contracts/search.ts';
import type { FileContent, FileLinks, Store } from '../../contracts/store.ts';

export function generation(number: number): Generation {
  return { number, indexedAt: '2020-01-01T00:00:00.000Z', indexerVersion: 'test' };
}

/** A file with one function for each name. Each name is a search term too. */
export function file(path: string, names: string[] = [], text = names.join('\n')): Required<FileContent> {
  const nodes: GraphNode[] = [
    { id: path, type: 'File', name: path.split('/').at(-1)!, path, start: 1, end: names.length },
    ...names.map((name, index): GraphNode => {
      return { id: symbolId(path, name), type: 'Function', name, path, start: index + 1, end: index + 1, parent: path };
    }),
  ];
  const tokens = names.filter((name) => /^\p{Ll}+$/u.test(name)).map((name) => token('text', name, 1));
  return {
    record: { path, stamp: 'stamp', hash: 'hash', language: 'python', lineCount: names.length, status: 'indexed' },
    content: { text, nodes, search: { tokens: tokens.join(' '), length: names.length, entries: Uint32Array.of(7, 0) } },
  };
}

export function call(from: string, to: string): GraphEdge {
  return { type: 'CALLS', from, to, lines: [1], evidence: 'exact' };
}

export function links(path: string, parts: Partial<FileLinks>): FileLinks {
  return { path, edges: [], unresolved: [], dependencies: [], ...parts };
}

export function put(store: Store, number: number, files: FileContent[], fileLinks: FileLinks[] = []) {
  return store.write('repo', async (writer) => {
    await writer.putFiles(files);
    await writer.putLinks(fileLinks);
    await writer.commit(generation(number));
  });
}

export function paths(store: Store) {
  return store.read('repo', async (graph) => (await graph.files()).map((record) => record.path).sort());
}
