import * as z from 'zod';
import type { Requests } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { ProviderHealth } from '../../contracts/findings.ts';
import type { Repository } from '../../contracts/repository.ts';
import { embedderFor, refusalFor } from './embeddings/embedder.ts';
import { ModelFailure } from './models/failure.ts';
import type { Summarizer } from './summarizer.ts';

type Health = Omit<ProviderHealth, 'provider'>;

const PROBE = {
  purpose: 'probe',
  instructions: 'Answer with ok set to true.',
  schema: z.object({ ok: z.boolean() }),
  material: '',
};

/** Nothing is sent without `probe`, and never any code. */
export async function healthOf(
  summarizer: Summarizer,
  { repository, probe }: Requests['summarizer.health']['message'],
): Promise<ProviderHealth[]> {
  const providers: ProviderHealth[] = [];
  if (!(await summarizer.models.refusalFor([repository])))
    providers.push({ provider: 'model', ...(await modelHealth(summarizer, repository, probe).catch(healthAfter)) });
  if (!(await refusalFor(summarizer, repository)))
    providers.push({
      provider: 'embedding model',
      ...(await embeddingHealth(summarizer, repository, probe).catch(healthAfter)),
    });
  return providers;
}

async function modelHealth({ models }: Summarizer, repository: Repository, probe: boolean): Promise<Health> {
  await models.connect([repository]);
  if (!probe) return models.lastOutcome.read();
  await models.ask({ ...PROBE, about: [repository] });
  return { state: 'working' };
}

async function embeddingHealth(summarizer: Summarizer, repository: Repository, probe: boolean): Promise<Health> {
  if (!probe) return { state: 'unknown' };
  await (await embedderFor(summarizer, repository)).embed(['probe']);
  return { state: 'working' };
}

/** A cap of our own, or a busy provider, says nothing about whether it works. */
function healthAfter(error: unknown): Health {
  if (!(error instanceof CodeatlasError)) throw error;
  const isHeldBack =
    error.code === 'limit_exceeded' || (error instanceof ModelFailure && error.fault === 'rate_limited');
  return isHeldBack ? { state: 'unknown' } : { state: 'failing', cause: error.message };
}
