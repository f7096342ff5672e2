import * as z from 'zod';
import { LONGEST_PATH } from '../../limits.ts';
import { EVIDENCE } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import {
  answerFields,
  blindSpotLines,
  blindSpotsSchema,
  counted,
  nodeLabel,
  nodeSchema,
  shortName,
} from '../answer.ts';
import { projectField, renderSpanAnswer, spanAnswerSchema } from '../organisation/span.ts';

const deprecationSchema = nodeSchema.extend({
  repository: z.string(),
  /** As written. It is empty when there is none, and without the level `code`. */
  advice: z.string(),
  /** What the advice says to use. It has a `node` when exactly one symbol of the repository fits that name. */
  replacement: z.object({ name: z.string(), node: nodeSchema.optional() }).optional(),
  /** Lines that call, read, extend or override it, or import it if it is a file. Its own lines do not count. */
  use_count: z.number(),
  /** Those of them in other repositories. */
  outside_count: z.number(),
  /** Sites that could not be resolved, and that may mean it. */
  heuristic_count: z.number(),
  /** The first few: product code before tests, and other repositories before its own. */
  uses: z.array(
    z.object({
      repository: z.string(),
      from: z.string(),
      path: z.string(),
      line: z.number(),
      evidence: z.enum(EVIDENCE),
    }),
  ),
});

export type Deprecation = z.output<typeof deprecationSchema>;

export const listDeprecations = defineOperation({
  name: 'list_deprecations',
  description:
    'Deprecated symbols and files, most used first, with replacement and remaining callers. ' +
    'Callers in other repositories count too.',
  input: z.strictObject({
    project: projectField.describe('Those of every repository in this project, and only its callers'),
    path: z.string().max(LONGEST_PATH).optional().describe('Only this folder or glob of the repository'),
    ...answerFields,
  }),
  output: spanAnswerSchema.extend({
    /** Whose deprecations are listed: a repository's name, or `project NAME`. */
    of: z.string(),
    /** Of all pages. */
    still_used: z.number(),
    deprecations: z.array(deprecationSchema),
    blind_spots: blindSpotsSchema.optional(),
  }),
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'deprecations', positionals: [] },
  render: (answer) =>
    renderSpanAnswer(answer, [
      answer.page.total === 0
        ? `Nothing in ${answer.of} is marked as deprecated.`
        : `${counted(answer.page.total, 'deprecation')} in ${answer.of}, ${answer.still_used} with resolved uses.`,
      ...answer.deprecations.flatMap((each) => deprecationLines(each, answer.of)),
      ...blindSpotLines(answer.blind_spots),
    ]),
});

function deprecationLines(deprecation: Deprecation, of: string): string[] {
  const { repository, advice, replacement, use_count, outside_count, heuristic_count, uses } = deprecation;
  const within = (name: string): string => (name === of ? '' : `${name}//`);
  const counts = [
    use_count > 0 ? counted(use_count, 'use') : 'no resolved uses',
    outside_count > 0 && `${outside_count} in other repositories`,
    heuristic_count > 0 && `${counted(heuristic_count, 'unresolved site')} (heuristic)`,
  ];
  const more = use_count - uses.length;
  const details = [
    advice,
    replacement?.node && `replacement: ${nodeLabel(replacement.node)}`,
    ...uses.map(({ repository: user, from, path, line, evidence }) =>
      [`${within(user)}${path}:${line}`, from !== path && shortName(from), `[${evidence}]`].filter(Boolean).join(' '),
    ),
    more > 0 && `and ${more} more; find_references${outside_count > 0 ? ' and find_consumers list' : ' lists'} them`,
  ];
  return [
    `\n${within(repository)}${nodeLabel(deprecation)}: ${counts.filter(Boolean).join(', ')}`,
    ...details.filter(Boolean).map((detail) => `  ${detail}`),
  ];
}
