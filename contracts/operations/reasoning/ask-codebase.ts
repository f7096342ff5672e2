import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import {
  answerFields,
  answerSchema,
  blindSpotLines,
  blindSpotsSchema,
  nodeLabel,
  nodeSchema,
  renderAnswer,
  section,
  shortName,
  textField,
} from '../answer.ts';
import { marksFields, marksLabel } from '../marks/view.ts';
import { partLine, partSchema } from '../structure/shapes.ts';
import { LENSES, modelUseLine, modelUseSchema, unknownWordsLine, writtenLines, writtenSchema } from './shapes.ts';

/** The first few of `total`. Each place is that of the call. */
const linksSchema = z.object({
  total: z.number(),
  first: z.array(z.object({ id: z.string(), path: z.string(), line: z.number() })),
});

const evidenceSchema = nodeSchema.extend({
  ...marksFields,
  /** `named` by the question, found by `search`, a `caller` or `callee` of such a one, or part of an `overview`. */
  found_by: z.enum(['named', 'search', 'caller', 'callee', 'overview']),
  model_summary: z.object({ text: z.string(), model: z.string() }).optional(),
  callers: linksSchema,
  callees: linksSchema,
  /** Calls of its name whose target could not be told. */
  unresolved_calls: z.number(),
  /** The lines that bear most on the question, with gaps. */
  excerpt: z.array(z.object({ line: z.number(), text: z.string() })),
});

const askedSchema = answerSchema.extend({
  model: modelUseSchema,
  lens: z.enum(LENSES).optional(),
  /** Without it, the evidence is all there is. */
  answer: writtenSchema.optional(),
  notes: z.array(z.string()),
  unknown_words: z.array(z.string()),
  /** The features that hold the evidence, or for a question about the whole, its components. */
  groups: z.array(partSchema),
  /** Best first. Only this list is paged. */
  evidence: z.array(evidenceSchema),
  blind_spots: blindSpotsSchema.optional(),
});

export type Evidence = z.output<typeof evidenceSchema>;
export type Asked = z.output<typeof askedSchema>;

export const askCodebase = defineOperation({
  name: 'ask_codebase',
  description:
    'Answers a question about the code, with checked citations. Without a model it gives the evidence: the code that bears on it, with callers and features.',
  input: z.strictObject({
    question: textField('In plain language'),
    lens: z.enum(LENSES).optional().describe('Who reads the answer, or its form'),
    ...answerFields,
  }),
  output: askedSchema,
  scope: 'read',
  toolset: 'knowledge',
  service: 'summarizer',
  cli: { command: 'ask', positionals: ['question'] },
  render: (asked) => {
    const { model, answer, lens } = asked;
    const isBrief = answer !== undefined || lens === 'tldr' || lens === 'bullets';
    return renderAnswer(asked, [
      modelUseLine(model),
      !answer && asked.page.total > 0 && 'This is the evidence, not an answer.',
      ...asked.notes,
      unknownWordsLine(asked.unknown_words),
      ...writtenLines('Answer', answer, model),
      ...section('Parts', asked.groups.map(partLine)),
      ...section(
        'Evidence',
        asked.evidence.flatMap((each) => (isBrief ? `- ${evidenceLine(each)}` : evidenceLines(each))),
      ),
      ...blindSpotLines(asked.blind_spots),
    ]);
  },
});

/** What a person reads is also what a model is shown. */
export function evidenceLines(evidence: Evidence): string[] {
  const { callers, callees, unresolved_calls, excerpt } = evidence;
  const links = (verb: string, { total, first }: Evidence['callers']): string | false =>
    total > 0 &&
    `${verb} ${first.map(({ id, path, line }) => `${shortName(id)} (${path}:${line})`).join(', ')}` +
      (total > first.length ? ` and ${total - first.length} more` : '');
  const details = [
    marksLabel(evidence),
    links('called by', callers) || (/Function|Method/.test(evidence.type) && 'no call of it is in the graph'),
    unresolved_calls > 0 && `unresolved calls of this name: ${unresolved_calls}`,
    links('calls', callees),
    ...excerpt.map(({ line, text }) => `${line}| ${text}`),
  ];
  return [evidenceLine(evidence), ...details.flatMap((line) => (line ? `  ${line}` : []))];
}

function evidenceLine(evidence: Evidence): string {
  const { summary, model_summary } = evidence;
  const said = [summary, model_summary && `[by a model] ${model_summary.text}`].filter(Boolean).join(' ');
  const relation = evidence.found_by === 'caller' ? ' (a caller)' : '';
  return nodeLabel(evidence) + relation + (said && ` -- ${said}`);
}
