import { CODE_EDGE_TYPES } from '../../../contracts/graph.ts';
import type { getSourceLinks } from '../../../contracts/operations/browsing/get-source-links.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { nodeMap, symbolsIn } from '../../../graph/nodes.ts';
import { placeLinks } from './placing.ts';

const SHORTEST_LINK_BYTES = 16;

export async function answerSourceLinks(
  context: Context,
  input: InputOf<typeof getSourceLinks>,
): Promise<FoundOf<typeof getSourceLinks>> {
  const { graph } = context;
  const { path } = await requireTarget(context, input.path, ['file']);
  const [sources, symbols] = await Promise.all([graph.sources([path]), symbolsIn(graph, [path])]);
  const edges = await graph.edgesFrom([path, ...symbols.map(({ id }) => id)], CODE_EDGE_TYPES);
  const targets = await nodeMap(
    graph,
    edges.map(({ to }) => to),
  );
  const { links, unplaced } = placeLinks(sources.get(path)?.split('\n') ?? [], symbols, edges, targets);
  const window = context.pager.window(links, SHORTEST_LINK_BYTES);
  return context.answer(links.length, window, (shown) => ({ path, links: shown, unplaced }));
}
