import { LRUCache } from 'lru-cache';
import type { Requests } from '../../../contracts/bus.ts';
import { type PackedVector, packVector } from '../../../contracts/embeddings.ts';
import { ModelFailure } from '../models/failure.ts';
import type { Summarizer } from '../summarizer.ts';
import { embedderFor, refusalFor } from './embedder.ts';
import { modelOf } from './settings.ts';

const KEPT_QUERIES = 1000;
const REST_MILLISECONDS = 30_000;

interface Memory {
  /** Further pages, and the repositories of a project, ask the same again. */
  vectors: LRUCache<string, Promise<PackedVector>>;
  /** After a timeout, searches do not each wait for another. */
  rest?: { until: number; failure: ModelFailure };
}

const memories = new WeakMap<Summarizer, Memory>();

export async function vectorOfQuery(
  summarizer: Summarizer,
  { repository, query, models }: Requests['summarizer.vector']['message'],
): Promise<Requests['summarizer.vector']['reply']> {
  if (await refusalFor(summarizer, repository)) return {};
  const model = modelOf(summarizer.settings)!.id;
  if (!models.includes(model)) return { model };
  const embedder = await embedderFor(summarizer, repository);

  if (!memories.has(summarizer)) memories.set(summarizer, { vectors: new LRUCache({ max: KEPT_QUERIES }) });
  const memory = memories.get(summarizer)!;
  let vector = memory.vectors.get(query);
  if (!vector) {
    if (memory.rest && Date.now() < memory.rest.until) throw memory.rest.failure;
    vector = embedder.embed([query]).then(([values]) => packVector(values!));
    memory.vectors.set(query, vector);
    vector.catch((failure: unknown) => {
      memory.vectors.delete(query);
      if (failure instanceof ModelFailure && failure.fault === 'timeout') {
        memory.rest = { until: Date.now() + REST_MILLISECONDS, failure };
      }
    });
  }
  return { model, vector: await vector };
}
