import { hash, randomBytes } from 'node:crypto';
import { pathOfId } from '../../contracts/graph.ts';

/**
 * Keys are made of digests of one length, so that no text is too long for an index, and a prefix selects exactly one
 * namespace, build or file. They have 96 bits.
 */
export function digest(text: string): string {
  return hash('sha256', JSON.stringify(text), 'base64url').slice(0, 16);
}

/** Within a build. It starts with the key of the node's file, which is the digest of its path. */
export function nodeKey(id: string): string {
  return digest(pathOfId(id)) + digest(id);
}

/** It is one word in Lucene's syntax. */
export function randomId(): string {
  return randomBytes(8).toString('hex');
}
