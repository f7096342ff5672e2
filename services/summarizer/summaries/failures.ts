import { CodeatlasError } from '../../../contracts/errors.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { DerivedCache } from '../../../contracts/store.ts';
import { ModelFailure } from '../models/failure.ts';

const CACHE_NAME = 'summary-failures-1';
/** After this many in a row, the fault is the model's or a setting's, and more would only cost more. */
const MAX_IN_A_ROW = 5;
const TRIES_UNASKED = 2;
const MAX_REMEMBERED = 5000;

/** The prompts that gave no usable reply. One that always fails must neither hold up the rest nor be paid for ever. */
export class Failures {
  private readonly now: { label: string; message: string }[] = [];
  private inARow = 0;

  private constructor(
    private readonly cache: DerivedCache,
    private readonly model: string,
    /** How often each has failed, by the id of the record that it was for. */
    private readonly counts: Map<string, number>,
  ) {}

  static async load(cache: DerivedCache, model: string): Promise<Failures> {
    const stored = JSON.parse((await cache.get(CACHE_NAME)) ?? '{}');
    return new Failures(cache, model, new Map(stored.model === model ? stored.counts : []));
  }

  /** Only a request tries it again. */
  isGivenUp(id: string): boolean {
    return (this.counts.get(id) ?? 0) >= TRIES_UNASKED;
  }

  /** Gives nothing for a failure that the other prompts can go on after. */
  async survive<Result>(id: string, label: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      const result = await work();
      this.inARow = 0;
      return result;
    } catch (error) {
      if (!(error instanceof ModelFailure && error.isOfOnePrompt)) throw error;
      const earlier = this.counts.get(id) ?? 0;
      // A rejected prompt costs nothing, and the cause is as often a setting or an empty account.
      this.counts.set(id, error.isFree ? 1 : earlier + 1);
      this.now.push({ label, message: error.message });
      if (earlier === 0 && ++this.inARow >= MAX_IN_A_ROW) throw this.error(', so the job stopped');
      return undefined;
    }
  }

  async save(): Promise<void> {
    if (this.now.length === 0) return;
    const counts = [...this.counts].slice(-MAX_REMEMBERED);
    await this.cache.put(CACHE_NAME, JSON.stringify({ model: this.model, counts }));
  }

  throwIfAny(): void {
    if (this.now.length > 0) throw this.error('');
  }

  private error(outcome: string): CodeatlasError {
    const { label, message } = this.now[0]!;
    return new CodeatlasError(
      'unavailable',
      `${counted(this.now.length, 'prompt')} failed${outcome}. For ${label}: ${message}`,
    );
  }
}
