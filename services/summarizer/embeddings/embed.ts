import type * as z from 'zod';
import { EMBEDDINGS_TASK, isEmbeddable } from '../../../contracts/embeddings.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { viewOfModelJob } from '../../../contracts/operations/jobs.ts';
import type { embedRepository } from '../../../contracts/operations/marks/embed-repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import type { Summarizer } from '../summarizer.ts';
import { embedderFor, refusalFor } from './embedder.ts';
import { tokensIn } from './passages.ts';
import { plansOf, stepsOf } from './plan.ts';
import { modelOf } from './settings.ts';

export async function answerEmbed(
  summarizer: Summarizer,
  call: Call,
  input: InputOf<typeof embedRepository>,
): Promise<z.output<typeof embedRepository.output>> {
  const located = await call.locate(input.repo);
  const { repository } = located;
  if (!input.estimate) {
    if (call.sightOf(repository).key !== '') {
      throw new CodeatlasError(
        'forbidden',
        `A job embeds all of ${repository.name}, so it takes a token for all of it.`,
      );
    }
    await embedderFor(summarizer, repository);
  }
  const model = modelOf(summarizer.settings)?.id;
  const head = input.redo ? undefined : await call.store.records.get('embedding_head', repository.identity);
  const answer = await call.read(located, async (context) => {
    const steps = await stepsOf(context, head, model ?? '');
    const files = steps.flat().length;
    const found = {
      repository: context.header,
      model,
      files,
      embedded_files: context.tree.where(isEmbeddable).length - files,
    };
    if (!input.estimate) return found;
    const estimate = { passages: 0, tokens: 0 };
    for (const paths of steps) {
      for (const { missing } of await plansOf(context, paths, model ?? '', head?.models[model ?? '']?.since)) {
        estimate.passages += missing.length;
        estimate.tokens += tokensIn(missing.map(({ text }) => text));
      }
    }
    return { ...found, estimate };
  });
  if (input.estimate) return { ...answer, refusal: await refusalFor(summarizer, repository) };
  const job = await summarizer.jobs.start(EMBEDDINGS_TASK, repository, {
    maxTokens: input.max_tokens,
    redo: input.redo,
  });
  return { ...answer, job: viewOfModelJob(job) };
}
