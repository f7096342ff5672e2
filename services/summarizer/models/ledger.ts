import { CodeatlasError } from '../../../contracts/errors.ts';
import type { ModelJob, Spending } from '../../../contracts/model-jobs.ts';
import { dollars } from '../../../contracts/operations/jobs.ts';
import type { Records } from '../../../contracts/records.ts';
import type { SummarizerSettings } from '../settings.ts';

declare module '../../../contracts/records.ts' {
  interface RecordKinds {
    /** By the day in UTC, such as `2027-01-31`. A request under way counts at the most that it can take. */
    model_spending: Spending & { questionTokens: number };
  }
}

export const NOTHING: Spending = { calls: 0, tokens: 0, cost: 0 };

/**
 * Books the most that a request can take, before it is sent, or refuses it. The result corrects that to what it did
 * take. So no cap is passed by requests at the same time, by other processes, or by one that dies. Without a job, the
 * request answers a caller.
 */
export async function reserve(
  { records, settings }: { records: Records; settings: SummarizerSettings },
  most: Spending,
  job?: ModelJob,
): Promise<(actual: Spending) => Promise<void>> {
  const day = new Date().toISOString().slice(0, 10);
  const book = (change: Spending, isChecked = false): Promise<unknown> =>
    records.update('model_spending', day, (spent = { ...NOTHING, questionTokens: 0 }) => {
      const next = { ...sum(spent, change), questionTokens: spent.questionTokens + (job ? 0 : change.tokens) };
      const { modelDailyCost, modelDailyTokens, modelDailyQuestionTokens } = settings;
      if (!isChecked) return next;
      if (change.cost > 0 && next.cost > modelDailyCost) throw dailyCap(dollars(modelDailyCost), 'model_daily_cost');
      if (next.tokens > modelDailyTokens) throw dailyCap(`${modelDailyTokens} tokens`, 'model_daily_tokens');
      if (!job && next.questionTokens > modelDailyQuestionTokens) {
        throw dailyCap(`${modelDailyQuestionTokens} tokens for questions`, 'model_daily_question_tokens');
      }
      return next;
    });
  const charge = (change: Spending): void => void (job && (job.spent = sum(job.spent, change)));

  if (job) {
    const [{ maxCost = Infinity, maxTokens = Infinity }, next] = [job.options, sum(job.spent, most)];
    if (next.cost > maxCost) throw jobCap(dollars(maxCost), 'max_cost');
    if (next.tokens > maxTokens) throw jobCap(`${maxTokens} tokens`, 'max_tokens');
  }
  charge(most);
  await book(most, true).catch((error: unknown) => {
    charge(sum(NOTHING, most, -1));
    throw error;
  });
  return async (actual) => {
    const correction = sum(actual, most, -1);
    charge(correction);
    // A reply that is paid for must not be lost over this. The larger amount then stays booked.
    await book(correction).catch(() => {});
  };
}

export function sum(a: Spending, b: Spending, sign = 1): Spending {
  // Rounding keeps the corrections from leaving dust.
  const cost = Math.round((a.cost + sign * b.cost) * 1e9) / 1e9;
  return { calls: a.calls + sign * b.calls, tokens: a.tokens + sign * b.tokens, cost };
}

function dailyCap(amount: string, setting: string): CodeatlasError {
  return new CodeatlasError(
    'limit_exceeded',
    `Today's cap of ${amount} is reached. It is ${setting}, and a day starts at 00:00 UTC.`,
  );
}

function jobCap(amount: string, field: string): CodeatlasError {
  return new CodeatlasError(
    'limit_exceeded',
    `The job's cap of ${amount} (${field}) leaves no room for the next request at its longest. Another job goes on from here.`,
  );
}
