import * as z from 'zod';
import { counted, type Header, headerSchema, pageLine, pageSchema, renderLines, revisionLabel } from '../answer.ts';

export const projectField = z.string().trim().min(1).max(100).optional().describe('Only this project');

/** Only the first few are named. */
const someNames = z.object({ total: z.number(), names: z.array(z.string()) });

/** What an answer about many repositories has in place of one header. */
export const spanSchema = z.object({
  project: z.string().optional(),
  /** How many repositories were looked at. */
  searched: z.number(),
  /** Those that this page cites. */
  repositories: z.array(headerSchema),
  /** Searched, but their graph may lag behind their code. */
  not_fresh: someNames.optional(),
  /** Not searched, since they have no graph yet. */
  not_indexed: someNames.optional(),
  /** Not searched, since another checkout of the same repository was. */
  other_checkouts: someNames.optional(),
});

export const spanAnswerSchema = z.object({ span: spanSchema, page: pageSchema });

export type Span = z.output<typeof spanSchema>;
export type SpanAnswer = z.output<typeof spanAnswerSchema>;

type Line = string | false | undefined;

export function renderSpanAnswer({ span, page }: SpanAnswer, body: Line[]): string {
  return renderLines([...spanLines(span), ...body, pageLine(page)]);
}

/** Widens the output of an operation about one repository by the answer that it gives for a project. */
export function orAcross<One extends z.ZodType<object>, Across extends z.ZodType<SpanAnswer>>(
  one: { output: One; render(output: z.output<One>): string; missed(output: z.output<One>): boolean },
  across: Across,
  body: (answer: z.output<Across>) => Line[],
): {
  output: z.ZodUnion<readonly [One, Across]>;
  render(output: z.output<One> | z.output<Across>): string;
  missed(output: z.output<One> | z.output<Across>): boolean;
} {
  const isAcross = (output: object): output is z.output<Across> => 'span' in output;
  return {
    output: z.union([one.output, across]),
    render: (output) => (isAcross(output) ? renderSpanAnswer(output, body(output)) : one.render(output)),
    missed: (output) => !isAcross(output) && one.missed(output),
  };
}

export function spanLines(span: Span): Line[] {
  const { project, searched, repositories, not_fresh, not_indexed, other_checkouts } = span;
  const scope = counted(searched, 'repository', 'repositories') + (project ? ` of project ${project}` : '');
  return [
    `Searched ${scope}${not_fresh ? `, ${not_fresh.total} NOT FRESH: ${listed(not_fresh)}` : searched > 0 ? ', all fresh' : ''}`,
    not_indexed && `Could not tell for ${not_indexed.total} not indexed yet: ${listed(not_indexed)}`,
    other_checkouts && `Left out as further checkouts of the same repositories: ${listed(other_checkouts)}`,
    ...repositories.map(memberLine),
  ];
}

/** Across repositories an id is `repo//id`. */
export function organisationId(repository: string, id: string): string {
  return `${repository}//${id}`;
}

/** The parts of `repo//id`. A URL is not one, and neither is text with a space or colon before the slashes. */
export function splitOrganisationId(text: string): { repo: string; id: string } | undefined {
  const [, repo, id] = /^([^\s:/][^:]*?(?<![\s/]))\/\/(.+)$/s.exec(text) ?? [];
  return repo === undefined || /\s\//.test(repo) ? undefined : { repo, id: id! };
}

function memberLine(header: Header): string {
  return `  ${header.name} ${revisionLabel(header)}${header.fresh ? '' : `, NOT FRESH: ${header.stale_reason}`}`;
}

function listed({ total, names }: z.output<typeof someNames>): string {
  return names.join(', ') + (total > names.length ? ` and ${total - names.length} more` : '');
}
