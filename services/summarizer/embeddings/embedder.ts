import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Run } from '../jobs/task.ts';
import { optOutOf } from '../models/opt-out.ts';
import type { Summarizer } from '../summarizer.ts';
import { modelOf } from './settings.ts';

export interface Embedder {
  /** How many texts go into one call, and how many calls run at once. */
  batchSize: number;
  concurrency: number;
  /** One vector for each text, in order. Without `run`, a caller is waiting, so it fails soon and tries once. */
  embed(texts: string[], run?: Run): Promise<number[][]>;
}

const embedders = new WeakMap<Summarizer, Promise<Embedder>>();

/** Why nothing of this repository may be embedded, if that is so. */
export async function refusalFor(summarizer: Summarizer, repository: Repository): Promise<string | undefined> {
  if (summarizer.settings.embeddingProvider) return optOutOf(summarizer, repository);
  return 'No embedding provider is named, so nothing is sent. `codeatlas config set embedding_provider NAME` names one: local or openai.';
}

/** The only way to an embedding model. It fails for want of consent or of a setting, and sends nothing. */
export async function embedderFor(summarizer: Summarizer, repository: Repository): Promise<Embedder> {
  const refusal = await refusalFor(summarizer, repository);
  if (refusal) throw new CodeatlasError('invalid_input', refusal);
  if (!embedders.has(summarizer)) {
    const opening = open(summarizer);
    embedders.set(summarizer, opening);
    opening.catch(() => embedders.delete(summarizer));
  }
  return embedders.get(summarizer)!;
}

async function open(summarizer: Summarizer): Promise<Embedder> {
  const { settings } = summarizer;
  const { name } = modelOf(settings)!;
  if (settings.embeddingProvider === 'local') return (await import('./local.ts')).localEmbedder(settings, name);
  return (await import('./endpoint.ts')).endpointEmbedder(summarizer, name);
}
