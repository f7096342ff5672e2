import { hash } from 'node:crypto';
import type { ProviderHealth } from '../../../contracts/findings.ts';
import type { Store } from '../../../contracts/store.ts';
import type { SummarizerSettings } from '../settings.ts';
import type { ModelFailure } from './failure.ts';

type Outcome = Omit<ProviderHealth, 'provider'>;

declare module '../../../contracts/records.ts' {
  interface RecordKinds {
    /** By a hash of the provider, the model and its address. */
    model_outcome: Outcome;
  }
}

/** How the last call to the configured model ended, in any process. It tells of a failure without a further call. */
export class LastOutcome {
  constructor(private readonly service: { store: Store; settings: SummarizerSettings }) {}

  async read(): Promise<Outcome> {
    return (await this.service.store.records.get('model_outcome', this.id)) ?? { state: 'unknown' };
  }

  async note(failure: ModelFailure | undefined): Promise<void> {
    if (failure && (failure.isOfOnePrompt || failure.fault === 'rate_limited')) return;
    const outcome: Outcome = failure ? { state: 'failing', cause: failure.message } : { state: 'working' };
    const last = await this.read();
    if (last.state !== outcome.state || last.cause !== outcome.cause)
      await this.service.store.records.update('model_outcome', this.id, () => outcome);
  }

  private get id(): string {
    const { provider, model, modelUrl } = this.service.settings;
    return hash('sha256', JSON.stringify([provider, model, modelUrl])).slice(0, 16);
  }
}
