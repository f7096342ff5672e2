import { hash } from 'node:crypto';
import type { DerivedCache } from '../../../contracts/store.ts';

const VERSION = 1;
/** A key's first two hex digits pick its row, so a shelf never holds more than 256 times this. */
const ROW_LENGTH = 16;

type Row = [key: string, value: unknown][];

/** A bounded cache beside a repository's graph, which all processes share. Any entry may vanish at any time. */
export class Shelf<Value> {
  constructor(
    private readonly cache: DerivedCache,
    private readonly name: string,
  ) {}

  async get(key: string): Promise<Value | undefined> {
    return (await this.row(key)).find(([each]) => each === key)?.[1] as Value | undefined;
  }

  async put(key: string, value: Value): Promise<void> {
    const row = [[key, value], ...(await this.row(key)).filter(([each]) => each !== key)];
    await this.cache.put(this.rowName(key), JSON.stringify(row.slice(0, ROW_LENGTH)));
  }

  private async row(key: string): Promise<Row> {
    return JSON.parse((await this.cache.get(this.rowName(key))) ?? '[]') as Row;
  }

  private rowName(key: string): string {
    return `${this.name}-${VERSION}-${key.slice(0, 2)}`;
  }
}

export function keyOf(...inputs: unknown[]): string {
  return hash('sha256', JSON.stringify(inputs));
}
