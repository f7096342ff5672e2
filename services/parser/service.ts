import type { Bus } from '../../contracts/bus.ts';
import type { ParserPool } from './pool.ts';

/** One batch travels while another is parsed. */
const BATCHES_PER_PROCESS = 2;

interface ParserOptions {
  bus: Bus;
  /** Keeps this many processes busy. Without it, their number follows the load. */
  processes?: number;
}

/** Serves `parser.parse`. Nothing is loaded or started until the first job. */
export async function startParser({ bus, processes }: ParserOptions): Promise<{ close(): Promise<void> }> {
  let pool: Promise<ParserPool> | undefined;
  const subscription = await bus.serve(
    'parser.parse',
    async (jobs) => {
      pool ??= import('./pool.ts').then(({ ParserPool }) => new ParserPool({ processes }));
      return (await pool).parse(jobs);
    },
    { concurrency: processes && processes * BATCHES_PER_PROCESS },
  );
  return {
    async close() {
      await subscription.close();
      (await pool)?.close();
    },
  };
}
