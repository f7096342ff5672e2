import * as z from 'zod';
import { levelOf } from '../../access.ts';
import { defineOperation } from '../../operation.ts';
import { checksOf, DEFAULT_FAIL_ON, REVIEW_CHECK_NAMES, type ReviewPolicy } from '../../pulls.ts';
import type { Repository } from '../../repository.ts';
import { answerFields, pageLine, pageSchema, renderLines, repoField } from '../answer.ts';
import { failOnSchema } from './review.ts';
import { checksField } from './review-change.ts';

const NAMED_OTHERS = 10;

const onOff = z.enum(['on', 'off']).optional();

const policySchema = z.object({
  repository: z.string(),
  /** A webhook starts a review, and the platform comments. */
  automatic: z.boolean(),
  checks: z.array(z.enum(REVIEW_CHECK_NAMES)),
  fail_on: failOnSchema,
  model: z.boolean(),
  drafts: z.boolean(),
  /** The other repositories that its comments may tell of, as far as the caller sees them. */
  readers_see: z.array(z.string()),
});

export type PolicyView = z.output<typeof policySchema>;

export const setAutoReview = defineOperation({
  name: 'set_auto_review',
  description:
    "Sets how a repository's pull requests are reviewed, and whether the platform comments on each. " +
    'What is not given stays. On a laptop it sets only the defaults of review_change.',
  input: z.strictObject({
    mode: onOff.describe('Whether a webhook starts a review'),
    checks: checksField.describe('The checks that run. At first, all'),
    fail_on: failOnSchema.optional().describe('The least severity that fails a review. At first, high'),
    model: onOff.describe('Whether a model comments in automatic reviews. At first, off'),
    drafts: onOff.describe('Whether drafts are reviewed. At first, off'),
    readers_see: z
      .array(
        z
          .string()
          .trim()
          .regex(/^[^*\s]+\*?$|^\*$/, 'expected a name, or the start of names and then *')
          .max(200),
      )
      .max(500)
      .optional()
      .describe(
        'Other repositories that all its readers may see, so that a comment may name them: names, team-*, or none',
      ),
    base_url: z
      .string()
      .max(500)
      .optional()
      .describe("The host's address, if it has a path, or for an ssh remote a port"),
    repo: repoField,
  }),
  output: policySchema,
  scope: 'admin',
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'auto-review', positionals: ['mode'] },
  render: (policy) =>
    renderLines([
      policyLine(policy),
      policy.automatic && "The host's webhook must send the events of pull requests or merge requests too.",
    ]),
});

export const getReviewPolicy = defineOperation({
  name: 'get_review_policy',
  description: 'Which checks review the changes of which repository, what fails a review, and where it is automatic.',
  input: z.strictObject({ ...answerFields, repo: repoField.describe('One repository. By default, all') }),
  output: z.object({ policies: z.array(policySchema), page: pageSchema }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'review-policy', positionals: [] },
  render: ({ policies, page }) =>
    renderLines([page.total === 0 && 'No repository is indexed.', ...policies.map(policyLine), pageLine(page)]),
});

/** `known` are the repositories that the caller sees. */
export function policyViewOf(
  repository: Repository,
  policy: ReviewPolicy | undefined,
  known: Repository[],
): PolicyView {
  return {
    repository: repository.name,
    automatic: policy?.isAutomatic ?? false,
    checks: checksOf(policy),
    fail_on: policy?.failOn ?? DEFAULT_FAIL_ON,
    model: policy?.withModel ?? false,
    drafts: policy?.withDrafts ?? false,
    readers_see: sharedBy(repository, policy, known).map(({ name }) => name),
  };
}

/** The others that the policy says all its readers see, by name. */
export function sharedBy(repository: Repository, policy: ReviewPolicy | undefined, known: Repository[]): Repository[] {
  const grants = [(policy?.readersSee ?? []).map((repo) => ({ repo, level: 'code' as const }))];
  return known
    .filter(
      ({ identity, name }) => identity !== repository.identity && levelOf({ grants, denies: [] }, name) === 'code',
    )
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function policyLine({ repository, automatic, checks, fail_on, model, drafts, readers_see }: PolicyView): string {
  const more = readers_see.length > NAMED_OTHERS ? ` and ${readers_see.length - NAMED_OTHERS} more` : '';
  const parts = [
    automatic ? `automatic review is on, ${drafts ? 'also' : 'but not'} for drafts` : 'automatic review is off',
    `checks ${checks.join(', ')}`,
    `fails on ${fail_on}`,
    model && 'a model comments',
    (automatic || readers_see.length > 0) &&
      `comments may name ${readers_see.slice(0, NAMED_OTHERS).join(', ') || 'no other repository'}${more}`,
  ];
  return `${repository}: ${parts.filter(Boolean).join('; ')}.`;
}
