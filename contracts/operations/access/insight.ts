import * as z from 'zod';
import { ACTOR_KINDS, defineOperation, SCOPES } from '../../operation.ts';
import { counted, pageLine, pageSchema, renderLines, textField } from '../answer.ts';
import { listed, pagingFields } from './fields.ts';

const SHOWN_REPOSITORIES = 8;

export const getMyAccess = defineOperation({
  name: 'get_my_access',
  description: 'Who this token stands for, what it may do, its limits, and the repositories that it sees.',
  input: z.strictObject(pagingFields),
  output: z.object({
    /** Absent on the user's own machine, where nothing is checked. */
    token: z
      .object({
        name: z.string(),
        kind: z.enum(ACTOR_KINDS),
        scope: z.enum(SCOPES),
        teams: z.array(z.string()),
        expires_at: z.string().optional(),
        limits: z.object({ calls_per_minute: z.number(), max_bytes: z.number() }).optional(),
      })
      .optional(),
    repositories: z.array(z.object({ name: z.string(), level: z.enum(['metadata', 'code']) })),
    page: pageSchema,
  }),
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'access', positionals: [] },
  render: ({ token, repositories, page }) =>
    renderLines([
      token
        ? `${token.name} (${token.kind}), scope ${token.scope}, teams: ${listed(token.teams)}`
        : 'No token: on this machine, every operation is allowed.',
      token?.expires_at && `Expires ${token.expires_at}`,
      token?.limits && `At most ${token.limits.calls_per_minute} calls a minute, of ${token.limits.max_bytes} bytes`,
      `Sees ${counted(page.total, 'repository', 'repositories')}`,
      ...repositories.map(
        ({ name, level }) => `${name}: ${level === 'code' ? level : 'metadata (names and places, no source or docs)'}`,
      ),
      pageLine(page),
    ]),
});

export const getAuditLog = defineOperation({
  name: 'get_audit_log',
  description: 'Who called which operation on which repositories, newest first. It holds no arguments.',
  input: z.strictObject({
    who: textField("Only the calls of this person, or with this token's id.").optional(),
    operation: textField('Only the calls of this operation.').optional(),
    repo: textField('Only the calls that reached this repository.').optional(),
    before: z
      .int()
      .min(0)
      .max(1e12)
      .optional()
      .describe('Go on to older entries, with the number that an answer gave.'),
    ...pagingFields,
  }),
  output: z.object({
    entries: z.array(
      z.object({
        at: z.string(),
        name: z.string(),
        kind: z.enum(ACTOR_KINDS),
        credential: z.string(),
        operation: z.string(),
        repositories: z.array(z.string()),
        outcome: z.string(),
        calls: z.number(),
      }),
    ),
    /** There are older entries than those that were searched: the value for `before`. */
    older: z.number().optional(),
    page: pageSchema,
  }),
  scope: 'admin',
  changesNothing: true,
  toolset: 'admin',
  service: 'query',
  cli: { command: 'audit-log', positionals: [] },
  render: ({ entries, older, page }) =>
    renderLines([
      `${counted(page.total, 'entry', 'entries')} in the audit log`,
      ...entries.map(({ at, name, kind, credential, operation, repositories, outcome, calls }) => {
        const rest = repositories.length - SHOWN_REPOSITORIES;
        const where = listed(repositories.slice(0, SHOWN_REPOSITORIES), '') + (rest > 0 ? ` and ${rest} more` : '');
        return `${at} ${name} (${kind}, ${credential}) ${operation}${where && ` on ${where}`}: ${outcome}, ${counted(calls, 'call')}`;
      }),
      pageLine(page),
      older !== undefined && `Older entries were not searched. For those, repeat with before ${older}.`,
    ]),
});

export const queryGraph = defineOperation({
  name: 'query_graph',
  description:
    "Runs read-only Cypher on a platform's Neo4j. Start each pattern at a label, such as Repo, File, Class, Function " +
    'or Method; edges are CONTAINS, IMPORTS, CALLS, REFERENCES, EXTENDS and more. No procedures or LOAD CSV.',
  input: z.strictObject({
    cypher: z.string().trim().min(1).max(20_000).describe('One query.'),
    limit: z.int().min(1).max(10_000).default(100).describe('Most rows.'),
    seconds: z.int().min(1).max(20).default(5).describe('When it is stopped.'),
    ...pagingFields,
  }),
  output: z.object({
    columns: z.array(z.string()),
    rows: z.array(z.array(z.unknown())),
    /** The query has more rows than `limit`. */
    is_cut: z.boolean(),
    page: pageSchema,
  }),
  scope: 'admin',
  changesNothing: true,
  toolset: 'admin',
  service: 'query',
  cli: { command: 'cypher', positionals: ['cypher'] },
  render: ({ columns, rows, is_cut, page }) =>
    renderLines([
      counted(page.total, 'row') + (is_cut ? ', and more beyond the limit' : ''),
      columns.join('\t'),
      ...rows.map((row) => row.map((value) => JSON.stringify(value)).join('\t')),
      pageLine(page),
    ]),
});
