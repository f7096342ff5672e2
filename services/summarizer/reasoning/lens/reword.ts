import * as z from 'zod';
import type { reword, Rewording } from '../../../../contracts/operations/reasoning/reword.ts';
import type { Lens } from '../../../../contracts/operations/reasoning/shapes.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { InputOf } from '../../../../graph/answers/context.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { ModelFailure } from '../../models/failure.ts';
import type { Question } from '../../models/prompt.ts';
import type { Summarizer } from '../../summarizer.ts';
import { Consultation, notAsked, type Prepared } from '../consultation.ts';
import { identifiersOf, mentions } from '../identifiers.ts';
import { refusalsByOrigin } from './origin.ts';
import { bullet, bulletsOf, tldrOf } from './rules.ts';
import { isForm, STYLES } from './styles.ts';

const replySchema = z.object({ text: z.string() });
type Reply = z.output<typeof replySchema>;

const RULES = { tldr: tldrOf, bullets: bulletsOf };

export async function answerReword(
  summarizer: Summarizer,
  call: Call,
  { lens, texts, repo }: InputOf<typeof reword>,
): Promise<z.output<typeof reword.output>> {
  const consultation = new Consultation(summarizer, call);
  const located = await call.locate(repo);
  const { repository } = located;
  const header = await call.read(located, async (context) => context.header);
  const refusal = await consultation.refusalFor(repository);
  const refusals = refusal ? texts.map(() => refusal) : await refusalsByOrigin(summarizer, call, repository, texts);

  const rewordings = texts.map(async (text, index): Promise<Rewording> => {
    const { model, value } = refusals[index]
      ? notAsked(refusals[index])
      : await consultation.ask(repository, questionFor(lens), () => prepare(text, lens));
    if (value !== undefined) return { text: value, source: 'model', model };
    return isForm(lens) ? { text: RULES[lens](text), source: 'rule', model } : { text, source: 'original', model };
  });
  return { repository: header, lens, rewordings: await Promise.all(rewordings) };
}

function questionFor(lens: Lens): Question<Reply> {
  const instructions = [
    'Reword a text about software, in its own language. Add no facts.',
    STYLES[lens],
    lens === 'bullets' && 'Put each point on a line of its own.',
    'Keep every one of the listed names, spelled exactly so, and bring in no other name of code.',
  ];
  return { purpose: 'lens', instructions: instructions.filter(Boolean).join(' '), schema: replySchema };
}

function prepare(original: string, lens: Lens): Prepared<Reply, string> {
  const names = identifiersOf(original);
  return {
    material: `Names: ${names.join(', ') || '(none)'}\nText: ${original}`,
    check(reply) {
      const text = reply.text.replace(/[^\P{Cc}\n\t]/gu, '').trim();
      const lost = names.filter((name) => !mentions(text, name));
      const invented = identifiersOf(text).filter((name) => !mentions(original, name));
      if (!/\p{L}/u.test(text)) throw unusable('was empty');
      if (lost.length > 0) throw unusable(`lost ${oneLine(lost.join(', '))}`);
      // What it made up is not repeated, since somebody might take it for real.
      if (invented.length > 0) throw unusable('brought in a name that the text does not have');
      return lens === 'bullets'
        ? text
            .split(/\s*\n\s*/)
            .map(bullet)
            .join('\n')
        : text;
    },
  };
}

function unusable(why: string): ModelFailure {
  return new ModelFailure('malformed', `A rewording ${why}, so it is not used.`);
}
