import type { GraphNode } from '../../../contracts/graph.ts';
import type { FileSummary, FolderSummary, getFileSummary } from '../../../contracts/operations/get-file-summary.ts';
import { compareText, groupBy } from '../../../graph/collections.ts';
import { importsModule } from '../../../graph/edges.ts';
import { nodeMap, symbolsIn } from '../../../graph/nodes.ts';
import { folderOf, hasContent } from '../../../graph/tree.ts';
import { blindSpotsOf, isUnresolvedSource } from '../../../graph/answers/blind-spots.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { marksOf } from '../../../graph/answers/marks.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { firstParagraph, oneLine, tally, viewOf } from '../../../graph/answers/views.ts';
import { type Summaries, summariesOf } from '../../../graph/summaries/summaries.ts';
import { usersWithoutImport } from '../users-without-import.ts';

const MAX_SUMMARY = 400;
const MAX_SHORT_SUMMARY = 80;
/** A model's sentence is slower to come to the point than a doc comment. */
const MAX_SHORT_MODEL_SUMMARY = 140;
/** A tree is opened level by level while it stays this small. It does not follow the budget, so offsets stay valid. */
const MAX_TREE_ENTRIES = 120;
/** A lone `src/` tells nothing, so a tree this small is opened whatever that brings. */
const MIN_TREE_ENTRIES = 5;
/** Past this many symbols, an outline drops detail, to show more of the file on one page. */
const MAX_DETAILED = 60;
const MAX_SHORT_SIGNATURE = 100;

export async function answerFileSummary(
  context: Context,
  input: InputOf<typeof getFileSummary>,
): Promise<FileSummary | FolderSummary> {
  const target = await requireTarget(context, input.path, ['file', 'folder']);
  return target.type === 'File' ? summarizeFile(context, target) : summarizeFolder(context, target.path);
}

async function summarizeFile(context: Context, node: GraphNode): Promise<FileSummary> {
  const { graph } = context;
  const record = context.tree.file(node.path)!;
  const [nodes, outgoing, incoming, unresolved, summaries, others] = await Promise.all([
    symbolsIn(graph, [node.path]),
    graph.edgesFrom([node.id], ['IMPORTS']).then((edges) => edges.filter(importsModule)),
    graph.edgesTo([node.id], ['IMPORTS']),
    graph.unresolvedInFiles([node.path]),
    summariesOf(context),
    usersWithoutImport(context, node.path),
  ]);
  const depths = new Map<string | undefined, number>();
  const detailed = nodes.length <= MAX_DETAILED;
  const data = new Set(nodes.filter(({ type }) => type === 'Type' || type === 'Variable').map(({ id }) => id));
  const listed = nodes.filter(({ type, parent = '' }) => detailed || type !== 'Property' || !data.has(parent));
  const symbols = underTheirParents(listed, node.path).map((symbol) => {
    const depth = (depths.get(symbol.parent) ?? -1) + 1;
    depths.set(symbol.id, depth);
    return { symbol, depth };
  });
  const imports = [
    ...outgoing.map(({ lines, detail, to }) => ({ line: lines[0]!, specifier: detail ?? to, to })),
    ...unresolved
      .filter((site) => site.kind === 'import')
      .map(({ lines, name }) => ({ line: lines[0]!, specifier: name, to: undefined })),
  ].sort((a, b) => a.line - b.line || compareText(a.to ?? a.specifier, b.to ?? b.specifier));

  const file = {
    path: node.path,
    language: record.language,
    line_count: record.lineCount,
    summary: (node.doc && oneLine(firstParagraph(node.doc), MAX_SUMMARY)) || definitionsOf(nodes),
    ...writtenAbout(summaries, node.id),
    ...marksOf(node),
    symbol_count: nodes.length,
    unlisted_fields: nodes.length - listed.length,
    import_count: imports.length,
    importer_count: incoming.length,
    other_user_count: others.length,
  };
  const all = [...symbols, ...imports];
  const shown = context.pager.window(all, 20).map((item) => {
    if (!('symbol' in item)) return item;
    const { summary, ...view } = viewOf(item.symbol);
    const summarized = summary && (detailed || item.depth === 0);
    return {
      ...view,
      ...(view.signature && !detailed && { signature: oneLine(view.signature, MAX_SHORT_SIGNATURE) }),
      ...(summarized && { summary: oneLine(summary, MAX_SHORT_SUMMARY) }),
      ...(!summarized && writtenAbout(summaries, view.id, MAX_SHORT_MODEL_SUMMARY)),
      ...marksOf(item.symbol),
      depth: item.depth,
      exported: item.symbol.exported,
    };
  });
  const doubtful = record.status === 'partial' || isUnresolvedSource(record);
  return context.answer(all.length, shown, (items) => ({
    file,
    symbols: items.filter((item) => 'id' in item),
    imports: items.filter((item) => 'specifier' in item),
    blind_spots: blindSpotsOf(doubtful ? [record] : []),
  }));
}

/** A method may be written far below its type. In source order, it would seem to belong to whatever precedes it. */
function underTheirParents(symbols: readonly GraphNode[], path: string): GraphNode[] {
  const ids = new Set(symbols.map(({ id }) => id));
  const children = groupBy(symbols, ({ parent = path }) => (ids.has(parent) ? parent : path));
  const below = (id: string): GraphNode[] => (children.get(id) ?? []).flatMap((child) => [child, ...below(child.id)]);
  return below(path);
}

function writtenAbout(summaries: Summaries, id: string, limit = Infinity): Pick<FileSummary['file'], 'model_summary'> {
  const summary = summaries.get(id);
  return summary ? { model_summary: { text: oneLine(summary.text, limit), model: summary.model } } : {};
}

/** A file without a doc comment is summed up by the largest things that it offers. */
function definitionsOf(symbols: GraphNode[]): string | undefined {
  const top = symbols.filter((symbol) => symbol.parent === symbol.path);
  const offered = top.some((symbol) => symbol.exported) ? top.filter((symbol) => symbol.exported) : top;
  if (offered.length === 0) return undefined;
  const names = offered
    .toSorted((a, b) => b.end - b.start - (a.end - a.start))
    .slice(0, 6)
    .map((symbol) => symbol.name);
  const rest = offered.length - names.length;
  return oneLine(`Defines ${names.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}.`, MAX_SUMMARY);
}

async function summarizeFolder(context: Context, path: string): Promise<FolderSummary> {
  const { tree } = context;
  const files = tree.under(path);
  const fileCounts = new Map<string, number>();
  for (const file of files) {
    for (let folder = folderOf(file.path); folder !== path; folder = folderOf(folder))
      fileCounts.set(folder, (fileCounts.get(folder) ?? 0) + 1);
  }
  const children = groupBy([...[...fileCounts.keys()].sort(), ...files.map((file) => file.path)], folderOf);
  const listing = (folder: string, depth: number, deepest: number): { path: string; depth: number }[] =>
    (children.get(folder) ?? []).flatMap((child) => [
      { path: child, depth },
      ...(depth < deepest ? listing(child, depth + 1, deepest) : []),
    ]);

  let entries = listing(path, 0, 0);
  for (let deepest = 1; ; deepest++) {
    const deeper = listing(path, 0, deepest);
    if (deeper.length === entries.length || (deeper.length > MAX_TREE_ENTRIES && entries.length >= MIN_TREE_ENTRIES))
      break;
    entries = deeper;
  }

  const window = context.pager.window(entries, 20);
  const nodes = await nodeMap(
    context.graph,
    window.filter((entry) => entry.depth === 0).map((entry) => entry.path),
  );
  const summaries = await summariesOf(context);
  const shown = window.map((entry) => {
    const file = tree.file(entry.path);
    if (!file) return { ...entry, file_count: fileCounts.get(entry.path) };
    if (!hasContent(file)) return { ...entry, skipped: true };
    const node = nodes.get(file.path);
    const summary = node && viewOf(node).summary;
    const said = summary
      ? { summary: oneLine(summary, MAX_SHORT_SUMMARY) }
      : node && writtenAbout(summaries, file.path, MAX_SHORT_MODEL_SUMMARY);
    return { ...entry, line_count: file.lineCount, ...said };
  });
  const folder = {
    path,
    file_count: files.length,
    line_count: files.reduce((sum, file) => sum + file.lineCount, 0),
    languages: Object.keys(tally(files.filter(hasContent).map((file) => file.language))).slice(0, 5),
  };
  return context.answer(entries.length, shown, (page) => ({ folder, entries: page }));
}
