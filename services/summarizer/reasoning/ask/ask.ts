import * as z from 'zod';
import { askCodebase, type Asked, type Evidence } from '../../../../contracts/operations/reasoning/ask-codebase.ts';
import type { Lens, Written } from '../../../../contracts/operations/reasoning/shapes.ts';
import { type Part, partLine } from '../../../../contracts/operations/structure/shapes.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../../graph/answers/context.ts';
import { Pager } from '../../../../graph/answers/pager.ts';
import { distinct } from '../../../../graph/collections.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { groupPart } from '../../../../graph/features/views.ts';
import { summariesOf } from '../../../../graph/summaries/summaries.ts';
import { ModelFailure } from '../../models/failure.ts';
import { linesWithin, type Question } from '../../models/prompt.ts';
import type { Summarizer } from '../../summarizer.ts';
import { checkedClaims, CITING, claimsSchema, exhibitsWithin, MOST_CLAIMS } from '../claims.ts';
import { Consultation, notAsked, type Prepared } from '../consultation.ts';
import { evidenceOf } from '../evidence.ts';
import { isForm, STYLES } from '../lens/styles.ts';
import { limitsOf } from '../limits.ts';
import { unknownAmong, weighedWords } from '../words.ts';
import { leadsFor } from './leads.ts';

const MOST_FEATURES = 3;
const MOST_COMPONENTS = 8;
const LONGEST_DESCRIPTION = 160;
/** Of claims, or without them, of pieces of evidence. */
const TLDR_LENGTH = 2;

const replySchema = z.object({ claims: claimsSchema });
type Reply = z.output<typeof replySchema>;
type Gathered = Omit<Asked, 'page' | 'model' | 'lens' | 'answer'>;

export async function answerAsk(
  summarizer: Summarizer,
  call: Call,
  { question, lens, repo, ...paging }: InputOf<typeof askCodebase>,
): Promise<Asked> {
  const consultation = new Consultation(summarizer, call);
  const located = await call.locate(repo);
  const gathered = await call.read(located, (context) => gather(context, question));
  const { model, value } =
    gathered.evidence.length === 0
      ? notAsked('Nothing in the index bears on this question, so no model was asked.')
      : await consultation.ask(located.repository, questionFor(lens), (room) =>
          prepare(question, gathered, room, lens),
        );

  const answer = value?.claims.length ? value : undefined;
  const notes = [...gathered.notes];
  if (value && !answer) notes.push(`A model (${model.name}) found no answer in the evidence.`);
  if (!answer && lens && !isForm(lens)) notes.push(`The lens ${lens} needs a model's answer.`);
  const evidence = gathered.evidence.slice(0, !answer && lens === 'tldr' ? TLDR_LENGTH : undefined);
  const pager = new Pager(paging);
  const body = { ...gathered, notes, model, ...(lens && { lens }), ...(answer && { answer }) };
  const build = (shown: Evidence[], page: Asked['page']): Asked => ({ ...body, evidence: shown, page });
  return pager.fit(evidence.length, pager.window(evidence), build, askCodebase.render);
}

async function gather(context: Context, question: string): Promise<Gathered> {
  const words = await weighedWords(context, question, new Set(context.tree.files.map(({ path }) => path)));
  const { leads, sought, isOverview, notes } = await leadsFor(context, question, words);
  const [evidence, grouping, summaries] = await Promise.all([
    evidenceOf(context, leads, sought),
    featuresOf(context),
    summariesOf(context),
  ]);
  const groups = isOverview
    ? (grouping.components.length > 2 ? grouping.components : grouping.features).slice(0, MOST_COMPONENTS)
    : distinct(evidence.flatMap(({ id }) => grouping.above(id, 'feature'))).slice(0, MOST_FEATURES);
  const limits = limitsOf(context);
  return {
    repository: context.header,
    ...limits,
    notes: [...notes, ...limits.notes],
    unknown_words: unknownAmong(sought),
    groups: groups.map((group): Part => groupPart(group, summaries, LONGEST_DESCRIPTION)),
    evidence,
  };
}

function questionFor(lens: Lens | undefined): Question<Reply> {
  const instructions = [
    'Answer a question about a codebase from the numbered evidence alone, with the direct answer first.',
    CITING,
    'Excerpts have gaps, and lists of callers may be incomplete. If the evidence does not answer it, give no claims.',
    lens && STYLES[lens],
  ];
  return { purpose: 'ask', instructions: instructions.filter(Boolean).join(' '), schema: replySchema };
}

function prepare(question: string, gathered: Gathered, room: number, lens: Lens | undefined): Prepared<Reply, Written> {
  const background = linesWithin(
    [...gathered.notes, ...gathered.groups.map((group) => `Part: ${partLine(group)}`)],
    room / 5,
  );
  const ending = [...background, `Question: ${question}`].join('\n');
  const exhibits = exhibitsWithin(gathered.evidence, room - Buffer.byteLength(ending));
  return {
    material: [...exhibits.map(({ text }) => text), ending].join('\n'),
    check({ claims }) {
      const written = checkedClaims(claims, exhibits, lens === 'tldr' ? TLDR_LENGTH : MOST_CLAIMS);
      if (written.claims.length > 0 || written.withheld === 0) return written;
      throw new ModelFailure('malformed', 'None of its claims had a citation that held, so none is shown.');
    },
  };
}
