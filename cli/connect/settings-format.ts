export type Table = Record<string, unknown>;

/** A language of settings files, in which one table can be changed while all other text stays. */
export interface SettingsFormat {
  parse(text: string): Table;
  /** Makes the table at `keys` equal `table`, and touches only what differs. Without `table`, it removes it. */
  withTable(text: string, keys: string[], table: Table | undefined): string;
}

export function tableAt(document: Table, keys: string[]): Table | undefined {
  let table: Table | undefined = document;
  for (const key of keys) {
    const value: unknown = table?.[key];
    if (value !== undefined && !isTable(value)) throw new Error(`"${key}" must hold names with their values`);
    table = value;
  }
  return table;
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function keysThatDiffer(a: Table, b: Table): string[] {
  return Object.keys({ ...a, ...b }).filter((key) => JSON.stringify(a[key]) !== JSON.stringify(b[key]));
}
