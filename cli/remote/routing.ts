import type { Operation } from '../../contracts/operation.ts';

/** These read one repository's graph or git history, and no record. */
const OF_THE_WORKING_TREE = new Set([
  'query_codebase',
  'get_source',
  'get_file_summary',
  'who_calls',
  'find_references',
  'who_imports',
  'get_related',
  'search_text',
  'get_status',
  'export_graph',
  'get_api_surface',
  'get_owner',
  'get_history',
  'analyze_graph',
  'index_repository',
]);

/** These start in the working tree, and ask the platform for the rest. */
const OF_BOTH = new Set(['get_impact', 'find_consumers']);

/** Whether this machine answers when the call is about the checkout at hand. All else is the platform's. */
export function isAnsweredHere({ name }: Operation, input: { project?: unknown }): boolean {
  return OF_BOTH.has(name) || (OF_THE_WORKING_TREE.has(name) && input.project === undefined);
}

/** In a list or a log, `repo` is a filter, and a change of what is indexed must name what it changes. */
export function isAboutCode(operation: Operation, { scope = 'project' }: { scope?: unknown }): boolean {
  const { name, service, changesNothing, input } = operation;
  if (isOfLibrary(operation) && scope !== 'project') return false;
  if (service === 'ingest' || changesNothing || !('repo' in input.shape)) return false;
  return !ACROSS_REPOSITORIES.has(name);
}

/** The organisation's assets are on the platform, whichever checkout asks. */
export function isOfLibrary({ cli }: Operation): boolean {
  return cli.command.startsWith('library ');
}

const ACROSS_REPOSITORIES = new Set([
  'list_repos',
  'list_jobs',
  'list_dead_letters',
  'search_symbols',
  'find_consumers',
  'migrate_consumers',
  'push_migration',
  'route_incident',
  'follow_change',
  'get_review_policy',
]);
