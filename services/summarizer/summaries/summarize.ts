import type * as z from 'zod';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { viewOfModelJob } from '../../../contracts/operations/jobs.ts';
import { DEFAULT_MAX_COST, type summarize } from '../../../contracts/operations/summarizer/summarize.ts';
import { SUMMARIES_TASK } from '../../../contracts/summaries.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { WHOLE_SIGHT } from '../../../graph/answers/sight.ts';
import { unknownPrice } from '../models/profile.ts';
import type { Summarizer } from '../summarizer.ts';
import { estimateOf } from './estimate.ts';

export async function answerSummarize(
  { models, jobs }: Summarizer,
  call: Call,
  input: InputOf<typeof summarize>,
): Promise<z.output<typeof summarize.output>> {
  const located = await call.locate(input.repo);
  const { repository } = located;
  const options = { maxCost: input.max_cost ?? DEFAULT_MAX_COST, maxTokens: input.max_tokens, redo: input.redo };
  if (!input.estimate) {
    if (call.sightOf(repository).key !== WHOLE_SIGHT.key) {
      throw new CodeatlasError(
        'forbidden',
        `A job summarizes all of ${repository.name}, so it takes a token for all of it.`,
      );
    }
    await models.connect([repository]);
    if (input.max_cost !== undefined && !models.profile.price) throw unknownPrice(models.profile);
  }
  const answer = await call.read(located, async (context) => ({
    repository: context.header,
    estimate: await estimateOf(context, models.profile, options),
    caps: { cost: options.maxCost, tokens: input.max_tokens },
  }));
  if (input.estimate) return { ...answer, refusal: await models.refusalFor([repository]) };
  return { ...answer, job: viewOfModelJob(await jobs.start(SUMMARIES_TASK, repository, options)) };
}
