import * as z from 'zod';
import type { Requests } from '../../../contracts/bus.ts';
import type { Excerpt, ModelComments } from '../../../contracts/pulls.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { ModelFailure } from '../models/failure.ts';
import { linesWithin, type Question } from '../models/prompt.ts';
import { supported } from '../reasoning/claims.ts';
import { Consultation, type Prepared } from '../reasoning/consultation.ts';
import { MAX_TEXT } from '../summaries/text.ts';
import type { Summarizer } from '../summarizer.ts';

type Request = Requests['summarizer.comments'];
type Reply = z.output<typeof replySchema>;

const MOST_COMMENTS = 10;

const replySchema = z.object({
  comments: z
    .array(z.object({ path: z.string(), line: z.number(), text: z.string().meta({ maxLength: MAX_TEXT }) }))
    .meta({ maxItems: MOST_COMMENTS }),
});

const QUESTION: Question<Reply> = {
  purpose: 'review',
  instructions: [
    'The material is a change to code, file by file. A line starts with its number, and with + if it was added.',
    'A removed line starts with - and has no number.',
    'Comment on an added line only where it has a fault that the shown lines prove: a bug, a hole in security, lost data.',
    'Other code exists that you are not shown. Say nothing about style, and give no praise or summary.',
    'A comment is one sentence. Write names exactly as the code does, in backticks, and put no line numbers in the text.',
    'An empty list is the right reply when you see no fault.',
  ].join(' '),
  schema: replySchema,
};

/** Has a model read a change. Only a comment on a line that the change added, and that the model saw, is kept. */
export async function commentOnChange(
  summarizer: Summarizer,
  { repository, session, goal, excerpts }: Request['message'],
): Promise<Request['reply']> {
  // The excerpts are narrowed to their caller already, and nothing more is read from the graph.
  const call = await summarizer.read(repository, async (context) => context.call);
  const { model, value } = await new Consultation(summarizer, { ...call, session }).ask(repository, QUESTION, (room) =>
    prepare(goal, excerpts, room),
  );
  return { model, comments: value };
}

function prepare(goal: string | undefined, excerpts: Excerpt[], room: number): Prepared<Reply, ModelComments> {
  const head = `Goal: ${goal ? oneLine(goal, 300) : 'not stated'}`;
  let left = room - Buffer.byteLength(head) - 1;
  const seen = new Map<string, { text: string; added: Set<number | undefined> }>();
  let shown = 0;
  for (const { path, lines } of excerpts) {
    const written = lines.map(
      ({ line, text, isChanged }) => `${line ? `${line}${isChanged ? '+' : ''}` : '-'} ${text}`,
    );
    const fitting = linesWithin([`File: ${path}`, ...written], left);
    const added = lines.slice(0, Math.max(0, fitting.length - 1)).filter(({ line, isChanged }) => line && isChanged);
    if (added.length === 0) continue;
    const text = fitting.join('\n');
    seen.set(path, { text, added: new Set(added.map(({ line }) => line)) });
    left -= Buffer.byteLength(text) + 1;
    if (fitting.length > lines.length) shown++;
  }
  if (seen.size === 0) throw new ModelFailure('rejected', 'No changed line fits; see model_context_tokens.', true);

  function check(reply: Reply): ModelComments {
    const comments = reply.comments.flatMap(({ path, line, text: said }) => {
      const file = seen.get(path);
      const text = file?.added.has(line) && supported(said, [file]);
      return text ? { path, line, text } : [];
    });
    const withheld = reply.comments.length - comments.length;
    // Such a reply would read as no objection.
    if (withheld > 0 && comments.length === 0)
      throw new ModelFailure('malformed', 'None of its comments was about a changed line that it was shown.');
    return { comments: comments.slice(0, MOST_COMMENTS), withheld, shown };
  }
  return { material: [head, ...[...seen.values()].map(({ text }) => text)].join('\n'), check };
}
