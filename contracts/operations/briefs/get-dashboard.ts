import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { counted, headerLine, headerSchema, renderLines, repoField, revisionLabel, shortName } from '../answer.ts';

const countsSchema = z.record(z.string(), z.number());

/** Answers beside the files that they name. Only calls whose files could all be measured count, on both sides. */
const comparedSchema = z.object({ calls: z.number(), answer_bytes: z.number(), file_bytes: z.number() });

const graphSchema = z.object({
  repository: headerSchema,
  indexed_at: z.string(),
  files: z.object({ indexed: z.number(), partial: z.number(), skipped: z.number() }),
  languages: countsSchema,
  nodes: countsSchema,
  edges: countsSchema,
  unresolved: z.object({ calls: z.number(), imports: z.number() }),
  /** Both count the product's files. */
  top_files: z.array(z.object({ path: z.string(), used_by: z.number(), uses: z.number() })),
  top_symbols: z.array(z.object({ id: z.string(), path: z.string(), line: z.number(), used_by: z.number() })),
});

const dashboardSchema = z.object({
  /** Absent while nothing is indexed. */
  graph: graphSchema.optional(),
  /** Why there is no graph, or why it is not that of the caller's folder. */
  note: z.string().optional(),
  repository_count: z.number(),
  /** Those that are not fresh first. A folder is only checked when it is asked about. */
  repositories: z.array(
    z.object({
      name: z.string(),
      revision: z.string().optional(),
      branch: z.string().optional(),
      state: z.enum(['fresh', 'stale', 'unchecked', 'not_indexed']),
      stale_reason: z.string().optional(),
    }),
  ),
  /** Of the calls that are still kept: those about this repository, and those that named none. */
  tools: z.array(
    z.object({
      tool: z.string(),
      calls: z.number(),
      not_ok: z.number(),
      median_milliseconds: z.number(),
      bytes: z.number(),
      compared: comparedSchema,
    }),
  ),
  /** The newest first. */
  calls: z.array(
    z.object({
      at: z.string(),
      tool: z.string(),
      outcome: z.string(),
      milliseconds: z.number(),
      bytes: z.number(),
      /** The first node that the answer names. */
      first: z.string().optional(),
      /** The files that the answer names, as they are now. */
      files: z.object({ count: z.number(), bytes: z.number() }).optional(),
    }),
  ),
});

export type Dashboard = z.output<typeof dashboardSchema>;

/** A table, as both the snapshot and the live view show it. */
export interface Panel {
  title: string;
  /** A letter for each column: `l` or `r` aligns it. In upper case, a narrow window may drop it. */
  columns: string;
  head?: string[];
  rows: string[][];
  foot?: string;
}

export const getDashboard = defineOperation({
  name: 'get_dashboard',
  description:
    "Freshness, counts, relations, the most connected code and agents' tool calls. Each answer's size stands " +
    'beside that of the files which it names. On a terminal the command is a live view.',
  input: z.strictObject({
    rows: z.int().min(1).max(500).default(8).describe('Most rows in each list'),
    repo: repoField,
  }),
  output: dashboardSchema,
  scope: 'read',
  toolset: 'admin',
  service: 'query',
  cli: { command: 'dashboard', positionals: [] },
  render: (dashboard) =>
    renderLines([...summaryLines(dashboard).map(cellText), ...panelsOf(dashboard, (at) => at).flatMap(panelLines)]),
});

export function summaryLines({ graph, note }: Dashboard): string[] {
  if (!graph) return [note ?? ''];
  const { files, unresolved } = graph;
  return [
    headerLine(graph.repository),
    ...(note ? [note] : []),
    `Files: ${files.indexed} indexed, ${files.partial} partly parsed, ${files.skipped} skipped. ` +
      `Unresolved: ${counted(unresolved.calls, 'call')}, ${counted(unresolved.imports, 'import')}.`,
  ];
}

export function panelsOf(
  { graph, repositories, repository_count, tools, calls }: Dashboard,
  timeOf: (at: string) => string,
): Panel[] {
  const tally = (title: string, counts: Record<string, number>): Panel => ({
    title: `${title} (${Object.values(counts).reduce((sum, count) => sum + count, 0)})`,
    columns: 'rl',
    rows: Object.entries(counts)
      .sort((a, b) => b[1] - a[1])
      .map(([name, count]) => [`${count}`, name]),
  });
  const total = (field: keyof z.output<typeof comparedSchema>): number =>
    tools.reduce((sum, { compared }) => sum + compared[field], 0);
  const states = { fresh: 'fresh', stale: 'NOT FRESH', unchecked: 'not checked', not_indexed: 'not indexed yet' };
  const panels: (Panel | false | undefined)[] = [
    graph && tally('Nodes', graph.nodes),
    graph && tally('Relations', graph.edges),
    graph && tally('Files', graph.languages),
    repository_count > Number(Boolean(graph)) && {
      title: `Repositories (${repository_count})`,
      columns: 'llL',
      rows: repositories.map((each) => [
        each.name,
        states[each.state],
        each.stale_reason ?? (each.state === 'not_indexed' ? '' : revisionLabel(each)),
      ]),
    },
    graph && {
      title: 'Most connected files',
      columns: 'rRl',
      head: ['used by', 'uses', ''],
      rows: graph.top_files.map(({ path, used_by, uses }) => [`${used_by}`, `${uses}`, path]),
    },
    graph && {
      title: 'Symbols that most files use',
      columns: 'rlL',
      head: ['used by', '', ''],
      rows: graph.top_symbols.map(({ id, path, line, used_by }) => [`${used_by}`, shortName(id), `${path}:${line}`]),
    },
    {
      title: `Tool calls (${tools.reduce((sum, tool) => sum + tool.calls, 0)})`,
      columns: 'lrRRRrr',
      head: ['', 'calls', 'not ok', 'median', 'compared', 'answers', 'their files'],
      rows: tools.map(({ tool, calls: count, not_ok, median_milliseconds, compared }) => [
        tool,
        `${count}`,
        `${not_ok}`,
        `${Math.round(median_milliseconds)} ms`,
        `${compared.calls}`,
        ...[compared.answer_bytes, compared.file_bytes].map((bytes) => (compared.calls > 0 ? sizeLabel(bytes) : '-')),
      ]),
      foot:
        total('calls') > 0
          ? `${counted(total('calls'), 'answer')}: ${sizeLabel(total('answer_bytes'))}. The files they name: ${sizeLabel(total('file_bytes'))}.`
          : undefined,
    },
    calls.length > 0 && {
      title: 'Latest calls',
      columns: 'LlLRrrL',
      head: ['', '', '', 'took', 'answer', 'its files', ''],
      rows: calls.map(({ at, tool, outcome, milliseconds, bytes, files, first = '' }) => [
        timeOf(at),
        tool,
        outcome,
        `${Math.round(milliseconds)} ms`,
        sizeLabel(bytes),
        files ? `${sizeLabel(files.bytes)} in ${files.count}` : '-',
        first,
      ]),
    },
  ];
  return panels.filter((panel) => typeof panel === 'object');
}

/** A name must not be able to start a line, steer a terminal or reorder what is around it. */
export function cellText(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, '\uFFFD');
}

function panelLines({ title, columns, head, rows, foot }: Panel): string[] {
  if (rows.length === 0) return [`\n${title}: none`];
  const table = [...(head ? [head] : []), ...rows].map((row) => row.map(cellText));
  const widths = [...columns].map((_, column) => Math.max(...table.map((row) => row[column]!.length)));
  const padded = (cell: string, column: number): string =>
    /r/i.test(columns[column]!) ? cell.padStart(widths[column]!) : cell.padEnd(widths[column]!);
  return [
    `\n${title}:`,
    ...table.map((row) => `  ${row.map(padded).join('  ')}`.trimEnd()),
    ...(foot ? [`  ${foot}`] : []),
  ];
}

function sizeLabel(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_950 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
