import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { Agent, EnvHttpProxyAgent, fetch } from 'undici';
import * as z from 'zod';
import { messageOf } from '../../../../contracts/errors.ts';
import { batchesOf, distinct } from '../../../../graph/collections.ts';
import { type Advisory, advisorySchema, type Lookup, type Query } from './advisory.ts';
import { isPastLastKnown } from './ranges.ts';

const BATCH_SIZE = 1000;
const MOST_PAGES = 100;
const REQUESTS_AT_ONCE = 8;
const ATTEMPTS = 4;
const FIRST_PAUSE_SECONDS = 0.5;
const LONGEST_PAUSE_SECONDS = 60;
const TIMEOUT_SECONDS = 60;
/** After so many requests in a row have used up their attempts, the rest are not sent. */
const FAILURES_TO_GIVE_UP = 3;

const batchSchema = z.object({
  results: z.array(
    z.object({ vulns: z.array(z.object({ id: z.string() })).default([]), next_page_token: z.string().optional() }),
  ),
});

type Ask = <Reply>(path: string, schema: z.ZodType<Reply>, body?: object) => Promise<Reply>;

/** One lookup for each query, in order. A request that fails costs only the queries that it was for. */
export async function lookUpOnline(
  url: string,
  queries: Query[],
  { signal, advance }: { signal: AbortSignal; advance(done: number, total: number): void },
): Promise<Lookup[]> {
  // A proxy could read plain HTTP, which is for a server nearby.
  const dispatcher = url.startsWith('http:') ? new Agent() : new EnvHttpProxyAgent();
  const ask = asking(url.replace(/(?:\/v1)?\/?$/, '/v1/'), dispatcher, signal);
  const failureOf = (error: unknown): string => (signal.throwIfAborted(), messageOf(error));
  try {
    const searches = queries.map((query): Search => ({ query, ids: [] }));
    for (const batch of batchesOf(searches, BATCH_SIZE)) await search(batch, ask, failureOf);

    // A batch gives ids alone.
    const ids = distinct(searches.flatMap((each) => each.ids));
    const [advisories, failures] = [new Map<string, Advisory>(), new Map<string, string>()];
    await pLimit(REQUESTS_AT_ONCE).map(ids, async (id) => {
      const advisory = await ask(`vulns/${encodeURIComponent(id)}`, advisorySchema).catch((error: unknown) => {
        failures.set(id, `${id} could not be fetched: ${failureOf(error)}`);
        return advisorySchema.parse({ id, summary: 'Its details could not be fetched.' });
      });
      advance(advisories.set(id, advisory).size, ids.length);
    });
    return searches.map((each) => {
      const reason = each.failure ?? each.ids.map((id) => failures.get(id)).find(Boolean);
      const found = distinct(each.ids)
        .map((id) => advisories.get(id)!)
        .filter((advisory) => !isPastLastKnown(advisory, each.query));
      return { advisories: found, problem: reason === undefined ? undefined : { kind: 'failed_query', reason } };
    });
  } finally {
    await dispatcher.destroy();
  }
}

interface Search {
  query: Query;
  ids: string[];
  token?: string;
  failure?: string;
}

/** Each query has its own pages, so only those with a token are asked again. */
async function search(batch: Search[], ask: Ask, failureOf: (error: unknown) => string): Promise<void> {
  let open = batch;
  try {
    for (let page = 1; open.length > 0; page++) {
      if (page > MOST_PAGES) throw new Error(`OSV gave more than ${MOST_PAGES} pages`);
      const queries = open.map(({ query: { ecosystem, name, version }, token }) => ({
        package: { ecosystem, name },
        version: ecosystem === 'Go' ? version.replace(/^v/, '') : version,
        page_token: token,
      }));
      const { results } = await ask('querybatch', batchSchema, { queries });
      if (results.length !== open.length) throw new Error(`OSV answered ${results.length} of ${open.length} queries`);
      for (const [at, { vulns, next_page_token }] of results.entries()) {
        open[at]!.ids.push(...vulns.map(({ id }) => id));
        open[at]!.token = next_page_token;
      }
      open = open.filter(({ token }) => token);
    }
  } catch (error) {
    for (const each of open) each.failure = failureOf(error);
  }
}

function asking(base: string, dispatcher: Agent | EnvHttpProxyAgent, stopping: AbortSignal): Ask {
  let [failures, cause] = [0, ''];
  return async (path, schema, body) => {
    if (failures >= FAILURES_TO_GIVE_UP) throw new Error(cause);
    for (let attempt = 1; ; attempt++) {
      let pause = FIRST_PAUSE_SECONDS * 2 ** (attempt - 1);
      const reply = await fetch(base + path, {
        ...(body && { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json' } }),
        dispatcher,
        // A redirect would carry the names to a host that nobody named.
        redirect: 'manual',
        signal: AbortSignal.any([stopping, AbortSignal.timeout(TIMEOUT_SECONDS * 1000)]),
      })
        .then(async (response) => ({ status: response.status, headers: response.headers, text: await response.text() }))
        .catch(
          (error: Error & { cause?: NodeJS.ErrnoException }) => error.cause?.code ?? messageOf(error.cause ?? error),
        );
      if (typeof reply === 'string') cause = `OSV could not be reached (${reply})`;
      else if (reply.status === 200) {
        failures = 0;
        return parsed(reply.text, schema);
      } else {
        cause = `OSV answered with status ${reply.status}`;
        if (reply.status !== 429 && reply.status !== 408 && reply.status < 500) throw new Error(cause);
        const asked = reply.headers.get('retry-after');
        const seconds =
          asked === null ? NaN : /^\d+$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000;
        if (!Number.isNaN(seconds)) pause = Math.max(seconds, 0);
      }
      if (attempt === ATTEMPTS || pause > LONGEST_PAUSE_SECONDS) {
        failures++;
        throw new Error(cause);
      }
      await sleep(pause * 1000, undefined, { signal: stopping });
    }
  };
}

function parsed<Reply>(text: string, schema: z.ZodType<Reply>): Reply {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new Error("the answer is not in the format of OSV's API");
  }
}
