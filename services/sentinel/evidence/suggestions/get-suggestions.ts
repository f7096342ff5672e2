import type {
  getSuggestions,
  Suggestion,
  Suggestions,
} from '../../../../contracts/operations/evidence/get-suggestions.ts';
import type { Context, InputOf } from '../../../../graph/answers/context.ts';
import { historyOf } from '../../../../graph/history/history.ts';
import { examineAll } from '../review/review.ts';
import { whyIntentIsUnread, subjectsNamed } from '../subjects.ts';
import { fromChurn, fromCoupling } from './history.ts';
import { fromGaps, fromMissingEvidence, fromUntested } from './reviews.ts';

export async function answerSuggestions(context: Context, input: InputOf<typeof getSuggestions>): Promise<Suggestions> {
  const wants = (kind: Suggestion['kind']): boolean => kind === (input.kind ?? kind);
  const { subjects } = await subjectsNamed(context, input.feature);
  const [examinations, history] = await Promise.all([
    wants('gap') || wants('untested') ? examineAll(context, subjects) : [],
    wants('churn') || wants('hidden_coupling') ? historyOf(context) : undefined,
  ]);
  const drafts = [
    ...(wants('gap') ? examinations.flatMap(fromGaps) : []),
    ...(wants('untested')
      ? [...fromMissingEvidence(examinations), ...(await fromUntested(context, examinations))]
      : []),
    ...(wants('churn') ? await fromChurn(context, history!, subjects) : []),
    ...(wants('hidden_coupling') ? await fromCoupling(context, history!, subjects) : []),
  ];
  // The sort is stable, and each source gives its weightiest first.
  const ranked = drafts
    .sort((a, b) => b.value * a.effort - a.value * b.effort || b.value - a.value)
    .map((draft) => ({ ...draft, ratio: Number((draft.value / draft.effort).toFixed(2)) }));
  const notes = [
    ...(context.sight.level !== 'code' && wants('gap')
      ? [`Gaps in intent were not checked: ${whyIntentIsUnread(context.sight)}.`]
      : []),
    ...(history?.gaps.map(({ text }) => `Churn and coupling were not checked in full. ${text}`) ?? []),
  ];
  return context.answer(ranked.length, context.pager.window(ranked, 100), (suggestions) => ({
    features: subjects.length,
    notes,
    suggestions,
  }));
}
