import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { type GraphNode, symbolId } from '../contracts/graph.ts';
import type { ParseResult } from '../contracts/parsing.ts';
import type { FileRecord } from '../contracts/repository.ts';
import type { FileContent } from '../contracts/store.ts';
import { declaredEncoding } from '../languages/python/coding-line.ts';
import { languageNameOf } from './file-kinds.ts';

/** Puts a parse result, which knows no folder, at its path in the graph. */
export function fileContentOf(
  { path, stamp }: Pick<FileRecord, 'path' | 'stamp'>,
  hash: string,
  result: ParseResult,
): FileContent {
  const file = { path, stamp, hash, language: languageNameOf(path, 'skipped' in result ? undefined : result.text) };
  if ('skipped' in result) return { record: { ...file, lineCount: 0, status: 'skipped', reason: result.skipped } };

  const { text, search, lineCount, problem, manifest, scopes, doc, marks, symbols } = result;
  const nodes: GraphNode[] = [
    { id: path, type: 'File', name: posix.basename(path), path, start: 1, end: lineCount, doc, marks },
  ];
  for (const symbol of symbols) {
    nodes.push({
      id: symbolId(path, symbol.qualifiedName),
      type: symbol.type,
      name: symbol.name,
      path,
      start: symbol.start,
      end: symbol.end,
      parent: symbol.parent === undefined ? path : symbolId(path, symbol.parent),
      signature: symbol.signature,
      doc: symbol.doc,
      exported: symbol.exported,
      role: symbol.role,
      marks: symbol.marks,
    });
  }
  return {
    record: { ...file, lineCount, status: problem ? 'partial' : 'indexed', reason: problem, manifest, scopes },
    content: { text, nodes, search },
  };
}

/** Bytes that the parser reads as this text. A mark says that it is UTF-8 by now, whatever its coding line claims. */
export function bytesOf(text: string): Buffer {
  const bytes = Buffer.from(text);
  return declaredEncoding(bytes) ? Buffer.from(`\uFEFF${text}`) : bytes;
}

export function hashOf(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}
