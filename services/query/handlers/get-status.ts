import { EDGE_TYPES, NODE_TYPES, pathOfId } from '../../../contracts/graph.ts';
import type { getStatus } from '../../../contracts/operations/status.ts';
import { compareText, distinct } from '../../../graph/collections.ts';
import { hasContent } from '../../../graph/tree.ts';
import { extensionOf, outlinedLanguageOf } from '../../../languages/registry.ts';
import { isUnresolvedSource } from '../../../graph/answers/blind-spots.ts';
import type { Context, FoundOf } from '../../../graph/answers/context.ts';
import { oneLine, tally } from '../../../graph/answers/views.ts';
import { lastSummaryJob } from '../../../graph/summaries/jobs.ts';
import { summariesOf } from '../../../graph/summaries/summaries.ts';

export async function answerStatus(context: Context): Promise<FoundOf<typeof getStatus>> {
  const { graph, tree } = context;
  const [counts, sites, summaries] = await Promise.all([
    graph.counts(),
    graph.unresolvedImports(),
    summaryStatus(context),
  ]);
  const [partial, skipped] = (['partial', 'skipped'] as const).map((status) =>
    tree.files
      .filter((file) => file.status === status)
      .map(({ path, reason = '' }) => ({ path, status, reason: oneLine(reason, 300) })),
  );
  const imports = sites
    .map(({ from, lines, name }) => ({ path: pathOfId(from), line: lines[0]!, specifier: oneLine(name) }))
    .sort((a, b) => compareText(a.path, b.path) || a.line - b.line || compareText(a.specifier, b.specifier));
  const incomplete = [...partial!, ...skipped!];
  const unresolved = tree.files.filter(isUnresolvedSource);
  const summary = {
    root: context.repository.root,
    generation: graph.generation.number,
    indexed_at: graph.generation.indexedAt,
    files: { indexed: tree.files.length - incomplete.length, partial: partial!.length, skipped: skipped!.length },
    languages: tally(tree.files.filter(hasContent).map((file) => file.language)),
    outlined: tally(unresolved.filter(outlinedLanguageOf).map((file) => file.language)),
    text_only: tally(unresolved.filter((file) => !outlinedLanguageOf(file)).map((file) => extensionOf(file.path))),
    nodes: inOrder(NODE_TYPES, counts.nodes),
    edges: inOrder(EDGE_TYPES, counts.edges),
    unresolved: { calls: counts.unresolvedCalls, imports: imports.length },
    summaries,
  };
  const all = [...incomplete, ...imports];
  return context.answer(all.length, context.pager.window(all, 20), (items) => ({
    ...summary,
    incomplete: items.filter((item) => 'status' in item),
    unresolved_imports: items.filter((item) => 'specifier' in item),
  }));
}

async function summaryStatus(context: Context): Promise<FoundOf<typeof getStatus>['summaries']> {
  const [summaries, job] = await Promise.all([summariesOf(context), lastSummaryJob(context)]);
  if (summaries.size === 0 && !job) return undefined;
  const inFiles = [...summaries.keys()].filter((id) => context.tree.file(pathOfId(id)));
  const files = inFiles.filter((id) => id === pathOfId(id)).length;
  const models = distinct(Array.from(summaries.values(), ({ model }) => model)).sort();
  return { files, symbols: inFiles.length - files, groups: summaries.size - inFiles.length, models, job };
}

function inOrder<Key extends string>(
  keys: readonly Key[],
  counts: Partial<Record<Key, number>>,
): Record<string, number> {
  return Object.fromEntries(keys.flatMap((key) => (counts[key] ? [[key, counts[key]]] : [])));
}
