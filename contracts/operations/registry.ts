import { unknownOperation, type Operation } from '../operation.ts';
import { exportGraph } from './export-graph.ts';
import { getFileSummary } from './get-file-summary.ts';
import { getImpact } from './get-impact.ts';
import { getRelated } from './get-related.ts';
import { getSource } from './get-source.ts';
import { INGEST_OPERATIONS } from './ingest.ts';
import { JOB_OPERATIONS } from './jobs.ts';
import { queryCodebase } from './query-codebase.ts';
import { REMOTE_OPERATIONS } from './remotes.ts';
import { searchText } from './search-text.ts';
import { getStatus, listRepos } from './status.ts';
import { findReferences, whoCalls, whoImports } from './uses.ts';
import { ACCESS_OPERATIONS } from './access/index.ts';
import { BROWSING_OPERATIONS } from './browsing/index.ts';
import { ENDPOINT_OPERATIONS } from './endpoints/index.ts';
import { ORGANISATION_OPERATIONS } from './organisation/index.ts';
import { HISTORY_OPERATIONS } from './history/index.ts';
import { STRUCTURE_OPERATIONS } from './structure/index.ts';
import { PAGE_OPERATIONS } from './pages/index.ts';
import { SUMMARIZER_OPERATIONS } from './summarizer/index.ts';
import { MARK_OPERATIONS } from './marks/index.ts';
import { INTENT_OPERATIONS } from './intent/index.ts';
import { INTEGRATION_OPERATIONS } from './integration/index.ts';
import { REASONING_OPERATIONS } from './reasoning/index.ts';
import { RULE_OPERATIONS } from './rules/index.ts';
import { EVIDENCE_OPERATIONS } from './evidence/index.ts';
import { ALIGNMENT_OPERATIONS } from './alignment/index.ts';
import { FINDING_OPERATIONS } from './findings/index.ts';
import { COVERAGE_OPERATIONS } from './coverage/index.ts';
import { LIBRARY_OPERATIONS } from './library/index.ts';
import { BRIEF_OPERATIONS } from './briefs/index.ts';
import { BACKUP_OPERATIONS } from './backups/index.ts';
import { BUNDLE_OPERATIONS } from './bundles/index.ts';
import { MIGRATION_OPERATIONS } from './migrations/index.ts';
import { PULL_OPERATIONS } from './pulls/index.ts';
import { DEPENDENCY_OPERATIONS } from './dependencies/index.ts';
import { FUSION_OPERATIONS } from './fusion/index.ts';
import { IDEA_OPERATIONS } from './ideas/index.ts';

export const OPERATIONS = [
  queryCodebase,
  getSource,
  getFileSummary,
  whoCalls,
  findReferences,
  whoImports,
  getImpact,
  getRelated,
  searchText,
  listRepos,
  getStatus,
  exportGraph,
  ...BROWSING_OPERATIONS,
  ...ENDPOINT_OPERATIONS,
  ...ORGANISATION_OPERATIONS,
  ...HISTORY_OPERATIONS,
  ...STRUCTURE_OPERATIONS,
  ...PAGE_OPERATIONS,
  ...SUMMARIZER_OPERATIONS,
  ...MARK_OPERATIONS,
  ...INTENT_OPERATIONS,
  ...INTEGRATION_OPERATIONS,
  ...REASONING_OPERATIONS,
  ...RULE_OPERATIONS,
  ...EVIDENCE_OPERATIONS,
  ...ALIGNMENT_OPERATIONS,
  ...FINDING_OPERATIONS,
  ...COVERAGE_OPERATIONS,
  ...LIBRARY_OPERATIONS,
  ...BRIEF_OPERATIONS,
  ...BUNDLE_OPERATIONS,
  ...BACKUP_OPERATIONS,
  ...MIGRATION_OPERATIONS,
  ...PULL_OPERATIONS,
  ...DEPENDENCY_OPERATIONS,
  ...FUSION_OPERATIONS,
  ...IDEA_OPERATIONS,
  ...INGEST_OPERATIONS,
  ...REMOTE_OPERATIONS,
  ...JOB_OPERATIONS,
  ...ACCESS_OPERATIONS,
] as const;

// The type of `cli.positionals` depends on the input, so no single operation is assignable to the general type.
const BY_NAME = new Map(OPERATIONS.map((operation) => [operation.name as string, operation as unknown as Operation]));

export function operationNamed(name: string): Operation {
  const operation = BY_NAME.get(name);
  if (!operation) throw unknownOperation(name);
  return operation;
}
