/** The list under a key, which starts empty. */
export function listAt<Value>(table: Map<string, Value[]>, key: string): Value[] {
  let list = table.get(key);
  if (!list) table.set(key, (list = []));
  return list;
}
