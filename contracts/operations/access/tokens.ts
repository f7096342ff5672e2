import * as z from 'zod';
import { DEFAULT_LIMITS } from '../../accounts.ts';
import { ACTOR_KINDS, defineOperation, SCOPES } from '../../operation.ts';
import { counted, pageLine, pageSchema, renderLines } from '../answer.ts';
import { nameField, pagingFields, SETS_ACCESS } from './fields.ts';

const tokenSchema = z.object({
  id: z.string(),
  person: z.string(),
  kind: z.enum(ACTOR_KINDS),
  scope: z.enum(SCOPES),
  state: z.enum(['active', 'expired', 'revoked']),
  note: z.string().optional(),
  calls_per_minute: z.number(),
  max_bytes: z.number(),
  issued_by: z.string(),
  issued_at: z.string(),
  expires_at: z.string(),
  revoked_at: z.string().optional(),
});
export type TokenView = z.output<typeof tokenSchema>;

export const issueToken = defineOperation({
  ...SETS_ACCESS,
  name: 'issue_token',
  description: "Makes a token that sees what a person's teams see. It is shown this once.",
  input: z.strictObject({
    person: nameField('Who holds it.'),
    kind: z.enum(ACTOR_KINDS).default('agent').describe('Whether the person uses it, or an agent of theirs.'),
    scope: z.enum(SCOPES).default('read').describe('What it may do.'),
    days: z.int().min(1).max(730).default(90).describe('When it expires.'),
    note: z.string().trim().min(1).max(200).optional().describe('What it is for.'),
    calls_per_minute: z.int().min(1).max(1e6).default(DEFAULT_LIMITS.callsPerMinute).describe('On each replica.'),
    max_bytes: z
      .int()
      .min(10_000)
      .max(16_000_000)
      .default(DEFAULT_LIMITS.maxBytes)
      .describe("The largest input, and the largest answer's budget."),
  }),
  output: z.object({ secret: z.string(), token: tokenSchema }),
  cli: { command: 'token issue', positionals: ['person'] },
  render: ({ secret, token }) => renderLines([secret, `It is not shown again. ${tokenLine(token)}`]),
});

export const listTokens = defineOperation({
  ...SETS_ACCESS,
  name: 'list_tokens',
  description: 'The issued tokens, newest first, without their secrets.',
  input: z.strictObject({
    person: nameField("Only this person's.").optional(),
    all: z.boolean().default(false).describe('Also those that are expired or revoked.'),
    ...pagingFields,
  }),
  output: z.object({ tokens: z.array(tokenSchema), page: pageSchema }),
  cli: { command: 'token list', positionals: ['person'] },
  render: ({ tokens, page }) => renderLines([counted(page.total, 'token'), ...tokens.map(tokenLine), pageLine(page)]),
});

export const revokeToken = defineOperation({
  ...SETS_ACCESS,
  name: 'revoke_token',
  description: 'Ends a token, within a second on every replica.',
  input: z.strictObject({ id: z.string().trim().min(1).max(200).describe("The token's id, or the token itself.") }),
  output: z.object({ token: tokenSchema }),
  cli: { command: 'token revoke', positionals: ['id'] },
  render: ({ token }) => renderLines([tokenLine(token)]),
});

function tokenLine({ id, person, kind, scope, state, note, expires_at, revoked_at }: TokenView): string {
  const end = `${state === 'active' ? 'expires' : state} ${revoked_at ?? expires_at}`;
  return `Token ${id}: ${kind === 'agent' ? 'an agent of ' : ''}${person}, scope ${scope}, ${end}${note ? ` (${note})` : ''}`;
}
