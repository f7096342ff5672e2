import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Spending } from '../../../contracts/model-jobs.ts';
import type { Price, SummarizerSettings } from '../settings.ts';
import type { Usage } from './provider.ts';

const DEFAULT_MODELS = {
  anthropic: 'claude-haiku-4-5',
  bedrock: 'global.anthropic.claude-haiku-4-5-20251001-v1:0',
  openai: undefined,
};

/** By family and version. A version that is not here has no price, since it may cost more than the one before it. */
const LIST_PRICES: Record<string, Price> = {
  'haiku-4-5': { input: 1, output: 5 },
  'sonnet-4-5': { input: 3, output: 15 },
  'sonnet-4-6': { input: 3, output: 15 },
  'sonnet-5': { input: 2, output: 10 },
  'sonnet-5-5': { input: 2, output: 10 },
  'opus-4-5': { input: 5, output: 25 },
  'opus-4-6': { input: 5, output: 25 },
  'opus-5': { input: 5, output: 25 },
  'opus-5-5': { input: 4, output: 20 },
  'fable-5-1': { input: 10, output: 50 },
};
/** Bedrock charges this much more for an id that is not global. */
const REGIONAL_FACTOR = 1.1;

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
  const contextTokens = settings.modelContextTokens ?? (provider === 'openai' && settings.modelUrl ? 4096 : 12_000);
  const replyTokens = Math.min(Math.floor(contextTokens / 4), 16_000);
  const price = settings.modelPrice ?? listPriceOf(name, provider === 'bedrock' && !name.includes('global.'));
  return { name, price, promptTokens: contextTokens - replyTokens, replyTokens };
}

export function spendingOf({ price }: Profile, { input, output }: Usage): Spending {
  return { calls: 1, tokens: input + output, cost: price ? (input * price.input + output * price.output) / 1e6 : 0 };
}

/** A cap in dollars means nothing without a price, so what relies on one must not start. */
export function unknownPrice({ name }: Profile): CodeatlasError {
  return new CodeatlasError(
    'invalid_input',
    `The price of ${name} is not known, so no cap in dollars could hold. ` +
      'Run `codeatlas config set model_price IN,OUT`, in US dollars for a million tokens.',
  );
}

function listPriceOf(name: string, isRegional: boolean): Price | undefined {
  const price = LIST_PRICES[/claude-([a-z]+(?:[-.]\d{1,2}\b)+)/.exec(name)?.[1]!.replaceAll('.', '-') ?? ''];
  const factor = isRegional ? REGIONAL_FACTOR : 1;
  return price && { input: price.input * factor, output: price.output * factor };
}
