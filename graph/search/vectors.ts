import { LRUCache } from 'lru-cache';
import {
  type EmbeddingHead,
  type FileVectorsRecord,
  fileVectorsId,
  isEmbeddable,
  unpackVector,
} from '../../contracts/embeddings.ts';
import { symbolId } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { Context } from '../answers/context.ts';
import type { FileTree } from '../tree.ts';

const FILES_IN_A_READ = 500;
const FEWEST_KEPT_BYTES = 256 * 2 ** 20;
const BYTES_BESIDE_A_VECTOR = 200;

export interface Vector {
  /** Of the file or symbol. */
  id: string;
  values: Int8Array;
  length: number;
}

interface FileVectors {
  hash: string;
  vectors: Vector[];
}

interface Loaded {
  tree: FileTree;
  revision: number;
  byPath: ReadonlyMap<string, FileVectors>;
}

const loaded = new LRUCache<string, Loaded>({
  maxSize: Math.max(FEWEST_KEPT_BYTES, Math.floor(process.availableMemory() / 4)),
  sizeCalculation: ({ byPath }) =>
    [...byPath.values()]
      .flatMap(({ vectors }) => vectors)
      .reduce((bytes, { values }) => bytes + values.length + BYTES_BESIDE_A_VECTOR, 1),
});

/** The vectors of the files that the caller sees, as those files are now. After a change, only what is new is read. */
export async function vectorsOf(context: Context, head: EmbeddingHead, model: string): Promise<Loaded['byPath']> {
  const { call, repository, tree, sight } = context;
  const { since } = head.models[model]!;
  const key = JSON.stringify([repository.id, repository.identity, sight.key, model, since]);
  const last = loaded.get(key);
  if (last?.tree === tree && last.revision === head.revision) return last.byPath;

  const byPath = new Map<string, FileVectors>();
  const unread: FileRecord[] = [];
  for (const file of tree.where(isEmbeddable).filter(({ path }) => sight.sees(path))) {
    const known = last?.byPath.get(file.path);
    if (known?.hash === file.hash) byPath.set(file.path, known);
    else unread.push(file);
  }
  const idOf = ({ path }: FileRecord): string => fileVectorsId(repository, model, path);
  for (let start = 0; start < unread.length; start += FILES_IN_A_READ) {
    const files = unread.slice(start, start + FILES_IN_A_READ);
    const records = await call.store.records.getMany('file_vectors', files.map(idOf));
    for (const file of files) {
      const record = records.get(idOf(file));
      const vectors = record?.since === since && vectorsIn(record, file);
      if (vectors) byPath.set(file.path, { hash: file.hash, vectors });
    }
  }
  loaded.set(key, { tree, revision: head.revision, byPath });
  return byPath;
}

export function dotProduct(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum = (sum + a[index]! * b[index]!) | 0;
  return sum;
}

function vectorsIn({ versions, vectors }: FileVectorsRecord, { path, hash }: FileRecord): Vector[] | undefined {
  return versions
    .find((version) => version.hash === hash)
    ?.passages.map(([symbol, textHash]) => {
      const values = unpackVector(vectors[textHash]!);
      return { id: symbol ? symbolId(path, symbol) : path, values, length: Math.sqrt(dotProduct(values, values)) };
    });
}
