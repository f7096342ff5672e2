import { setTimeout as sleep } from 'node:timers/promises';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Store } from '../../../contracts/store.ts';
import type { Run } from '../jobs/task.ts';
import type { SummarizerSettings } from '../settings.ts';
import { failureOf, ModelFailure } from './failure.ts';
import { LastOutcome } from './last-outcome.ts';
import { NOTHING, reserve } from './ledger.ts';
import { ModelMetrics } from './metrics.ts';
import { optOutOf } from './opt-out.ts';
import { type Profile, profileOf, spendingOf, unknownPrice } from './profile.ts';
import { type Messages, messagesOf, type Question, tokensOf } from './prompt.ts';
import type { Provider, ProviderReply } from './provider.ts';

const SHORTEST_REAL_KEY = 8;

const PROVIDERS = {
  anthropic: async () => (await import('./anthropic.ts')).anthropicProvider,
  bedrock: async () => (await import('./anthropic.ts')).bedrockProvider,
  openai: async () => (await import('./openai.ts')).openaiProvider,
};

export interface Prompt<Reply> extends Question<Reply> {
  /** Whatever came from a repository, a caller or an earlier reply. It must fit `roomFor`. */
  material: string;
  /** Every repository that the material came from. */
  about: readonly Repository[];
}

/** The only way to a model. It holds consent, the caps, the retries and the check of each reply. */
export class Models {
  private readonly metrics = new ModelMetrics();
  private connecting?: Promise<Provider>;

  readonly lastOutcome: LastOutcome;

  constructor(private readonly service: { store: Store; settings: SummarizerSettings }) {
    this.lastOutcome = new LastOutcome(service);
  }

  get profile(): Profile {
    return profileOf(this.service.settings);
  }

  /** Why no model may be asked about these repositories, if that is so. An answer without a model should say it. */
  async refusalFor(repositories: readonly Repository[]): Promise<string | undefined> {
    if (!this.service.settings.provider) {
      return 'No provider is named, so nothing is sent to a model. `codeatlas config set provider NAME` names one.';
    }
    return (await Promise.all(repositories.map((each) => optOutOf(this.service, each)))).find(Boolean);
  }

  /** Fails as `ask` would for want of consent or of a setting, and sends nothing. */
  async connect(repositories: readonly Repository[]): Promise<Provider> {
    const refusal = await this.refusalFor(repositories);
    if (refusal) throw new CodeatlasError('invalid_input', refusal);
    const { settings } = this.service;
    // The makers' own services always charge, while a server that the user names may be free.
    const isPaid = !settings.modelUrl || settings.provider === 'bedrock';
    if (isPaid && !this.profile.price) throw unknownPrice(this.profile);
    return (this.connecting ??= PROVIDERS[settings.provider!]().then((open) => open(settings)));
  }

  /**
   * Gives a reply that fits the schema, or fails with a `ModelFailure`, or with `limit_exceeded` at a cap. Its
   * identifiers are still to be checked: see `grounded`. Never call it inside `store.read`, which may run again. Without
   * `run`, it is paid from the day's share for questions.
   */
  async ask<Reply>(prompt: Prompt<Reply>, run?: Run): Promise<Reply> {
    const messages = messagesOf(prompt, prompt.material);
    const { name, promptTokens } = this.profile;
    if (tokensOf(messages) > promptTokens) {
      throw new ModelFailure('rejected', `The prompt is too long for ${name}; see model_context_tokens.`, true);
    }
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.askOnce(prompt, messages, run);
      } catch (error) {
        const seconds = error instanceof ModelFailure ? error.pauseAfter(attempt, run !== undefined) : undefined;
        if (seconds === undefined) throw error;
        await sleep(seconds * 1000, undefined, { signal: run?.stopping });
      }
    }
  }

  private async askOnce<Reply>(prompt: Prompt<Reply>, messages: Messages, run?: Run): Promise<Reply> {
    const { profile } = this;
    const { store, settings } = this.service;
    const provider = await this.connect(prompt.about);
    run?.stopping.throwIfAborted();
    const most = { input: tokensOf(messages), output: profile.replyTokens };
    const settle = await reserve({ records: store.records, settings }, spendingOf(profile, most), run?.job);

    const started = performance.now();
    const timeout = AbortSignal.timeout(settings.modelTimeoutSeconds * 1000);
    const signal = run ? AbortSignal.any([timeout, run.aborted]) : timeout;
    let failure: ModelFailure | undefined;
    try {
      const reply = await provider({ ...messages, model: profile.name, maxTokens: profile.replyTokens, signal });
      // A server that reports no usage, or nonsense, must not slip under the caps.
      const usage = reply.usage && reply.usage.input > 0 && reply.usage.output >= 0 ? reply.usage : most;
      const spending = spendingOf(profile, usage);
      this.metrics.used(usage, spending.cost);
      await settle(spending);
      return valueOf(reply, prompt, profile);
    } catch (error) {
      failure =
        error instanceof ModelFailure ? error : timeout.aborted ? this.timedOut() : failureOf(error, profile.name);
      // Servers quote a key that they do not know.
      const { modelApiKey: key = '' } = settings;
      if (key.length >= SHORTEST_REAL_KEY) failure.message = failure.message.replaceAll(key, '********');
      if (failure.isFree) await settle(NOTHING);
      throw failure;
    } finally {
      this.metrics.called(prompt.purpose, failure?.fault ?? 'ok', (performance.now() - started) / 1000);
      // A paid reply must not be lost for want of this note, and a call that we ended says nothing.
      if (!run?.aborted.aborted) await this.lastOutcome.note(failure).catch(() => {});
    }
  }

  private timedOut(): ModelFailure {
    const limit = `${this.service.settings.modelTimeoutSeconds} s (model_timeout_seconds)`;
    return new ModelFailure('timeout', `${this.profile.name} did not answer within ${limit}.`);
  }
}

function valueOf<Reply>({ text, fault }: ProviderReply, { schema }: Question<Reply>, profile: Profile): Reply {
  const { name, replyTokens } = profile;
  if (fault === 'refused') throw new ModelFailure(fault, `${name} refused to answer.`);
  if (fault) {
    throw new ModelFailure(
      fault,
      `The reply of ${name} was cut off at ${replyTokens} tokens, a quarter of model_context_tokens.`,
    );
  }
  // A server that ignores the schema lets the model put its JSON in a code block.
  const { data, error } = schema.safeParse(JSON.parse(text.trim().replace(/^```(?:json)?|```$/g, '')));
  if (!error) return data;
  const place = error.issues[0]!.path.join('.') || 'the top';
  throw new ModelFailure('malformed', `${name} gave a reply that does not fit its schema, at ${place}.`);
}
