import * as z from 'zod';
import type { Evidence } from '../../../../contracts/operations/reasoning/ask-codebase.ts';
import type { Connection, Member } from '../../../../contracts/operations/reasoning/discover-feature.ts';
import type { Written } from '../../../../contracts/operations/reasoning/shapes.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { distinct } from '../../../../graph/collections.ts';
import type { Question } from '../../models/prompt.ts';
import { MAX_SHORT_TEXT, sentences } from '../../summaries/text.ts';
import { checkedClaims, CITING, claimsSchema, exhibitsWithin, supported } from '../claims.ts';
import type { Prepared } from '../consultation.ts';
import type { Hunt } from './hunt.ts';

const MOST_CONNECTIONS = 4;
const LONGEST_NAME = 40;

const replySchema = z.object({
  belong: z.array(z.number()).meta({ description: 'The pieces that take part in the behaviour', maxItems: 17 }),
  steps: claimsSchema,
  connections: z
    .array(z.object({ from: z.number(), to: z.number(), how: sentences('A few words', MAX_SHORT_TEXT) }))
    .meta({ maxItems: MOST_CONNECTIONS }),
  name: sentences('Two or three plain words', LONGEST_NAME),
});
type Reply = z.output<typeof replySchema>;

export const ENRICHING: Question<Reply> = {
  purpose: 'discover',
  instructions:
    'The numbered evidence is code that may carry out a described behaviour. List the pieces that belong to it, or none ' +
    `if the code does something else. Give the steps by which it works, in order, as claims. ${CITING} ` +
    'List as connections only pieces that work together without a call, such as by an event or shared data. Name the feature.',
  schema: replySchema,
};

/** What a model adds to a hunt. It takes nothing away, and the core stays the graph's. */
export interface Enrichment {
  members: Member[];
  connections: Connection[];
  steps: Written;
  name?: string;
  /** It holds that no core member does what was described. */
  disagrees: boolean;
}

export function enrichment(
  description: string,
  found: Hunt,
  evidence: readonly Evidence[],
  room: number,
): Prepared<Reply, Enrichment> {
  const ending = `Behaviour: ${description}`;
  const exhibits = exhibitsWithin(evidence, room - Buffer.byteLength(ending));
  const idOf = (number: number): string | undefined => exhibits[number - 1]?.citation.id;
  return {
    material: [...exhibits.map(({ text }) => text), ending].join('\n'),
    check(reply) {
      const belonging = new Set(reply.belong.map(idOf));
      const isCore = (id: string): boolean => found.members.some((each) => each.id === id && each.role === 'core');
      const members = found.others
        .filter(({ id }) => belonging.has(id))
        .map((other): Member => {
          const leadsIn = found.links.some(({ from, to }) => from === other.id && isCore(to));
          return { ...other, role: leadsIn ? 'entry' : 'support', source: 'model' };
        });
      const ids = new Set([...found.members, ...members].map(({ id }) => id));
      const joined = new Set(found.links.flatMap(({ from, to }) => [`${from}\n${to}`, `${to}\n${from}`]));
      const connections = reply.connections.flatMap((said): Connection | never[] => {
        const [from = '', to = ''] = [idOf(said.from), idOf(said.to)];
        if (from === to || !ids.has(from) || !ids.has(to) || joined.has(`${from}\n${to}`)) return [];
        joined.add(`${from}\n${to}`);
        const text = supported(
          said.how,
          distinct([said.from, said.to]).map((number) => exhibits[number - 1]!),
        );
        return text ? { source: 'model', from, to, text: oneLine(text, MAX_SHORT_TEXT) } : [];
      });
      const name = supported(reply.name, exhibits);
      return {
        members,
        connections: connections.slice(0, MOST_CONNECTIONS),
        steps: checkedClaims(reply.steps, exhibits),
        name: name && oneLine(name, LONGEST_NAME),
        disagrees: ![...belonging].some((id) => id !== undefined && isCore(id)),
      };
    },
  };
}
