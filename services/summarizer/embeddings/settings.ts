/** They come from flags, the environment and the user's config file, and never from a repository. */
export interface EmbeddingSettings {
  /** Without one, nothing is embedded. */
  embeddingProvider?: 'openai' | 'local';
  embeddingModel?: string;
  embeddingUrl?: string;
  embeddingApiKey?: string;
  /** The folder in which the library that runs local models is installed. */
  embeddingRuntime?: string;
  /** Where downloaded models are kept. */
  embeddingCache: string;
  embeddingThreads: number;
}

const DEFAULT_MODELS = { openai: 'text-embedding-3-small', local: 'Xenova/all-MiniLM-L6-v2' };

/** The model's own name, and the one that its vectors are stored under. */
export function modelOf({
  embeddingProvider,
  embeddingModel,
}: EmbeddingSettings): { name: string; id: string } | undefined {
  if (!embeddingProvider) return undefined;
  const name = embeddingModel ?? DEFAULT_MODELS[embeddingProvider];
  return { name, id: `${embeddingProvider}:${name}` };
}
