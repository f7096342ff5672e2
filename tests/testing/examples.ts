import { ACCESS_EXAMPLES } from './examples/access.ts';
import { BROWSING_EXAMPLES } from './examples/browsing.ts';
import { ENDPOINT_EXAMPLES } from './examples/endpoints.ts';
import { HISTORY_EXAMPLES } from './examples/history.ts';
import { ORGANISATION_EXAMPLES } from './examples/organisation.ts';
import { PAGE_EXAMPLES } from './examples/pages.ts';
import { STRUCTURE_EXAMPLES } from './examples/structure.ts';
import { SUMMARIZER_EXAMPLES } from './examples/summarizer.ts';
import { MARK_EXAMPLES } from './examples/marks.ts';
import { INTENT_EXAMPLES } from './examples/intent.ts';
import { INTEGRATION_EXAMPLES } from './examples/integration.ts';
import { REASONING_EXAMPLES } from './examples/reasoning.ts';
import { RULE_EXAMPLES } from './examples/rules.ts';
import { EVIDENCE_EXAMPLES } from './examples/evidence.ts';
import { ALIGNMENT_EXAMPLES } from './examples/alignment.ts';
import { FINDING_EXAMPLES } from './examples/findings.ts';
import { COVERAGE_EXAMPLES } from './examples/coverage.ts';
import { LIBRARY_EXAMPLES } from './examples/library.ts';
import { BRIEF_EXAMPLES } from './examples/briefs.ts';
import { BACKUP_EXAMPLES } from './examples/backups.ts';
import { BUNDLE_EXAMPLES } from './examples/bundles.ts';
import { MIGRATION_EXAMPLES } from './examples/migrations.ts';
import { PULL_EXAMPLES } from './examples/pulls.ts';
import { DEPENDENCY_EXAMPLES } from './examples/dependencies.ts';
import { FUSION_EXAMPLES } from './examples/fusion.ts';
import { IDEA_EXAMPLES } from './examples/ideas.ts';

/**
 * Examples on the code of `SHOP`, for both deployments: an `input`, the same as command line `words`, and what the
 * answer `says` or with what it `refuses`. `before({ api })` runs ahead of each call. `varies` marks answers that differ
 * from call to call, and `takesNoRepo` operations without that field.
 */
export const QUESTIONS = {
  query_codebase: { input: { query: 'sales tax', top_k: 2 }, words: ['sales', 'tax', '--top-k', '2'], says: 'addTax' },
  get_source: {
    input: { path: 'src/price.ts', start_line: 3 },
    words: ['src/price.ts', '3'],
    says: 'net * 1.2',
  },
  get_file_summary: { input: { path: 'src/cart.ts' }, words: ['src/cart.ts'], says: 'total' },
  who_calls: { input: { function: 'addTax' }, words: ['addTax'], says: 'src/cart.ts:5' },
  find_references: { input: { target: 'Cart' }, words: ['Cart'], says: 'src/cart.test.ts' },
  who_imports: { input: { path: 'src/price.ts' }, words: ['src/price.ts'], says: 'src/cart.ts:1' },
  get_impact: { input: { target: 'addTax', depth: 2 }, words: ['addTax', '--depth', '2'], says: 'src/cart.test.ts' },
  get_related: { input: { target: 'Cart.total' }, words: ['Cart.total'], says: 'addTax' },
  search_text: { input: { pattern: '-> exact' }, words: ['-> exact'], says: 'src/price.ts:3' },
  get_status: { input: {}, words: [], says: 'fresh' },
  export_graph: { input: { format: 'jsonl' }, words: ['--format', 'jsonl'], says: '"to":"src/price.ts::addTax"' },
  ...MARK_EXAMPLES,
  ...INTENT_EXAMPLES,
  ...INTEGRATION_EXAMPLES,
  ...REASONING_EXAMPLES,
  ...RULE_EXAMPLES,
  ...EVIDENCE_EXAMPLES,
  ...ALIGNMENT_EXAMPLES,
  ...FINDING_EXAMPLES,
  ...COVERAGE_EXAMPLES,
  ...LIBRARY_EXAMPLES,
  ...BRIEF_EXAMPLES,
  ...BUNDLE_EXAMPLES,
  ...BACKUP_EXAMPLES,
  ...MIGRATION_EXAMPLES,
  ...PULL_EXAMPLES,
  ...DEPENDENCY_EXAMPLES,
  ...FUSION_EXAMPLES,
  ...IDEA_EXAMPLES,
  ...ACCESS_EXAMPLES,
  ...BROWSING_EXAMPLES,
  ...ENDPOINT_EXAMPLES,
  ...ORGANISATION_EXAMPLES,
  ...HISTORY_EXAMPLES,
  ...STRUCTURE_EXAMPLES,
  ...PAGE_EXAMPLES,
  ...SUMMARIZER_EXAMPLES,
};

/** Each call that makes a job makes another one, with its own id and times. */
export function steady(text) {
  return text.replace(/(?<=[a-z]:)[\da-f]{10}\b|\d{4}-\d\d-\d\dT[\d:.]+Z/g, '*');
}
