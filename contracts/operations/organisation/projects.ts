import * as z from 'zod';
import { LONGEST_PATH } from '../../limits.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, headerSchema, pageLine, pageSchema, renderLines, revisionLabel } from '../answer.ts';

const MOST_MEMBERS = 1000;

const nameField = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u, 'use up to 100 letters, digits, dots, dashes and underscores')
  .describe('The name of the project');
const pageFields = { budget: answerFields.budget, offset: answerFields.offset };

const summarySchema = z.object({ name: z.string(), description: z.string().optional(), repository_count: z.number() });

export const listProjects = defineOperation({
  name: 'list_projects',
  description: 'The named groups of repositories. Search and traversal take one as `project`.',
  input: z.strictObject(pageFields),
  output: z.object({ projects: z.array(summarySchema), page: pageSchema }),
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'project list', positionals: [] },
  render: ({ projects, page }) =>
    renderLines([
      page.total === 0 && 'There are no projects. save_project makes one.',
      ...projects.map(summaryLine),
      pageLine(page),
    ]),
});

export const getProject = defineOperation({
  name: 'get_project',
  description:
    "A project's repositories, with their revisions, the packages they publish, and which of these each imports.",
  input: z.strictObject({ name: nameField, ...pageFields }),
  output: summarySchema.extend({
    repositories: z.array(
      z.object({
        name: z.string(),
        /** Absent until it is indexed. */
        header: headerSchema.optional(),
        publishes: z.array(z.string()),
        /** The other members whose packages it imports. */
        depends_on: z.array(z.string()),
      }),
    ),
    page: pageSchema,
  }),
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'project show', positionals: ['name'] },
  render: (project) =>
    renderLines([
      summaryLine(project),
      ...project.repositories.flatMap(({ name, header, publishes, depends_on }) => [
        header
          ? `${name} ${revisionLabel(header)}, ${header.fresh ? 'fresh' : `NOT FRESH: ${header.stale_reason}`}`
          : `${name}, not indexed yet`,
        publishes.length > 0 && `  publishes ${publishes.join(', ')}`,
        depends_on.length > 0 && `  imports from ${depends_on.join(', ')}`,
      ]),
      pageLine(project.page),
    ]),
});

export const saveProject = defineOperation({
  name: 'save_project',
  description:
    'Makes a project, or replaces its repositories. Members that you cannot see stay in it. Making one needs a token that sees all code.',
  input: z.strictObject({
    name: nameField,
    repos: z
      .array(z.string().min(1).max(LONGEST_PATH))
      .min(1)
      .max(MOST_MEMBERS)
      .describe('The names of its repositories'),
    description: z.string().trim().max(500).optional().describe('What it is for; left out, it stays as it is'),
  }),
  output: summarySchema,
  scope: 'write',
  toolset: 'admin',
  service: 'query',
  cli: { command: 'project save', positionals: ['name', 'repos'] },
  render: (project) => renderLines([`Saved ${summaryLine(project)}`]),
});

export const removeProject = defineOperation({
  name: 'remove_project',
  description: 'Removes a project. Its repositories stay indexed.',
  input: z.strictObject({ name: nameField }),
  output: z.object({ name: z.string() }),
  scope: 'write',
  toolset: 'admin',
  service: 'query',
  cli: { command: 'project remove', positionals: ['name'] },
  render: ({ name }) => `Removed the project ${name}. Its repositories stay indexed.`,
});

function summaryLine({ name, description, repository_count }: z.output<typeof summarySchema>): string {
  const count = counted(repository_count, 'repository', 'repositories');
  return `${name}: ${count}${description ? `. ${description.replace(/\s+/g, ' ')}` : ''}`;
}
