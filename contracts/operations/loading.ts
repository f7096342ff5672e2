import { type Operation, type Toolset, unknownOperation } from '../operation.ts';

type Group = () => Promise<readonly object[]>;

/** They hold the core toolset, with the most used first. */
const CORE_GROUPS: Group[] = [
  async () => [(await import('./query-codebase.ts')).queryCodebase],
  () => import('./uses.ts').then(({ whoCalls, findReferences, whoImports }) => [whoCalls, findReferences, whoImports]),
  async () => (await import('./ingest.ts')).INGEST_OPERATIONS,
  async () => [(await import('./get-source.ts')).getSource],
  async () => [(await import('./get-impact.ts')).getImpact],
  async () => [(await import('./get-file-summary.ts')).getFileSummary],
  () => import('./status.ts').then(({ listRepos, getStatus }) => [listRepos, getStatus]),
  async () => [(await import('./structure/get-architecture.ts')).getArchitecture],
  async () => [(await import('./structure/get-feature-trace.ts')).getFeatureTrace],
  async () => [(await import('./organisation/find-consumers.ts')).findConsumers],
  async () => [(await import('./alignment/declare-intent.ts')).declareIntent],
  async () => [(await import('./alignment/check-alignment.ts')).checkAlignment],
];
const WHOLE_REGISTRY: Group = async () => (await import('./registry.ts')).OPERATIONS;
const GROUPS: Group[] = [
  ...CORE_GROUPS,
  async () => [(await import('./search-text.ts')).searchText],
  async () => [(await import('./get-related.ts')).getRelated],
  async () => (await import('./organisation/index.ts')).ORGANISATION_OPERATIONS,
  async () => [(await import('./export-graph.ts')).exportGraph],
  WHOLE_REGISTRY,
];

/** Loads definitions only until one matches. Building all their schemas would slow every one-shot command down. */
export async function findOperation(matches: (operation: Operation) => boolean): Promise<Operation | undefined> {
  for (const load of GROUPS) {
    const found = ((await load()) as Operation[]).find(matches);
    if (found) return found;
  }
  return undefined;
}

export async function loadOperation(name: string): Promise<Operation> {
  const operation = await findOperation((each) => each.name === name);
  if (!operation) throw unknownOperation(name);
  return operation;
}

/** At least the operations of these toolsets, and those on folders. For the core set alone, few others are loaded. */
export async function operationsAround(toolsets: readonly Toolset[]): Promise<Operation[]> {
  const groups = toolsets.every((toolset) => toolset === 'core') ? CORE_GROUPS : [WHOLE_REGISTRY];
  return (await Promise.all(groups.map((load) => load()))).flat() as Operation[];
}
