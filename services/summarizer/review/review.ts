import * as z from 'zod';
import type { Requests } from '../../../contracts/bus.ts';
import type { Dossier, Objection, Opinion } from '../../../contracts/model-review.ts';
import { distinct } from '../../../graph/collections.ts';
import { ModelFailure } from '../models/failure.ts';
import { linesWithin, type Question } from '../models/prompt.ts';
import { CITING, claimsSchema, type Exhibit, MOST_CLAIMS, supported } from '../reasoning/claims.ts';
import { Consultation, type Prepared } from '../reasoning/consultation.ts';
import type { Summarizer } from '../summarizer.ts';

type Request = Requests['summarizer.review'];
type Reply = z.output<typeof replySchema>;

const CUT = '(the rest of this function is not shown)';

/** It has no word for approval, so no reply can raise a verdict. */
const replySchema = z.object({
  objections: z
    .array(claimsSchema.element.extend({ statement: z.number(), verdict: z.enum(['partial', 'drift']) }))
    .meta({ maxItems: MOST_CLAIMS }),
});

const QUESTION: Question<Reply> = {
  purpose: 'review',
  instructions: [
    'The material has statements S1, S2 and so on about what a feature must do, and numbered pieces of its code.',
    'Object where that code contradicts a statement (drift), or plainly does only a part of it (partial).',
    'Other code exists that you are not shown, so never object that something is absent unless a piece proves it.',
    'An empty list is the right reply when nothing shown goes against a statement.',
    'An objection is a claim, with the number of its statement.',
    CITING,
  ].join(' '),
  schema: replySchema,
};

/** Has a model hold each feature's code against its intent. One that fails leaves all without an opinion. */
export async function reviewFeatures(
  summarizer: Summarizer,
  { repository, session, dossiers }: Request['message'],
): Promise<Request['reply']> {
  // The dossiers are narrowed to their caller already, and nothing more is read from the graph.
  const call = await summarizer.read(repository, async (context) => context.call);
  const consultation = new Consultation(summarizer, { ...call, session });
  const outcomes = await Promise.all(
    dossiers.map((dossier) => consultation.ask(repository, QUESTION, (room) => prepare(dossier, room))),
  );
  const uses = outcomes.map(({ model }) => model);
  const lack = uses.find(({ state }) => state === 'failed') ?? uses.find(({ state }) => state !== 'used');
  if (lack) return { model: lack };
  return { model: uses.find(({ cached }) => !cached) ?? uses[0]!, opinions: outcomes.map(({ value }) => value!) };
}

function prepare({ name, statements, code }: Dossier, room: number): Prepared<Reply, Opinion> {
  const head = [`Feature: ${name}`, ...statements.map((text, index) => `S${index + 1}: ${text}`)].join('\n');
  let left = room - Buffer.byteLength(head) - 1;
  const exhibits: Exhibit[] = [];
  for (const { lines, ...citation } of code) {
    const title = `[${exhibits.length + 1}] ${citation.id}`;
    const fitting = linesWithin([title, ...lines], left - CUT.length - 1);
    if (fitting.length < 2) break;
    const isCut = fitting.length - 1 <= citation.end - citation.start;
    const text = [...fitting, ...(isCut ? [CUT] : [])].join('\n');
    exhibits.push({ citation, text });
    left -= Buffer.byteLength(text) + 1;
  }
  if (exhibits.length === 0)
    throw new ModelFailure('rejected', `No code of ${name} fits beside its intent; see model_context_tokens.`, true);
  return {
    material: [head, ...exhibits.map(({ text }) => text)].join('\n'),
    check: (reply) => checked(reply, statements, exhibits),
  };
}

function checked(reply: Reply, statements: readonly string[], exhibits: readonly Exhibit[]): Opinion {
  const objections = reply.objections.flatMap(({ statement: number, verdict, text: said, evidence }): Objection[] => {
    const statement = statements[number - 1];
    const cited = distinct(evidence).flatMap((each) => exhibits[each - 1] ?? []);
    if (!statement || !cited[0]) return [];
    // It may well name what the statement asks for and the code lacks.
    const text = supported(said, [...cited, { ...cited[0], text: statement }]);
    return text ? [{ verdict, statement, text, cites: cited.map(({ citation }) => citation.id) }] : [];
  });
  const withheld = reply.objections.length - objections.length;
  // Kept, such a reply would read as no objection, and displace the last review that had some.
  if (withheld > 0 && objections.length === 0)
    throw new ModelFailure('malformed', 'None of its objections cited the code and the statements that it was shown.');
  return { objections: objections.slice(0, MOST_CLAIMS), withheld, shown: exhibits.length };
}
