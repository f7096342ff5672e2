import type { EmbeddingSettings } from './embeddings/settings.ts';

/** They come from flags, the environment and the user's config file, and never from a repository. */
export interface SummarizerSettings extends EmbeddingSettings {
  /** Without one, no prompt is ever sent. */
  provider?: 'anthropic' | 'bedrock' | 'openai';
  model?: string;
  modelUrl?: string;
  modelApiKey?: string;
  modelPrice?: Price;
  modelContextTokens?: number;
  modelTimeoutSeconds: number;
  modelConcurrency: number;
  modelDailyCost: number;
  modelDailyTokens: number;
  modelDailyQuestionTokens: number;
  /** Names, in which `*` stands for any text. */
  modelExcludedRepos: string[];
}

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}
