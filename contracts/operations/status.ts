import * as z from 'zod';
import { defineOperation } from '../operation.ts';
import { REMOTE_STATES } from '../remotes.ts';
import {
  answerFields,
  answerSchema,
  counted,
  pageLine,
  pageSchema,
  renderAnswer,
  renderLines,
  revisionLabel,
  section,
} from './answer.ts';
import { jobLine, jobSchema } from './jobs.ts';

const countsSchema = z.record(z.string(), z.number());

export const listRepos = defineOperation({
  name: 'list_repos',
  description: 'The indexed repositories.',
  input: z.strictObject({ ...answerFields, state: z.enum(REMOTE_STATES).optional().describe('Of remotes') }),
  output: z.object({
    repositories: z.array(
      z.object({
        name: z.string(),
        root: z.string(),
        /** It holds the caller's folder. */
        current: z.boolean(),
        revision: z.string().optional(),
        branch: z.string().optional(),
        /** Absent until a first index is complete. */
        indexed_at: z.string().optional(),
        /** Only a remote has one. */
        state: z.enum(REMOTE_STATES).optional(),
        stale_reason: z.string().optional(),
      }),
    ),
    /** The state that was asked for. */
    state: z.enum(REMOTE_STATES).optional(),
    page: pageSchema,
  }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'repos', positionals: [] },
  render: ({ repositories, state, page }) =>
    renderLines([
      page.total === 0 && !state
        ? 'No repository is indexed yet. The first question about a folder indexes it, and add_repo adds a remote.'
        : counted(page.total, 'repository', 'repositories') +
          (state ? ` in the state ${state}` : '') +
          (repositories.some((entry) => !entry.state)
            ? ', as last indexed (a question brings its folder up to date):'
            : ''),
      ...repositories.map((entry) => {
        const version = entry.indexed_at ? `${revisionLabel(entry)}, indexed ${entry.indexed_at}` : '(not indexed yet)';
        const freshness = entry.stale_reason ? `, NOT FRESH: ${entry.stale_reason}` : entry.state ? ', fresh' : '';
        return `${entry.name}${entry.current ? ' (current)' : ''} ${entry.root} ${version}${freshness}`;
      }),
      pageLine(page),
    ]),
});

export const getStatus = defineOperation({
  name: 'get_status',
  description:
    'Revision, freshness and counts of a repository, with every skipped or partly parsed file and unresolved import.',
  input: z.strictObject(answerFields),
  output: answerSchema.extend({
    root: z.string(),
    generation: z.number(),
    indexed_at: z.string(),
    files: z.object({ indexed: z.number(), partial: z.number(), skipped: z.number() }),
    languages: countsSchema,
    /** Source files that can be searched, but have no symbols or edges, by extension. */
    outlined: countsSchema,
    text_only: countsSchema,
    nodes: countsSchema,
    edges: countsSchema,
    unresolved: z.object({ calls: z.number(), imports: z.number() }),
    /** What a model wrote about the files as they are now. Absent when there is nothing, and no job has run. */
    summaries: z
      .object({
        files: z.number(),
        symbols: z.number(),
        groups: z.number(),
        models: z.array(z.string()),
        job: jobSchema.optional(),
      })
      .optional(),
    incomplete: z.array(z.object({ path: z.string(), status: z.enum(['partial', 'skipped']), reason: z.string() })),
    unresolved_imports: z.array(z.object({ path: z.string(), line: z.number(), specifier: z.string() })),
  }),
  scope: 'read',
  toolset: 'graph',
  service: 'query',
  cli: { command: 'status', positionals: [] },
  render: (status) => {
    const { files, unresolved, summaries } = status;
    const incomplete = (wanted: string): string[] =>
      status.incomplete.filter((file) => file.status === wanted).map(({ path, reason }) => `${path}: ${reason}`);
    return renderAnswer(status, [
      `${status.root}, generation ${status.generation}, indexed ${status.indexed_at}`,
      `Files: ${files.indexed} indexed, ${files.partial} partly parsed, ${files.skipped} skipped`,
      tally('Languages', status.languages),
      tally('Only outlined, with definitions and imports but calls by name alone', status.outlined),
      tally('Source indexed as text only, without symbols or calls', status.text_only),
      tally('Nodes', status.nodes),
      tally('Edges', status.edges),
      `Unresolved: ${counted(unresolved.calls, 'call')}, ${counted(unresolved.imports, 'import')}`,
      summaries &&
        `Summaries by ${summaries.models.join(', ') || 'a model'}: ${counted(summaries.files, 'file')}, ` +
          `${counted(summaries.symbols, 'symbol')}, ${counted(summaries.groups, 'group')}`,
      summaries?.job && jobLine(summaries.job),
      ...section('Partly parsed', incomplete('partial')),
      ...section('Skipped', incomplete('skipped')),
      ...section(
        'Unresolved imports',
        status.unresolved_imports.map(({ path, line, specifier }) => `${path}:${line} ${specifier}`),
      ),
    ]);
  },
});

function tally(title: string, counts: Record<string, number>): string | false {
  const entries = Object.entries(counts);
  return entries.length > 0 && `${title}: ${entries.map(([name, count]) => `${count} ${name}`).join(', ')}`;
}
