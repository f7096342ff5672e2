import type { FileLinks } from '../../contracts/store.ts';
import { DATA_READERS } from './data/index.ts';
import { ContactEdges } from './edges.ts';
import type { DocumentReader, Finding } from './framework.ts';
import { HTTP_READERS } from './http/index.ts';

const READERS: readonly DocumentReader[] = [...HTTP_READERS, ...DATA_READERS];

/** The facts of a file that is no code: what its readers found, if anything. */
export async function readDocument(text: string, fileName: string): Promise<Uint8Array | undefined> {
  const readers = READERS.filter((reader) => reader.fileName.test(fileName));
  const findings = (await Promise.all(readers.map((reader) => reader.read(text, fileName)))).flat();
  return findings.length ? Buffer.from(JSON.stringify(findings)) : undefined;
}

export function mayBeDocument(path: string): boolean {
  const fileName = path.slice(path.lastIndexOf('/') + 1);
  return READERS.some((reader) => reader.fileName.test(fileName));
}

export function linksOfDocument(path: string, facts: Uint8Array): FileLinks {
  const edges = new ContactEdges();
  edges.add(JSON.parse(new TextDecoder().decode(facts)) as Finding[], { from: path, line: 1 }, 'exact');
  return { path, edges: edges.finish(), unresolved: [], dependencies: [] };
}
