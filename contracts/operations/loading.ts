import type { Operation } from '../operation.ts';

/** The most used come first, and the whole registry last. */
const GROUPS: (() => Promise<readonly object[]>)[] = [
  async () => [(await import('./query-codebase.ts')).queryCodebase],
  () => import('./uses.ts').then(({ whoCalls, findReferences, whoImports }) => [whoCalls, findReferences, whoImports]),
  async () => (await import('./ingest.ts')).INGEST_OPERATIONS,
  async () => [(await import('./get-source.ts')).getSource],
  async () => [(await import('./get-impact.ts')).getImpact],
  async () => [(await import('./get-file-summary.ts')).getFileSummary],
  async () => [(await import('./search-text.ts')).searchText],
  async () => [(await import('./get-related.ts')).getRelated],
  () => import('./status.ts').then(({ listRepos, getStatus }) => [listRepos, getStatus]),
  async () => (await import('./organisation/index.ts')).ORGANISATION_OPERATIONS,
  async () => (await import('./alignment/index.ts')).ALIGNMENT_OPERATIONS,
  async () => [(await import('./export-graph.ts')).exportGraph],
  async () => (await import('./registry.ts')).OPERATIONS,
];

/** Loads definitions only until one matches. Building all their schemas would slow every one-shot command down. */
export async function findOperation(matches: (operation: Operation) => boolean): Promise<Operation | undefined> {
  for (const load of GROUPS) {
    const found = ((await load()) as Operation[]).find(matches);
    if (found) return found;
  }
  return undefined;
}
