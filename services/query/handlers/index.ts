import { type Handlers, inRepository } from '../../../graph/answers/call.ts';
import { ACCESS_HANDLERS } from '../access/handlers.ts';
import { BROWSING_HANDLERS } from '../browsing/handlers.ts';
import { ENDPOINT_HANDLERS } from '../endpoints/handlers.ts';
import { HISTORY_HANDLERS } from '../history/handlers.ts';
import { ORGANISATION_HANDLERS } from '../organisation/handlers.ts';
import { takingOrganisationIds } from '../organisation/ids.ts';
import { inRepositoryOrProject } from '../organisation/in-project.ts';
import { PAGE_HANDLERS } from '../pages/handlers.ts';
import { STRUCTURE_HANDLERS } from '../structure/handlers.ts';
import { MARK_HANDLERS } from '../marks/handlers.ts';
import { annotated } from '../intent/annotated.ts';
import { INTENT_HANDLERS } from '../intent/handlers.ts';
import { INTEGRATION_HANDLERS } from '../integration/handlers.ts';
import { COVERAGE_HANDLERS } from '../coverage/handlers.ts';
import { LIBRARY_HANDLERS } from '../library/handlers.ts';
import { BRIEF_HANDLERS } from '../briefs/handlers.ts';
import { BUNDLE_HANDLERS } from '../bundles/handlers.ts';
import { MIGRATION_HANDLERS } from '../migrations/handlers.ts';

const JOB_OPERATIONS = [
  'get_job',
  'list_jobs',
  'list_dead_letters',
  'replay_dead_letter',
  'discard_dead_letter',
] as const;

const inProject = (): Promise<typeof import('../organisation/search-project.ts')> =>
  import('../organisation/search-project.ts');

export const HANDLERS: Handlers = takingOrganisationIds({
  query_codebase: async () =>
    inRepositoryOrProject(
      annotated((await import('./query-codebase.ts')).answerQuery),
      async () => (await inProject()).queryProject,
    ),
  get_source: async () => inRepository(annotated((await import('./get-source.ts')).answerSource)),
  get_file_summary: async () => inRepository(annotated((await import('./get-file-summary.ts')).answerFileSummary)),
  who_calls: async () => inRepository(annotated((await import('./who-calls.ts')).answerCallers)),
  find_references: async () => inRepository(annotated((await import('./find-references.ts')).answerReferences)),
  who_imports: async () => inRepository((await import('./who-imports.ts')).answerImporters),
  get_impact: async () => inRepository(annotated((await import('./get-impact.ts')).answerImpact)),
  get_related: async () => inRepository((await import('./get-related.ts')).answerRelated),
  search_text: async () =>
    inRepositoryOrProject(
      (await import('./search-text.ts')).answerTextSearch,
      async () => (await inProject()).searchProjectText,
    ),
  get_status: async () => inRepository((await import('./get-status.ts')).answerStatus),
  export_graph: async () => inRepository((await import('./export-graph.ts')).answerExport),
  list_repos: async () => (await import('../catalog.ts')).listRepositories,
  ...Object.fromEntries(
    JOB_OPERATIONS.map((name) => [
      name,
      async () => {
        const { JOB_HANDLERS } = await import('../jobs.ts');
        return (call, input) => JOB_HANDLERS[name](input, call);
      },
    ]),
  ),
  ...MARK_HANDLERS,
  ...INTENT_HANDLERS,
  ...INTEGRATION_HANDLERS,
  ...COVERAGE_HANDLERS,
  ...LIBRARY_HANDLERS,
  ...BRIEF_HANDLERS,
  ...BUNDLE_HANDLERS,
  ...MIGRATION_HANDLERS,
  ...ACCESS_HANDLERS,
  ...BROWSING_HANDLERS,
  ...ENDPOINT_HANDLERS,
  ...ORGANISATION_HANDLERS,
  ...HISTORY_HANDLERS,
  ...STRUCTURE_HANDLERS,
  ...PAGE_HANDLERS,
});
