import type { Bus } from '../../contracts/bus.ts';
import type { ParserPool } from './pool.ts';
import type { Matcher } from './structure/matcher.ts';

/** One batch travels while another is parsed. */
const BATCHES_PER_PROCESS = 2;

interface ParserOptions {
  bus: Bus;
  /** Keeps this many processes busy. Without it, their number follows the load. */
  processes?: number;
}

/** Parses files, and finds patterns in them. Nothing is loaded or started until the first job. */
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
  let matcher: Promise<Matcher> | undefined;
  const matching = (): Promise<Matcher> =>
    (matcher ??= import('./structure/matcher.ts').then(({ Matcher }) => new Matcher()));
  const subscriptions = [
    subscription,
    await bus.serve('parser.pattern', async ({ pattern, grammars }) => (await matching()).faultsOf(pattern, grammars)),
    await bus.serve('parser.match', async (jobs) => (await matching()).match(jobs)),
  ];
  return {
    async close() {
      await Promise.all(subscriptions.map((each) => each.close()));
      (await matcher)?.close();
      (await pool)?.close();
    },
  };
}
