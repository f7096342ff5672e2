import { deserialize, serialize } from 'node:v8';
import type { Facts } from './model.ts';

/** Nearly all tables fit 16 bits, which halves what crosses the bus, fills the cache and waits in memory. */
export function encodeFacts(facts: Facts): Uint8Array {
  const fields = Object.entries(facts).map(([name, value]) => [
    name,
    value instanceof Int32Array ? narrowed(value) : value,
  ]);
  return serialize(Object.fromEntries(fields));
}

export function decodeFacts(bytes: Uint8Array): Facts {
  const fields = Object.entries(deserialize(bytes));
  return Object.fromEntries(
    fields.map(([name, value]) => [name, value instanceof Uint16Array ? new Int32Array(value) : value]),
  ) as unknown as Facts;
}

function narrowed(table: Int32Array): Int32Array | Uint16Array {
  for (let index = 0; index < table.length; index++) if (table[index]! >>> 16) return table;
  return new Uint16Array(table);
}
