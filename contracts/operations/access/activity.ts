import * as z from 'zod';
import { KEPT_TOOL_CALLS } from '../../live.ts';
import { defineOperation } from '../../operation.ts';
import { counted, pageLine, pageSchema, renderLines } from '../answer.ts';
import { pagingFields } from './fields.ts';

export const listToolCalls = defineOperation({
  name: 'list_tool_calls',
  description:
    "Agents' latest tool calls, newest first, with the size of each answer and the nodes that it named. " +
    "A token from which anything is hidden gets only its own person's.",
  input: z.strictObject({
    limit: z.int().min(1).max(KEPT_TOOL_CALLS).default(50).describe('Most calls.'),
    ...pagingFields,
  }),
  output: z.object({
    calls: z.array(
      z.object({
        at: z.string(),
        tool: z.string(),
        agent: z.string().optional(),
        outcome: z.string().describe("ok, missed, or an error's code."),
        milliseconds: z.number(),
        bytes: z.number(),
        repos: z.array(z.string()),
        nodes: z.array(z.object({ repo: z.string(), id: z.string(), path: z.string() })),
      }),
    ),
    page: pageSchema,
  }),
  scope: 'read',
  toolset: 'admin',
  service: 'query',
  cli: { command: 'activity', positionals: [] },
  render: ({ calls, page }) =>
    renderLines([
      counted(page.total, 'recent tool call'),
      ...calls.map(({ at, tool, agent, outcome, milliseconds, bytes, repos, nodes }) => {
        const what = [at, agent, tool, repos.length > 0 && `on ${repos.join(', ')}`].filter(Boolean).join(' ');
        return `${what}: ${outcome}, ${counted(bytes, 'byte')}, ${milliseconds} ms${nodes[0] ? `, first ${nodes[0].id}` : ''}`;
      }),
      pageLine(page),
    ]),
});
