import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Spending } from '../../../contracts/model-jobs.ts';
import type { Price, SummarizerSettings } from '../settings.ts';
import type { Usage } from './provider.ts';

const DEFAULT_MODELS = {
  anthropic: 'claude-haiku-4-5',
  bedrock: 'global.anthropic.claude-haiku-4-5-20251001-v1:0',
  openai: undefined,
};

/** By a part of the name, which Bedrock's ids hold too. */
const LIST_PRICES: Record<string, Price> = {
  'claude-haiku-4-5': { input: 1, output: 5 },
  'claude-sonnet-4-5': { input: 3, output: 15 },
  'claude-sonnet-4-6': { input: 3, output: 15 },
  'claude-opus-4-5': { input: 5, output: 25 },
  'claude-opus-4-6': { input: 5, output: 25 },
};

/** What is known of a model without asking it. */
export interface Profile {
  name: string;
  price?: Price;
  promptTokens: number;
  replyTokens: number;
}

/** Without a provider it is the default model's, so that a cost can be estimated before anything is set up. */
export function profileOf(settings: SummarizerSettings): Profile {
  const { provider = 'anthropic', model: name = DEFAULT_MODELS[provider] } = settings;
  if (!name)
    throw new CodeatlasError(
      'invalid_input',
      'The provider openai has no default model: run `codeatlas config set model NAME`.',
    );
  // Ollama cuts a longer prompt without a word, unless it was told to take more.
  const contextTokens = settings.modelContextTokens ?? (provider === 'openai' ? 4096 : 12_000);
  const replyTokens = Math.min(Math.floor(contextTokens / 4), 16_000);
  const price = settings.modelPrice ?? Object.entries(LIST_PRICES).find(([part]) => name.includes(part))?.[1];
  return { name, price, promptTokens: contextTokens - replyTokens, replyTokens };
}

export function spendingOf({ price }: Profile, { input, output }: Usage): Spending {
  return { calls: 1, tokens: input + output, cost: price ? (input * price.input + output * price.output) / 1e6 : 0 };
}
