import * as z from 'zod';
import type { Requests } from '../../../contracts/bus.ts';
import type { Narration } from '../../../contracts/operations/pages/result.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { ModelFailure } from '../models/failure.ts';
import { grounded } from '../models/grounding.ts';
import { linesWithin, type Question } from '../models/prompt.ts';
import { Consultation } from '../reasoning/consultation.ts';
import type { Summarizer } from '../summarizer.ts';

const LONGEST_INTRODUCTION = 1200;

const QUESTION: Question<{ introduction: string }> = {
  purpose: 'page',
  instructions: [
    'The material is a generated page about a repository, one of its parts, or one file.',
    'Write its opening paragraph for an engineer who is new to this code, in three to five sentences of plain text:',
    'what the code is for, how its main pieces work together, and where to start reading.',
    'If the page is ranked for a focus or an issue, say which code bears on that.',
    'Use only what the page says, and spell names as it does.',
  ].join(' '),
  schema: z.object({ introduction: z.string() }),
};

/** Has a model introduce each page. A page that fails keeps its plain form, and its entry says why. */
export async function narratePages(
  summarizer: Summarizer,
  { repository, session, pages }: Requests['summarizer.narrate']['message'],
): Promise<Narration[]> {
  if (await summarizer.models.refusalFor([repository])) return [];
  // The pages are narrowed to their caller already, and nothing more is read from the graph.
  const call = await summarizer.read(repository, async (context) => context.call);
  const consultation = new Consultation(summarizer, { ...call, session });
  return Promise.all(
    pages.map(async ({ path: page, text }): Promise<Narration> => {
      const { model, value } = await consultation.ask(repository, QUESTION, (room) => {
        const material = linesWithin(withoutDiagrams(text).split('\n'), room).join('\n');
        return { material, check: ({ introduction }) => checked(introduction, material) };
      });
      if (value) return { page, state: 'written', model: model.name!, text: value };
      return { page, state: model.state === 'pending' ? 'pending' : 'failed', reason: model.reason! };
    }),
  );
}

/** Diagrams and the targets of links take room, and tell a model little. */
function withoutDiagrams(text: string): string {
  return text.replace(/^```mermaid\n[^]*?^```\n|(?<=\])\([\w./-]+\.md\)/gm, '');
}

function checked(introduction: string, material: string): string {
  const text = oneLine(grounded(introduction, material), LONGEST_INTRODUCTION);
  if (text) return text;
  throw new ModelFailure('malformed', 'The reply was empty, or named only what the page does not hold.');
}
