import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, section, shortName } from '../answer.ts';
import { renderSpanAnswer, spanAnswerSchema } from '../organisation/span.ts';
import { owningTeamsLines, owningTeamsSchema } from '../owning-teams.ts';
import { placeLine, placeSchema, serviceField, serviceMissLines, serviceMissSchema } from './places.ts';

const offerSchema = z.object({
  type: z.enum(['Endpoint', 'Topic']),
  name: z.string(),
  /** Of the handler where there is one, else of the route, or of the line that publishes. */
  place: placeSchema,
  summary: z.string().optional(),
  /** Ids among the answer's `types`. Where the handler names none, the list is empty. */
  request: z.array(z.string()),
  response: z.array(z.string()),
  /** Where an OpenAPI file declares it, as `path:line`. */
  declared_at: z.string().optional(),
  /** The first few, outside tests. Each is a certain match. */
  callers: z.array(placeSchema),
  caller_count: z.number(),
});

const kitSchema = spanAnswerSchema.extend({
  service: z.string(),
  frameworks: z.array(z.string()),
  owners: owningTeamsSchema,
  /** Of all pages. */
  totals: z.object({ endpoints: z.number(), topics: z.number() }),
  /** The public hosts that it declares. */
  hosts: z.array(z.string()),
  /** The config keys by which its callers find it, the commonest first. */
  config: z.array(z.object({ name: z.string(), urls: z.array(z.string()), repositories: z.array(z.string()) })),
  notes: z.array(z.string()),
  offers: z.array(offerSchema),
  /** Those that this page's endpoints name, and those that they hold in turn. `code` is the whole declaration. */
  types: z.array(placeSchema),
});

export type Kit = z.output<typeof kitSchema>;
export type Offer = z.output<typeof offerSchema>;

export const bootstrapClient = defineOperation({
  name: 'bootstrap_client',
  description:
    'A starter kit for calling a service. ' +
    'It has its endpoints and topics, their request and response types, the config names that lead to it, and real callers to copy.',
  input: z.strictObject({
    service: serviceField('The service to call'),
    only: z.string().trim().min(1).max(500).optional().describe('Only endpoints and topics whose name holds this'),
    budget: answerFields.budget,
    offset: answerFields.offset,
  }),
  output: z.union([kitSchema, serviceMissSchema]),
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'bootstrap', positionals: ['service'] },
  render: (answer) => renderSpanAnswer(answer, 'miss' in answer ? serviceMissLines(answer) : kitLines(answer)),
  missed: (answer) => 'miss' in answer,
});

function kitLines({ service, frameworks, owners, totals, hosts, config, notes, offers, types }: Kit): string[] {
  const kind = frameworks.length > 0 ? ` (${frameworks.join(', ')})` : '';
  return [
    `${service}${kind}: ${counted(totals.endpoints, 'endpoint')} and ${counted(totals.topics, 'published topic')} found`,
    ...owningTeamsLines(owners),
    ...notes,
    ...section('How callers find it', [
      ...config.map(
        ({ name, urls, repositories }) =>
          `${name}${urls.length > 0 ? ` = ${urls.join(' or ')}` : ''} (in ${repositories.join(', ')})`,
      ),
      ...hosts.map((host) => `${host} (a host that it declares)`),
    ]),
    ...offers.flatMap(offerLines),
    ...section(
      'Types',
      types.map((type) => placeLine(type) + (type.code ? `\n${type.code.replace(/^(?=.)/gm, '  ')}` : '')),
    ),
  ];
}

function offerLines(offer: Offer): string[] {
  const { type, name, place, summary, request, response, declared_at, callers, caller_count } = offer;
  const user = type === 'Topic' ? 'subscriber' : 'caller';
  const names = (ids: string[]): string => ids.map(shortName).join(', ');
  const details = [
    summary,
    request.length > 0 && `request: ${names(request)}`,
    response.length > 0 && `response: ${names(response)}`,
    declared_at && `OpenAPI: ${declared_at}`,
    ...callers.map((caller) => `${user}: ${placeLine(caller)}${caller.code ? ` | ${caller.code}` : ''}`),
    caller_count > callers.length &&
      `and ${counted(caller_count - callers.length, `more ${user}`)}; see find_consumers`,
  ];
  return [
    `\n${type === 'Topic' ? 'topic ' : ''}${name} ${placeLine(place)}`,
    ...details.flatMap((line) => (line ? `  ${line}` : [])),
  ];
}
