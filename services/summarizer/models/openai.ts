import { CodeatlasError } from '../../../contracts/errors.ts';
import type { SummarizerSettings } from '../settings.ts';
import { createClient } from './connection.ts';
import { throwErrorIn } from './failure.ts';
import type { Provider, ProviderReply } from './provider.ts';

const FAULTS: Record<string, ProviderReply['fault']> = { length: 'truncated', content_filter: 'refused' };

export async function openaiProvider({ modelUrl, modelApiKey }: SummarizerSettings): Promise<Provider> {
  // The environment's key is meant for OpenAI, so it goes nowhere else. The SDK insists on one that others ignore.
  const apiKey = modelApiKey ?? (modelUrl ? 'none' : process.env.OPENAI_API_KEY);
  if (!apiKey) {
    const ways = 'run `codeatlas config set model_api_key`, or set OPENAI_API_KEY. For another server, set model_url';
    throw new CodeatlasError('invalid_input', `OpenAI needs a key: ${ways}.`);
  }
  const { OpenAI } = await import('openai');
  const baseURL = modelUrl ?? 'https://api.openai.com/v1';
  const account = modelUrl ? { organization: null, project: null } : {};
  const { completions } = createClient(
    baseURL,
    (common) => new OpenAI({ ...common, ...account, baseURL, apiKey }),
  ).chat;
  // Ollama reads only the first, and OpenAI's reasoning models take only the second.
  let limit: 'max_tokens' | 'max_completion_tokens' = 'max_tokens';

  const provider: Provider = async (request) => {
    const { model, system, user, schema, maxTokens, signal } = request;
    const tried = limit;
    try {
      const reply = await completions.create(
        {
          model,
          [tried]: maxTokens,
          messages: [
            { role: 'system', content: system },
            { role: 'user', content: user },
          ],
          response_format: { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } },
        },
        { signal },
      );
      const { choices, usage } = reply;
      const choice = choices?.[0];
      for (const part of [reply, choice]) throwErrorIn(part, model);
      return {
        text: choice?.message?.content ?? '',
        fault: choice?.message?.refusal ? 'refused' : FAULTS[choice?.finish_reason ?? ''],
        usage: usage && {
          input: usage.prompt_tokens,
          // Gemini and xAI count thinking in the total alone.
          output: Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens),
        },
      };
    } catch (error) {
      const isUnsupported = error instanceof OpenAI.BadRequestError && error.message.includes('max_completion_tokens');
      if (!isUnsupported || tried !== 'max_tokens') throw error;
      limit = 'max_completion_tokens';
      return provider(request);
    }
  };
  return provider;
}
