import type { Bus } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { unknownOperation, type CallOperation, type Operation } from '../../contracts/operation.ts';
import { findOperation } from '../../contracts/operations/loading.ts';
import type { Store } from '../../contracts/store.ts';
import { type CommonInput, createContextFactory, type Handler } from './context.ts';
import { locate } from './locate.ts';
import { TargetMissed } from './miss.ts';
import { validInput } from './validation.ts';

/** Each loads on first use, so that a one-shot command pays for one alone. */
const HANDLERS: Record<string, () => Promise<Handler>> = {
  query_codebase: async () => (await import('./handlers/query-codebase.ts')).answerQuery,
  get_source: async () => (await import('./handlers/get-source.ts')).answerSource,
  get_file_summary: async () => (await import('./handlers/get-file-summary.ts')).answerFileSummary,
  who_calls: async () => (await import('./handlers/who-calls.ts')).answerCallers,
  find_references: async () => (await import('./handlers/find-references.ts')).answerReferences,
  who_imports: async () => (await import('./handlers/who-imports.ts')).answerImporters,
  get_impact: async () => (await import('./handlers/get-impact.ts')).answerImpact,
  get_related: async () => (await import('./handlers/get-related.ts')).answerRelated,
  search_text: async () => (await import('./handlers/search-text.ts')).answerTextSearch,
  get_status: async () => (await import('./handlers/get-status.ts')).answerStatus,
  export_graph: async () => (await import('./handlers/export-graph.ts')).answerExport,
};

export function createQuery({ bus, store }: { bus: Bus; store: Store }): CallOperation {
  const createContext = createContextFactory(bus);
  const operations = new Map<string, Operation>();

  return async (name, rawInput, session) => {
    const operation = operations.get(name) ?? (await findOperation((each) => each.name === name));
    if (!operation) throw unknownOperation(name);
    operations.set(name, operation);
    const input: CommonInput = validInput(operation, rawInput);
    if (operation.service === 'ingest') return bus.request('ingest.operation', { name, input, session });
    // This one is about the store itself, and must not start indexing the caller's folder.
    if (name === 'list_repos') return (await import('./catalog.ts')).listRepositories(store, input, session);

    const load = HANDLERS[name];
    if (!load) {
      const { JOB_HANDLERS } = await import('./jobs.ts');
      return JOB_HANDLERS[name as keyof typeof JOB_HANDLERS](input as never, { bus, store });
    }
    const [handler, { repository, freshness }] = await Promise.all([
      load(),
      locate({ bus, store }, input.repo, session),
    ]);
    const answering = store.read(repository.id, async (graph) => {
      const context = await createContext({ graph, repository, freshness, session, operation, input });
      try {
        return await handler(context, input as never);
      } catch (error) {
        if (!(error instanceof TargetMissed)) throw error;
        const { miss } = error;
        const shown = context.pager.window(miss.candidates);
        return context.answer(miss.candidates.length, shown, (candidates) => ({ miss: { ...miss, candidates } }));
      }
    });
    return answering.catch((error: unknown) => {
      if (freshness.fresh || !(error instanceof CodeatlasError && error.code === 'not_indexed')) throw error;
      throw new CodeatlasError('not_indexed', `${repository.name} is not indexed yet: ${freshness.reason}`);
    });
  };
}
