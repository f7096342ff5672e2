import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { Cancelled } from '../../../contracts/cancellation.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { ModelUse } from '../../../contracts/operations/reasoning/shapes.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { ModelFailure } from '../models/failure.ts';
import { type Question, roomFor } from '../models/prompt.ts';
import type { Summarizer } from '../summarizer.ts';
import { keyOf, Shelf } from './shelf.ts';

const MOST_UNDER_WAY = 1000;
/** A failure that nobody came back for says little about the next attempt. */
const KEPT_MILLISECONDS = 600_000;

export interface Prepared<Reply, Value> {
  material: string;
  /** Gives what of a reply holds, or fails with a `ModelFailure`. A reply that fails is not cached. */
  check(reply: Reply): Value;
}

export interface Outcome<Value> {
  model: ModelUse;
  value?: Value;
}

/** Requests that outlast their call. The same call again waits for the same request, and so pays once. */
const underWay = new WeakMap<Summarizer, LRUCache<string, Promise<unknown>>>();

/** One call's dealings with a model. Whatever the model does, the call gets an outcome within the caller's patience. */
export class Consultation {
  private readonly deadline: number;
  private readonly inTurn: LimitFunction;
  /** After a failure that is not about one prompt, the rest of this call's prompts are not sent. */
  private outage?: unknown;

  /** Make it before anything slow, since the caller's patience runs from here. */
  constructor(
    private readonly summarizer: Summarizer,
    private readonly call: Call,
  ) {
    this.deadline = Date.now() + (call.session.patienceMilliseconds ?? Infinity);
    this.inTurn = pLimit(summarizer.settings.modelConcurrency);
    if (!underWay.has(summarizer))
      underWay.set(summarizer, new LRUCache({ max: MOST_UNDER_WAY, ttl: KEPT_MILLISECONDS }));
  }

  /** Why this caller gets no model for this repository, if that is so. */
  async refusalFor(repository: Repository): Promise<string | undefined> {
    const { level, isSourceMissing } = this.call.sightOf(repository);
    if (level === 'code' || isSourceMissing) return this.summarizer.models.refusalFor([repository]);
    return `This token sees ${repository.name} as metadata, so nothing is sent to a model.`;
  }

  /** `prepare` is told how many bytes of material fit. */
  async ask<Reply, Value>(
    repository: Repository,
    question: Question<Reply>,
    prepare: (room: number) => Prepared<Reply, Value>,
  ): Promise<Outcome<Value>> {
    const refusal = await this.refusalFor(repository);
    if (refusal) return notAsked(refusal);
    const { summarizer, call } = this;
    try {
      const { profile } = summarizer.models;
      const { name } = profile;
      const { material, check } = prepare(roomFor(profile, question));
      // Were replies shared, their speed would tell a caller what another one sent.
      const caller = call.session.credential?.id;
      const key = keyOf(caller, repository.id, summarizer.settings.modelUrl, name, question.instructions, material);
      const shelf = new Shelf<unknown>(call.store.derived(repository.id), 'replies');
      const kept = question.schema.safeParse(await shelf.get(key));
      if (kept.success) return { model: { state: 'used', name, cached: true }, value: check(kept.data) };

      const reply = await this.withinPatience(key, async () => {
        const fresh = await summarizer.models.ask({ ...question, material, about: [repository] });
        check(fresh);
        // A reply that is paid for must not be lost over its cache.
        await shelf.put(key, fresh).catch(() => {});
        return fresh;
      });
      if (reply !== undefined) return { model: { state: 'used', name }, value: check(reply) };
      return pending(name);
    } catch (error) {
      return failed(error);
    }
  }

  /** For work that asks a model and stores the reply itself, as a record. `about` tells the same work again. */
  async attempt(about: unknown, work: () => Promise<void>): Promise<ModelUse> {
    try {
      const { name } = this.summarizer.models.profile;
      const key = keyOf(this.call.session.credential?.id, about);
      const isDone = await this.withinPatience(key, () => work().then(() => true));
      return isDone ? { state: 'used', name } : pending(name).model;
    } catch (error) {
      return failed(error).model;
    }
  }

  private async withinPatience<Reply>(key: string, send: () => Promise<Reply>): Promise<Reply | undefined> {
    const requests = underWay.get(this.summarizer)!;
    if (!requests.has(key))
      requests.set(
        key,
        this.inTurn(() => this.unlessOutage(send)),
      );
    const request = requests.get(key) as Promise<Reply>;
    let timer: NodeJS.Timeout | undefined;
    let isLate = false;
    const giveUp = new Promise<undefined>((resolve) => {
      if (this.deadline === Infinity) return;
      timer = setTimeout(() => resolve(void (isLate = true)), Math.max(this.deadline - Date.now(), 0));
    });
    try {
      return await Promise.race([request, giveUp]);
    } catch (error) {
      if (!(error instanceof Cancelled) || this.call.session.signal?.aborted) throw error;
    } finally {
      clearTimeout(timer);
      // A late failure stays until a call has told of it.
      if (!isLate && requests.get(key) === request) requests.delete(key);
    }
    // The request was another call's, which was cancelled before its turn.
    return this.withinPatience(key, send);
  }

  private async unlessOutage<Reply>(send: () => Promise<Reply>): Promise<Reply> {
    // One that was sent is paid for, so it goes on, and its reply is kept.
    this.call.session.signal?.throwIfAborted();
    if (this.outage) throw this.outage;
    return send().catch((error: unknown) => {
      if (!(error instanceof ModelFailure && error.isOfOnePrompt)) this.outage = error;
      throw error;
    });
  }
}

function pending(name: string): Outcome<never> {
  const reason = `${name} has not answered yet, and goes on. Repeat this call for its reply.`;
  return { model: { state: 'pending', name, reason } };
}

function failed(error: unknown): Outcome<never> {
  if (!(error instanceof CodeatlasError)) throw error;
  const fault = error instanceof ModelFailure ? error.fault : error.code;
  return { model: { state: 'failed', fault, reason: error.message } };
}

export function notAsked(reason: string): Outcome<never> {
  return { model: { state: 'not_asked', reason } };
}
