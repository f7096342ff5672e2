import type { Bus } from '../../contracts/bus.ts';
import type { ParserPool } from './pool.ts';

/** Serves `parser.parse`. Nothing is loaded or started until the first job. */
export async function startParser({ bus }: { bus: Bus }): Promise<{ close(): Promise<void> }> {
  let pool: Promise<ParserPool> | undefined;
  const subscription = await bus.serve('parser.parse', async (jobs) => {
    pool ??= import('./pool.ts').then(({ ParserPool }) => new ParserPool());
    return (await pool).parse(jobs);
  });
  return {
    async close() {
      await subscription.close();
      (await pool)?.close();
    },
  };
}
