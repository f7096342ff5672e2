import type { Anthropic } from '@anthropic-ai/sdk';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { SummarizerSettings } from '../settings.ts';
import { createClient } from './connection.ts';
import type { Provider, ProviderReply } from './provider.ts';

const FAULTS: Partial<Record<Anthropic.StopReason, ProviderReply['fault']>> = {
  max_tokens: 'truncated',
  model_context_window_exceeded: 'truncated',
  refusal: 'refused',
};

export async function anthropicProvider({ modelUrl, modelApiKey }: SummarizerSettings): Promise<Provider> {
  // The environment's key is meant for Anthropic, so it goes nowhere else.
  const apiKey = modelApiKey ?? (modelUrl ? undefined : process.env.ANTHROPIC_API_KEY);
  if (!apiKey) {
    const otherWay = modelUrl ? '' : ', or set ANTHROPIC_API_KEY';
    throw new CodeatlasError(
      'invalid_input',
      `Anthropic needs a key: run \`codeatlas config set model_api_key\`${otherWay}.`,
    );
  }
  const { Anthropic } = await import('@anthropic-ai/sdk');
  const baseURL = modelUrl ?? 'https://api.anthropic.com';
  return providerOver(
    createClient(baseURL, (common) => new Anthropic({ ...common, baseURL, apiKey, openTelemetry: false })).messages,
  );
}

/** Without a key, the SDK signs with the AWS credentials that it finds. */
export async function bedrockProvider({ modelUrl, modelApiKey }: SummarizerSettings): Promise<Provider> {
  const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
  const options = {
    baseURL: modelUrl,
    apiKey: modelApiKey,
    awsRegion: await awsRegion(),
    openTelemetry: false as const,
  };
  return providerOver(createClient(modelUrl, (common) => new AnthropicBedrock({ ...common, ...options })).messages);
}

/** The SDK takes a profile's credentials but not its region, and would send code to another continent. */
async function awsRegion(): Promise<string> {
  const { loadConfig } = await import('@smithy/core/config');
  return loadConfig({
    environmentVariableSelector: (env) => env.AWS_REGION || env.AWS_DEFAULT_REGION || undefined,
    configFileSelector: (profile) => profile.region || undefined,
    default: 'us-east-1',
  })();
}

async function providerOver(messages: Pick<Anthropic.Messages, 'create'>): Promise<Provider> {
  const { transformJSONSchema } = await import('@anthropic-ai/sdk/lib/transform-json-schema');
  return async ({ model, system, user, schema, maxTokens, signal }) => {
    const { content, stop_reason, usage } = await messages.create(
      {
        model,
        max_tokens: maxTokens,
        system,
        messages: [{ role: 'user', content: user }],
        output_config: { format: { type: 'json_schema', schema: transformJSONSchema(schema) } },
      },
      { signal },
    );
    return {
      text: (content ?? []).map((block) => (block.type === 'text' ? block.text : '')).join(''),
      fault: stop_reason ? FAULTS[stop_reason] : undefined,
      usage: usage && {
        // A gateway may cache a prompt unasked, and its tokens are then counted apart.
        input: usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0),
        output: usage.output_tokens,
      },
    };
  };
}
