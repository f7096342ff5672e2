import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { clipped } from '../../../graph/answers/views.ts';
import type { Run } from '../jobs/task.ts';
import { createClient } from '../models/connection.ts';
import { failureOf, ModelFailure, throwErrorIn } from '../models/failure.ts';
import { NOTHING, reserve } from '../models/ledger.ts';
import type { Summarizer } from '../summarizer.ts';
import type { Embedder } from './embedder.ts';
import { tokensIn } from './passages.ts';

const QUERY_SECONDS = 4;
/** A text that is still refused at this length is not refused for its length. */
const SHORTEST_CUT = 200;

const replySchema = z.object({
  data: z.array(
    z.object({ index: z.int().nullish(), embedding: z.array(z.number()).refine((all) => all.some(Boolean)) }),
  ),
  usage: z.object({ prompt_tokens: z.number().positive() }).optional().catch(undefined),
});

/** Asks any server that has OpenAI's `/embeddings`. Its tokens count towards the daily caps. */
export async function endpointEmbedder({ store, settings }: Summarizer, model: string): Promise<Embedder> {
  const { embeddingUrl, embeddingApiKey } = settings;
  // The environment's key is meant for OpenAI, so it goes nowhere else. The SDK insists on one that others ignore.
  const key = embeddingApiKey ?? (embeddingUrl ? undefined : process.env.OPENAI_API_KEY);
  if (!key && !embeddingUrl) {
    const ways = 'set embedding_api_key or OPENAI_API_KEY. For another server, set embedding_url';
    throw new CodeatlasError('invalid_input', `OpenAI needs a key: ${ways}.`);
  }
  const { OpenAI } = await import('openai');
  const baseURL = embeddingUrl ?? 'https://api.openai.com/v1';
  const account = embeddingUrl ? { organization: null, project: null } : {};
  const { embeddings } = createClient(
    baseURL,
    (common) => new OpenAI({ ...common, ...account, baseURL, apiKey: key ?? 'none' }),
  );

  async function request(input: string[], run: Run | undefined): Promise<number[][]> {
    run?.stopping.throwIfAborted();
    const expected = { calls: 1, tokens: tokensIn(input), cost: 0 };
    const settle = await reserve({ records: store.records, settings }, expected, run?.job);
    const seconds = run ? settings.modelTimeoutSeconds : QUERY_SECONDS;
    const timeout = AbortSignal.timeout(seconds * 1000);
    const signal = run ? AbortSignal.any([timeout, run.aborted]) : timeout;
    let reply: unknown;
    try {
      // Not every server has the SDK's default, base64.
      reply = await embeddings.create({ model, input, encoding_format: 'float' }, { signal });
      throwErrorIn(reply, model);
    } catch (error) {
      if (timeout.aborted) throw new ModelFailure('timeout', `${model} did not answer within ${seconds} seconds.`);
      const failure = failureOf(error, model);
      // Servers quote a key that they do not know.
      if (key) failure.message = failure.message.replaceAll(key, '********');
      if (failure.isFree) await settle(NOTHING);
      throw failure;
    }
    const { data: listed = [], usage } = replySchema.safeParse(reply).data ?? {};
    if (usage) await settle({ ...expected, tokens: usage.prompt_tokens });
    // Gemini leaves out an index of 0, and some servers every index.
    const data = listed.map(({ index, embedding }, at) => ({ index: index ?? at, embedding }));
    data.sort((a, b) => a.index - b.index);
    const fits = data.every(
      ({ index, embedding }, at) => index === at && embedding.length === data[0]!.embedding.length,
    );
    if (fits && data.length === input.length) return data.map(({ embedding }) => embedding);
    throw new ModelFailure('malformed', `${model} did not answer with one vector for each text.`);
  }

  async function embed(texts: string[], run?: Run, attempt = 1): Promise<number[][]> {
    try {
      return await request(texts, run);
    } catch (error) {
      // What may have been paid for is not sent again.
      if (!run || !(error instanceof ModelFailure && error.isFree)) throw error;
      if (error.fault === 'rejected') return inSmallerPieces(texts, run, error);
      const seconds = error.pauseAfter(attempt, true);
      if (seconds === undefined) throw error;
      await sleep(seconds * 1000, undefined, { signal: run.stopping });
      return embed(texts, run, attempt + 1);
    }
  }

  /** Servers differ in how many texts they take, and in how long one may be. */
  async function inSmallerPieces(texts: string[], run: Run, failure: ModelFailure): Promise<number[][]> {
    const half = texts.length >> 1;
    if (half > 0) return [...(await embed(texts.slice(0, half), run)), ...(await embed(texts.slice(half), run))];
    if (texts[0]!.length <= SHORTEST_CUT) throw failure;
    return embed([clipped(texts[0]!, texts[0]!.length >> 1)], run);
  }

  return { batchSize: 32, concurrency: settings.modelConcurrency, embed };
}
