import { deserialize, serialize } from 'node:v8';
import type { Facts } from './model.ts';

export function encodeFacts(facts: Facts): Uint8Array {
  return serialize(facts);
}

export function decodeFacts(bytes: Uint8Array): Facts {
  return deserialize(bytes) as Facts;
}
